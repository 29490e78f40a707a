// Correcting a concept: its role on a page, its name, its definition, and what it needs.

const ROLE_VERBS = new Map([
  ["teaches", "Teaches"],
  ["explains", "Explains"],
  ["assumes", "Assumes"],
  ["mentions", "Mentions"],
]);
const VERB_MEANINGS = new Map([
  ["teaches", "The page is there to teach it"],
  ["explains", "The page defines it on its way"],
  ["assumes", "A reader needs it first"],
  ["mentions", "It is only named in passing"],
]);

const factsOf = (page) => editing.pages[page.place];
const otherConcepts = (name) => [...uses.keys()].filter((other) => other !== name);

function verbOf(use) {
  if (use.role === "outcome") return factsOf(use.page).explained.includes(use.name) ? "explains" : "teaches";
  return use.role === "prerequisite" ? "assumes" : "mentions";
}

const setRole = (page, verb, name) => edit(`“${page.title}” ${verb} “${name}”`, statement(page.id, verb, name));
const dropConcept = (name) => edit(`“${name}” is not a concept`, statement("", "drop", name));
const addConcept = (name) => edit(`“${name}” is a concept`, statement("", "add", name));
const define = (name, text) => edit(`“${name}” has a new definition`, statement(name, "means", text));

function roleButtons(use) {
  const button = ([verb, text]) => {
    const onclick = () => {
      closeDialog();
      setRole(use.page, verb, use.name);
    };
    const attributes = { "aria-pressed": verb === verbOf(use), title: VERB_MEANINGS.get(verb) };
    return action(text, `role ${verb} ${use.page.id} ${use.name}`, onclick, attributes);
  };
  const label = `What “${use.page.title}” does with “${use.name}”`;
  return h("span.roles", { role: "group", "aria-label": label }, [...ROLE_VERBS].map(button));
}

function useControls(use) {
  const more = action("⋯", `more ${use.page.id} ${use.name}`, () => openConcept(use), {
    "aria-label": `Rename, merge or drop “${use.name}”`,
  });
  return h("div.controls", roleButtons(use), more, factsOf(use.page).corrected.includes(use.name) && yours());
}

const yours = () => h("span.note", "Set by you");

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
  const written = new Map(editing.definitions).get(name);
  return [
    h(
      "p.actions",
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
  const submit = ({ verb, other }) =>
    edit(`“${name}” ${verb.replaceAll("-", " ")} “${other}”`, statement(name, verb, other));
  const verbs = [
    ["needs", "needs"],
    ["does-not-need", "does not need"],
  ];
  ask(
    `What “${name}” needs`,
    "Save",
    submit,
    labelled(`“${name}”`, selection(verbs, "needs", { name: "verb" })),
    suggestingField("other", "The concept", otherConcepts(name), "The course has no such concept."),
  );
}

async function askDefinition(name) {
  const offered = await fetched("sentences", { concept: name }).catch(() => []);
  const own = document.createElement("textarea");
  Object.assign(own, { name: "text", required: true, rows: 3, value: new Map(editing.definitions).get(name) ?? "" });
  const choice = ({ text, page }) =>
    h(
      "label.choice.evidence.outcome",
      h("input", { type: "radio", name: "offered", onchange: () => (own.value = text) }),
      h("div", quotation(text, name), h("span.note", pageOf(page)?.title)),
    );
  const choices = h("fieldset.choices", h("legend.kind", "Choose a sentence"), offered.map(choice));
  const field = labelled(offered.length ? "Or write your own" : "Write one", own);
  ask(`The definition of “${name}”`, "Save", ({ text }) => define(name, text), offered.length > 0 && choices, field);
}

function askConcept(page) {
  const submit = ({ name, verb }) => (verb === "add" ? addConcept(name) : setRole(page, verb, name));
  const verbs = [...VERB_MEANINGS, ["add", "Let the model decide, on every page"]];
  const role = labelled("Its role here", selection(verbs, "teaches", { name: "verb" }));
  ask(`Add a concept to “${page.title}”`, "Add", submit, suggestingField("name", "Concept", otherConcepts("")), role);
}
