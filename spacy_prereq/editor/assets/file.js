// What leaves the editor: the corrections file, line by line, and the outputs.

const FORMAT_NAMES = new Map([
  ["html", "Report, as one offline file"],
  ["md", "Syllabus"],
  ["imscc", "Common Cartridge, for a learning platform"],
  ["csv", "Spreadsheet"],
  ["json", "Course file"],
  ["graphml", "Graph, as GraphML"],
  ["dot", "Graph, for Graphviz"],
  ["jsonld", "Linked data"],
  ["concepts.graphml", "Concept map, as GraphML"],
  ["concepts.dot", "Concept map, for Graphviz"],
  ["ttl", "Concept map, as SKOS"],
]);
const LINK_MILLISECONDS = 60_000; // for the browser to take a download from memory

function buildEdits() {
  const item = ({ number: at, text, isStatement, warnings }) => {
    const remove = () => inTurn(() => ({ route: "remove", body: { number: at, text }, summary: `Removed “${text}”` }));
    return h(
      "li.file-line",
      h("span.note", at),
      h(
        "div.title",
        h(isStatement ? "code" : "code.note", text),
        warnings.map((warning) => h("p.warning", warning)),
      ),
      isStatement && action("Remove", `remove ${at}`, remove, { "aria-label": `Remove line ${at}` }),
    );
  };
  fill(
    byId("edits"),
    h("h2", "Your edits"),
    h("p", "Each is a line of ", h("code", editing.file), ", which you may also change in a text editor."),
    h("p.note", "Give that file to any command with ", h("code", "--corrections"), ", and you get this same course."),
    editing.lines.length ? h("ol.file", editing.lines.map(item)) : h("p.warning", "There are none yet."),
  );
}

async function download(query) {
  closeDialog();
  await lastEdit;
  try {
    const response = await call("download", query);
    const address = URL.createObjectURL(await response.blob());
    const name = decodeURIComponent(response.headers.get("File-Name") ?? "");
    h("a", { href: address, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(address), LINK_MILLISECONDS);
    statusLine.textContent = `Downloaded ${name}.`;
  } catch (error) {
    notices.append(notice("failure", h("p", h("b", "Not downloaded: "), `${reasonOf(error)}.`)));
  }
}

function askDownload() {
  const known = [...FORMAT_NAMES.keys()].filter((format) => editing.formats.includes(format));
  const options = [...new Set([...known, ...editing.formats])].map((format) => [
    format,
    `${FORMAT_NAMES.get(format) ?? format} (.${format})`,
  ]);
  const parts = [
    ["course", "The whole course"],
    ["plan", "The plan alone"],
  ];
  ask(
    "Download",
    "Download",
    download,
    labelled("Pages", selection(parts, state.get("view") === "plan" ? "plan" : "course", { name: "of" })),
    labelled("Format", selection(options, "html", { name: "format" })),
  );
}
