"""One module a format. An output is a function of a course and its target that yields the file in pieces."""

BUILT_IN = {
    "json": "course_file:render",
    "html": "report:render",
    "csv": "spreadsheet:render",
    "md": "syllabus:render",
    "graphml": "graphml:render",
    "dot": "dot:render",
    "jsonld": "linked_data:render",
    "concepts.graphml": "graphml:render_concepts",
    "concepts.dot": "dot:render_concepts",
    "ttl": "skos:render",
    "imscc": "cartridge:render",
}
