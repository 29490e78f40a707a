// Correcting a concept: its role on a page, its name, its definition, and what it needs.

const otherConcepts = (name) => [...uses.keys()].filter((other) => other !== name);
const writtenDefinition = (name) => new Map(editing.definitions).get(name) ?? "";
/** @param {Use} use */
const isCorrected = (use) => editing.corrected[use.page.place].includes(use.name);
/** @param {Use} use */
const verbOf = ({ role, main }) =>
  ({ outcome: main ? "teaches" : "explains", prerequisite: "assumes", mention: "mentions" })[role];

const setRole = (page, verb, name) => edit(`“${page.title}” ${verb} “${name}”`, statement(page.id, verb, name));
const dropConcept = (name) => edit(`“${name}” is not a concept`, statement("", "drop", name));
const addConcept = (name) => edit(`“${name}” is a concept`, statement("", "add", name));
const define = (name, text) => edit(`“${name}” has a new definition`, statement(name, "means", text));

function roleButtons(use) {
  const button = ([verb, title]) => {
    const onclick = () => {
      closeDialog();
      setRole(use.page, verb, use.name);
    };
    const attributes = { "aria-pressed": verb === verbOf(use), title };
    return action(capitalised(verb), `role ${verb} ${use.page.id} ${use.name}`, onclick, attributes);
  };
  const label = `What “${use.page.title}” does with “${use.name}”`;
  return h("span.roles", { role: "group", "aria-label": label }, Object.entries(ROLE_CORRECTIONS).map(button));
}

function useControls(use) {
  const more = action("⋯", `more ${use.page.id} ${use.name}`, () => openConcept(use), {
    "aria-label": `Rename, merge or drop “${use.name}”`,
  });
  return h("div.controls", roleButtons(use), more, isCorrected(use) && h("span.note", "Set by you"));
}

function openConcept(use) {
  const onPage = [h("p.kind", `On “${use.page.title}”`), h("div.controls", roleButtons(use))];
  const everywhere = [h("p.kind", "On every page"), conceptControls(use.name)];
  openDialog(use.name, onPage, everywhere, h("p.actions", cancelButton("Close")));
}

function conceptControls(name) {
  const drop = () => {
    closeDialog();
    dropConcept(name);
  };
  const written = writtenDefinition(name);
  return [
    h(
      "div.controls",
      action("Rename…", `rename ${name}`, () => askName(name)),
      action("Merge…", `merge ${name}`, () => askMerge(name)),
      action("Definition…", `define ${name}`, () => askDefinition(name)),
      action("Needs…", `needs ${name}`, () => askNeed(name)),
      action("Not a concept", `drop ${name}`, drop),
    ),
    written && h("div.evidence.outcome", h("p.note", "Your definition"), quotation(written, name)),
  ];
}

async function merge(summary, kept, name) {
  const isSaved = kept !== name && (await edit(summary, statement("", "merge", kept, name)));
  if (isSaved && state.get("concept") === name) go({ concept: kept });
}

function askName(name) {
  const submit = ({ text }) => merge(`“${name}” is now called “${text}”`, text, name);
  ask(`Rename “${name}”`, "Rename", submit, textField("text", "New name", name));
}

function askMerge(name) {
  const submit = ({ kept }) => merge(`“${name}” is merged into “${kept}”`, kept, name);
  const field = suggestingField("kept", "It is the same as", otherConcepts(name), "The course has no such concept.");
  ask(`Merge “${name}”`, "Merge", submit, field);
}

function askNeed(name) {
  const submit = ({ other }) => edit(`“${name}” needs “${other}”`, statement(name, "needs", other));
  const field = suggestingField("other", "It needs", otherConcepts(name), "The course has no such concept.");
  ask(`What “${name}” needs`, "Save", submit, field);
}

/** @param {ConceptEdge} edge */
function needControls({ source, target }) {
  const deny = () => edit(`“${target}” does not need “${source}”`, statement(target, "does-not-need", source));
  const attributes = { "aria-label": `Not needed: “${source}” for “${target}”` };
  return h("div.controls", action("Not needed", `deny ${source} ${target}`, deny, attributes));
}

function definitionControls(name) {
  const attributes = { "aria-label": `Change the entry for “${name}”` };
  const change = () => openDialog(name, conceptControls(name), h("p.actions", cancelButton("Close")));
  return h("div.controls", action("Change…", `entry ${name}`, change, attributes));
}

async function askDefinition(name) {
  const offered = await fetched("sentences", { concept: name }).catch(() => []);
  const own = h("textarea", { name: "text", required: "", rows: 3 }, writtenDefinition(name));
  const choice = ({ text, page }) =>
    h(
      "label.choice.evidence.outcome",
      h("input", { type: "radio", name: "offered", onchange: () => Object.assign(own, { value: text }) }),
      h("div", quotation(text, name), h("span.note", pageOf(page)?.title)),
    );
  const choices = h("fieldset.choices", h("legend.kind", "Choose a sentence"), offered.map(choice));
  const field = labelled(offered.length ? "Or write your own" : "Write one", own);
  ask(`The definition of “${name}”`, "Save", ({ text }) => define(name, text), offered.length > 0 && choices, field);
}

function askConcept(page) {
  const submit = ({ name, verb }) => (verb === "add" ? addConcept(name) : setRole(page, verb, name));
  const verbs = [...Object.entries(ROLE_CORRECTIONS), ["add", "Let the model decide, on every page"]];
  const role = labelled("Its role here", selection(verbs, "teaches", { name: "verb" }));
  ask(`Add a concept to “${page.title}”`, "Add", submit, suggestingField("name", "Concept", otherConcepts("")), role);
}
