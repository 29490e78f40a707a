"""Score the default pipeline and its rivals against what a reader would say of each page, and write the docs' tables.

usage: python benchmarks/judgement.py SET [SET ...] [--write ROOT]

A set is a folder with `pages/` and `labels.jsonl`, whose lines are as assets/labels/README.md describes, in the
authors' order. YAKE comes with the dependency group `benchmark`.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import fmean

from accuracy import fold
from tables import markdown_table, replace_table, table_parser

import spacy_prereq
from spacy_prereq.training.teaching.validation import SHOWN, agreement, role_agreement

LONGEST_PHRASE = 3
OURS = "default"
FIGURES = {
    "teaches_precision": "Teaches, precision",
    "teaches_f1": "Teaches, F1",
    "needs_f1": "Needs, F1",
    "first_found": "What to read first",
    "goal_found": "Goals found",
    "alternatives_f1": "Alternatives, F1",
}
HEADLINES = {
    "teaches_f1": "F1 of what each page is there to teach",
    "needs_f1": "F1 of what it needs",
    "first_found": "Pages whose strongest edge is from one to read first",
}
Figures = dict[str, float]


def _keys(name: str) -> list[str]:
    return [fold(name)]


def _teaching(labels: list[dict], said: dict[str, list[str]]) -> Figures:
    return agreement(labels, [said.get(page["file"], []) for page in labels], "teaches", _keys)


def first_found(labels: list[dict], first: dict[str, str]) -> float:
    """A page that teaches the same as one to read first will do."""
    same = {page["file"]: page.get("same_as", []) for page in labels}
    return fmean(
        any(first.get(page["file"]) in (each, *same[each]) for each in page["read_first"])
        for page in labels
        if page["read_first"]
    )


def goal_found(labels: list[dict], course: spacy_prereq.Course) -> float:
    taught = {page["file"]: {fold(wording) for term in page["teaches"] for wording in term} for page in labels}
    goals, guide, found = {term[0] for page in labels for term in page["teaches"]}, spacy_prereq.Guide(course), 0
    for goal in goals:
        with suppress(spacy_prereq.InputError):
            found += fold(goal) in taught.get(guide.path([goal]).steps[-1].page, ())
    return found / len(goals)


def alternatives(labels: list[dict], course: spacy_prereq.Course) -> Figures:
    """The F1 of the pairs of pages that teach the same, in a set that has any."""
    true = {frozenset((page["file"], other)) for page in labels for other in page.get("same_as", [])}
    found = {frozenset((page.id, other)) for page in course.documents for other in page.alternatives}
    return {"alternatives_f1": 2 * len(true & found) / (len(true) + len(found))} if true else {}


def analysed(labels: list[dict], pages: Path, classifier: str) -> Figures:
    course = spacy_prereq.analyze(pages, classifier=classifier)
    strongest = {edge.target: edge.source for edge in sorted(course.edges, key=lambda edge: edge.weight)}
    figures = {"first_found": first_found(labels, strongest), "goal_found": goal_found(labels, course)}
    figures |= alternatives(labels, course)
    return figures | role_agreement(labels, [course.documents[page["file"]] for page in labels], _keys)


def rules(labels: list[dict], pages: Path) -> Iterator[tuple[str, Figures]]:
    from yake import KeywordExtractor

    nlp, extractor = spacy_prereq.load(), KeywordExtractor(lan="en", top=SHOWN)
    docs = {doc._.prereq_id: doc for doc in map(nlp.get_pipe("prereq_formatting"), spacy_prereq.read(nlp, pages))}
    keywords = {id: [term for term, _ in extractor.extract_keywords(doc.text)] for id, doc in docs.items()}
    yield "YAKE", _teaching(labels, keywords)
    headed = {id: _from_headings(doc) for id, doc in docs.items()}
    yield "the headings' most used phrases", _teaching(labels, headed)
    files = [page["file"] for page in labels]
    yield "the page before", {"first_found": first_found(labels, dict(zip(files[1:], files, strict=False)))}


def _from_headings(doc) -> list[str]:
    usable = ["heading" in token._.prereq_format and token.is_alpha and not token.is_stop for token in doc]
    spans = ((start, start + size) for start in range(len(doc)) for size in range(1, LONGEST_PHRASE + 1))
    phrases = {fold(doc[start:stop].text) for start, stop in spans if all(usable[start:stop])}
    text = f" {fold(doc.text)} "
    return sorted(phrases, key=lambda phrase: (-(text.count(f" {phrase} ") - 1) * len(phrase.split()), phrase))


def measure(folder: Path) -> dict[str, Figures]:
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text("utf-8").splitlines()]
    systems = {name: analysed(labels, folder / "pages", name) for name in (OURS, "svm", "logistic")}
    return systems | dict(rules(labels, folder / "pages"))


def tables(results: dict[str, dict[str, Figures]]) -> tuple[str, str]:
    """The whole table, and the README's."""

    def means(figure: str) -> Figures:
        having = [each for each in results.values() if figure in each[OURS]]
        systems = [name for name, figures in having[0].items() if figure in figures]
        return {name: fmean(each[name][figure] for each in having) for name in systems}

    def rival(figure: str) -> str:
        mean, name = max((mean, name) for name, mean in means(figure).items() if name != OURS)
        return f"{mean:.2f}, {f'`{name}`' if name.isalpha() and name.islower() else name}"

    shown = [figure for figure in FIGURES if any(figure in each[OURS] for each in results.values())]
    rows = [
        [name, *(f"{each[OURS][figure]:.2f}" if figure in each[OURS] else "" for figure in shown)]
        for name, each in sorted(results.items())
    ]
    rows.append(["**Mean**", *(f"**{means(figure)[OURS]:.2f}**" for figure in shown)])
    rows.append(["The strongest rival's mean", *map(rival, shown)])
    headlines = [[text, f"{means(figure)[OURS]:.2f}", rival(figure)] for figure, text in HEADLINES.items()]
    return (
        markdown_table(["Set", *(FIGURES[figure] for figure in shown)], rows),
        markdown_table(["", "spacy-prereq", "The strongest rival"], headlines),
    )


def main() -> None:
    parser = table_parser(__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="sets, or folders of sets")
    arguments = parser.parse_args()
    folders = sorted(path.parent for each in arguments.sets for path in each.rglob("labels.jsonl"))
    if not folders:
        parser.error("there is no labels.jsonl in those folders")
    whole, headlines = tables({folder.name: measure(folder) for folder in folders})
    print(whole)
    if arguments.write:
        replace_table(arguments.write / "docs/accuracy.md", "judgement", whole)
        replace_table(arguments.write / "README.md", "judgement", headlines)


if __name__ == "__main__":
    main()
