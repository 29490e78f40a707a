// The forms that ask for a name, a page or a sentence.

const MOST_SUGGESTIONS = 12;
/** @type {string | null | undefined} */
let dialogOpener;

const action = (text, key, onclick, attributes = {}) =>
  h("button.button", { type: "button", "data-key": key, onclick, ...attributes }, text);

/** A modal dialog, which gives the focus back to the control that opened it, even if that was redrawn meanwhile. */
function openDialog(title, ...body) {
  closeDialog();
  dialogOpener = focusedKey();
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.isConnected && closeDialog() });
  fill(dialog, h("h2", title), body);
  document.body.append(dialog);
  dialog.showModal();
}

function closeDialog() {
  const dialog = document.querySelector("dialog");
  if (!dialog) return;
  dialog.close();
  dialog.remove();
  focusByKey(dialogOpener);
}

const cancelButton = (text = "Cancel") => h("button.button", { type: "button", onclick: closeDialog }, text);

/** A dialog with a form. `submit` is given the value of each field by its name. */
function ask(title, verb, submit, ...fields) {
  const form = h("form");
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
  const list = h("datalist", { id: "suggestions" });
  const input = h("input", { name, list: list.id, required: "", autocomplete: "off" });
  input.oninput = input.onfocus = () => {
    const typed = input.value.trim().toLowerCase();
    const found = names.filter((each) => each.toLowerCase().includes(typed)).sort((a, b) => a.length - b.length);
    const options = found.slice(0, MOST_SUGGESTIONS).map((value) => h("option", { value }));
    fill(list, options);
    input.setCustomValidity(names.includes(input.value.trim()) ? "" : unknown);
  };
  return [labelled(label, input), list];
}
