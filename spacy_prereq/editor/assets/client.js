// Talking to the server. Edits go one at a time, and none is shown until the server has saved it.

const POLL_MILLISECONDS = 500;
const TOKEN = new URLSearchParams(location.search).get("token") ?? "";
const NOT_RUNNING = "the editor does not answer. Start it again, and open the address that it prints";

/** @type {Editing} */
let editing = Reflect.get(course, "editor");
let lastEdit = Promise.resolve(true);
let editsWaiting = 0;
let isCutOff = false;

const lineWarnings = () => editing.lines.flatMap((line) => line.warnings);
let warned = new Set(lineWarnings());

const statusLine = h("p.status", { role: "status" });
const working = h("p.note.working", { hidden: "" }, "Working out what follows…");
const notices = h("div.notices", { role: "alert" });
const trouble = h("p.warning", { role: "alert", hidden: "" });

/** A GET or, with a body, a POST. A refusal is thrown as an Error with the server's words. */
async function call(route, query, body) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(`${route}?${new URLSearchParams({ ...query, token: TOKEN })}`, options).catch(() => {
    throw new Error(NOT_RUNNING);
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const fetched = async (route, query) => (await call(route, query)).json();
const reasonOf = (error) => (error instanceof Error ? error.message : String(error));
const statement = (subject, verb, ...names) => ({ subject, verb, names });

/** Saves some statements as one edit. Gives whether they were saved. */
function edit(summary, ...statements) {
  return inTurn(() => ({ route: "add", body: { summary, statements }, summary }));
}

/** @param {() => EditRequest | null} describe Called once the earlier edits are done, so that it sees their course. */
function inTurn(describe) {
  editsWaiting += 1;
  lastEdit = lastEdit.then(() => send(describe())).finally(() => (editsWaiting -= 1));
  return lastEdit;
}

/** @param {EditRequest | null} request */
async function send(request) {
  if (!request) return false;
  const { route, body, summary } = request;
  statusLine.textContent = "Saving…";
  let data;
  try {
    data = await (await call(route, {}, body)).json();
  } catch (error) {
    statusLine.textContent = "Not saved.";
    notices.append(notice("failure", h("p", h("b", "Not saved: "), `${summary}. The cause: ${reasonOf(error)}.`)));
    return false;
  }
  for (const old of notices.querySelectorAll(".passing")) old.remove();
  adopt(data);
  statusLine.textContent = `Saved. ${summary}.`;
  if (data.unmet?.length) notices.append(notice("passing", unmetNeeds(data.unmet)));
  return true;
}

/** A notice of a failure stays until it is dismissed, or a later edit would hide that an earlier one was lost. */
function notice(kind, body) {
  const element = h(`div.notice.${kind}`, h("button.button", { onclick: () => element.remove() }, "Dismiss"), body);
  return element;
}

function adopt(data) {
  editing = data.editor;
  redraw(data);
  showToolbar();
  if (editing.isPreview) return;
  const fresh = lineWarnings().filter((text) => !warned.has(text));
  if (fresh.length) notices.append(notice("passing", h("p", `A line does not fit the course: ${fresh.join("; ")}`)));
  warned = new Set(lineWarnings());
}

function replay(route, verb) {
  return inTurn(() => {
    const last = editing[route];
    return last && { route, body: { number: last.number }, summary: `${verb}: ${last.summary}` };
  });
}

const undo = () => replay("undo", "Undone");
const redo = () => replay("redo", "Redone");

/** Takes in the full analysis after a preview, what other tabs have saved, and what has changed on disk. */
async function poll() {
  if (!document.hidden && isIdle()) {
    const { version } = editing;
    try {
      const data = await fetched("state", { version });
      isCutOff = false;
      if (!data && version === editing.version) editing.isPreview = false;
      if (data && data.editor.version > editing.version && isIdle()) adopt(data);
    } catch {
      isCutOff = true;
    }
    showTrouble();
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

/** A redraw in the middle of a click, or while a list is open, would take the control away from under the user. */
const isIdle = () =>
  !editsWaiting && !isDragging && !document.querySelector("#frame :is(button, a):active, #frame select:focus:hover");

function showTrouble() {
  const stale = editing.problem && `This is the last course that could be made, because of ${editing.problem}`;
  const text = isCutOff ? `Nothing can be saved now: ${NOT_RUNNING}. All that was shown as saved is safe.` : stale;
  if (trouble.textContent !== text) trouble.textContent = text;
  trouble.hidden = !text;
  working.hidden = !editing.isPreview || Boolean(text);
}
