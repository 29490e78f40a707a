// The forms that ask for a name, a page or a sentence.

const MOST_SUGGESTIONS = 12;
let fieldsMade = 0;

const action = (text, key, onclick, attributes = {}) =>
  h("button.button", { type: "button", "data-key": key, onclick, ...attributes }, text);

/** A modal dialog, which gives the focus back to the control that opened it, even if that was redrawn meanwhile. */
function openDialog(title, ...body) {
  const key = document.activeElement?.getAttribute("data-key");
  document.querySelector("dialog")?.close();
  const dialog = document.createElement("dialog");
  dialog.setAttribute("aria-label", title);
  dialog.onclose = () => {
    dialog.remove();
    if (key && !document.querySelector("dialog")) focusOn(key);
  };
  fill(dialog, h("h2", title), body);
  document.body.append(dialog);
  dialog.showModal();
}

const closeDialog = () => document.querySelector("dialog")?.close();
const cancelButton = (text = "Cancel") => h("button.button", { type: "button", onclick: closeDialog }, text);

function focusOn(key) {
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
}

/** A dialog with a form. `submit` is given the value of each field by its name. */
function ask(title, verb, submit, ...fields) {
  const form = document.createElement("form");
  form.onsubmit = (event) => {
    event.preventDefault();
    const values = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
    closeDialog();
    submit(values);
  };
  fill(form, fields, h("p.actions", h("button.button.primary", verb), cancelButton()));
  openDialog(title, form);
  form.querySelector("input")?.select();
}

const labelled = (label, control) => h("label.field", h("span", label), control);

function textField(name, label, value = "") {
  return labelled(label, h("input", { name, value, required: "", pattern: ".*\\S.*", autocomplete: "off" }));
}

/** `options` are pairs of a value and its text. */
function selection(options, chosen, attributes) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen ? "" : null }, text);
  return h("select", attributes, options.map(option));
}

/** A text field that suggests some of `names`. With `unknown`, any other text is refused with those words. */
function suggestingField(name, label, names, unknown = "") {
  const id = `suggestions-${(fieldsMade += 1)}`;
  const [list, input] = [h("datalist", { id }), document.createElement("input")];
  Object.assign(input, { name, required: true, autocomplete: "off" });
  input.setAttribute("list", id);
  input.oninput = input.onfocus = () => {
    const typed = folded(input.value.trim());
    const found = names.filter((each) => folded(each).includes(typed)).sort((a, b) => a.length - b.length);
    const options = found.slice(0, MOST_SUGGESTIONS).map((value) => h("option", { value }));
    fill(list, options);
    input.setCustomValidity(names.includes(input.value.trim()) ? "" : unknown);
  };
  return [labelled(label, input), list];
}

function pageField(name, label, choices, chosen = "") {
  const options = choices.map((page) => [page.id, `${page.place + 1}. ${page.title}`]);
  return labelled(label, selection(options, chosen, { name, required: "" }));
}
