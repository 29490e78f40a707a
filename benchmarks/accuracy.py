"""Score the default pipeline and every rival against authors' own labels, and write the docs' tables.

usage: python benchmarks/accuracy.py COURSE [COURSE ...] -o accuracy.json [--only SYSTEM] [--jobs N] [--write ROOT]

A course is a folder with `pages/` and `gold.json`, which holds a `title`, the `measures` that it has labels for
(`terms`, `topics`, `book`, `links`) and `units`: the pages in their authors' order, each with `file`, `topic`,
`outcomes` and `requires`. Figures that the output file already holds are kept unless they are measured again, so with
no course `--write` only writes the tables. YAKE comes with the dependency group `benchmark`.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cached_property, partial
from itertools import combinations, groupby
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from sklearn.metrics import roc_auc_score
from spacy.tokens import Doc
from tables import markdown_table, replace_table
from w3lib.html import remove_tags, replace_entities, replace_tags

import spacy_prereq
from spacy_prereq import classifiers, sequencing

OURS, NEEDS_THE_ORDER = "default", "first-occurrence"
INLINE_TAGS = ("a", "b", "dfn", "em", "font", "i", "mark", "span", "strong", "u")
STARRED = re.compile(r"(?<![\w*])(?P<stars>\*+)(?P<words>[^\W\d_][-'\w\s]*)(?P=stars)(?![\w*])")
BRACKETED = re.compile(r"\(([^)]*)\)")
PLURALS = ((r"(?<=..)ies$", "y"), (r"(?:(?<=.ss|.ch|.sh)|(?<=..x))es$", ""), (r"(?<=..[^isu])s$", ""))
FEWEST_PAGES = 4  # of a chapter whose order is scored
LONGEST_EMPHASIS = 4  # words; anything longer is stress, and no term

Figures = dict[str, float]
Results = dict[str, dict[str, Any]]  # by course: its `title`, its `pages`, and under `systems` the Figures of each


class Figure(NamedTuple):
    column: str
    headline: str = ""  # its row in the README, if it has one
    is_error: bool = False


TERM_FIGURES = {
    "listed_auc": Figure("Listed, AUC"),
    "listed_f1": Figure("Listed, F1", "F1 of the terms that each page defines, given the book's term list"),
    "half_f1": Figure("Half, F1"),
    "open_plain_f1": Figure("No list, F1", "The same with no list"),
    "open_f1": Figure("No list, with emphasis, F1", "The same with no list, and the pages' bold and italics left in"),
}
ORDER_FIGURES = {
    "topic_distance": Figure(
        "Chapter distance", "Pairs of a chapter's pages in the wrong order, from content alone", True
    ),
    "book_distance": Figure("Book distance", "The same within a whole book", True),
    "links_broken": Figure("Links broken", "Authors' prerequisite links that the order reverses", True),
    "links_found": Figure("Links found"),
}
FIGURES = TERM_FIGURES | ORDER_FIGURES


def fold(text: str) -> str:
    """Without case, punctuation or plurals. It is not the product's matching, so that no system sets its own test."""
    folded = []
    for word in re.findall(r"[^\W_]+", text.casefold()):
        folded.append(next((re.sub(end, stem, word) for end, stem in PLURALS if re.search(end, word)), word))
    return " ".join(folded)


def term_key(term: str) -> str:
    return fold(BRACKETED.sub(" ", term)) or fold(term)


class Claim(NamedTuple):
    """What a system says of a term on a page."""

    defined: bool
    score: float = 0.0


Claims = dict[tuple[str, str], Claim]  # by file and term key


class Course:
    """A labelled course, and copies of its pages in `scratch` that tell nothing of the labels."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self.gold = json.loads((folder / "gold.json").read_text("utf-8"))
        self.pages, self.scratch = folder / "pages", scratch
        self.files = [unit["file"] for unit in self.gold["units"]]
        self.defined = {
            unit["file"]: {term_key(term): term for term in unit["outcomes"] if _is_in_words(term)}
            for unit in self.gold["units"]
            if unit["outcomes"] is not None
        }
        self.glossary = {key: term for terms in self.defined.values() for key, term in terms.items()}
        self._copies: dict[tuple[frozenset[str], bool], Path] = {}

    def markup(self, file: str, plain: bool) -> str:
        markup = (self.pages / file).read_text("utf-8")
        if plain:
            return STARRED.sub(r"\g<words>", markup) if file.endswith(".md") else remove_tags(markup, INLINE_TAGS)
        return markup

    def copy(self, files: Sequence[str], plain: bool = False) -> Path:
        """A folder with those pages alone, and the stylesheets."""
        if (key := (frozenset(files), plain)) not in self._copies:
            folder = self._copies[key] = self.scratch / str(len(self._copies))
            for path in filter(Path.is_file, self.pages.rglob("*")):
                name = path.relative_to(self.pages).as_posix()
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                if name in files:
                    (folder / name).write_text(self.markup(name, plain), "utf-8")
                elif name not in self.files:
                    shutil.copyfile(path, folder / name)
        return self._copies[key]

    def analyze(self, files: Sequence[str], plain: bool = False, **options: Any) -> spacy_prereq.Course:
        return spacy_prereq.analyze(self.copy(files, plain), cache=self.scratch / "cache", **options)

    def docs(self, files: Sequence[str], plain: bool) -> Iterator[Doc]:
        nlp = spacy_prereq.load()
        return map(nlp.get_pipe("prereq_formatting"), spacy_prereq.read(nlp, self.copy(files, plain)))

    @cached_property
    def mentions(self) -> dict[str, Counter[str]]:
        """How often each page has each term of the glossary. The longest match wins."""
        terms = re.compile(rf"\b(?:{'|'.join(sorted(self.glossary, key=len, reverse=True))})\b")
        texts = (replace_entities(replace_tags(self.markup(file, plain=True), " ")) for file in self.files)
        return {file: Counter(terms.findall(fold(text))) for file, text in zip(self.files, texts, strict=True)}

    def f1(self, claims: Claims, files: Sequence[str]) -> float:
        """A term is also found by its abbreviation."""
        labelled = self.defined.keys() & files
        said = {(file, key) for (file, key), claim in claims.items() if claim.defined and file in labelled}
        wanted = [
            {(file, name) for name in (key, *map(fold, BRACKETED.findall(term)))}
            for file in labelled
            for key, term in self.defined[file].items()
        ]
        return 2 * sum(not said.isdisjoint(names) for names in wanted) / (len(said) + len(wanted))

    def auc(self, claims: Claims) -> float:
        pairs = [(file, key) for file in self.defined for key in self.mentions[file]]
        truths = [key in self.defined[file] for file, key in pairs]
        return float(roc_auc_score(truths, [claims.get(pair, Claim(False)).score for pair in pairs]))


def _is_in_words(term: str) -> bool:
    """Not a formula or a single letter."""
    return bool(re.search("[A-Za-z]{2}", term)) and not {"\\", "$"} & set(term)


def classified(name: str, course: Course, files: Sequence[str], plain: bool, listed: bool) -> Claims:
    concepts = sorted(course.glossary.values()) if listed else None
    return {
        (page.id, term_key(concept.name)): Claim(concept.role == "outcome" and concept.defined, concept.score)
        for page in course.analyze(files, plain, concepts=concepts, classifier=name).in_order()
        for concept in sorted(page.concepts, key=lambda each: (each.role == "outcome" and each.defined, each.score))
    }


def counted(course: Course, files: Sequence[str], plain: bool, listed: bool) -> Claims:
    """A term is defined on the page that has it most often, and a page's score is its share of the mentions."""
    claims = {}
    for key in course.glossary:
        counts = Counter({file: course.mentions[file][key] for file in sorted(files) if key in course.mentions[file]})
        for rank, (file, count) in enumerate(counts.most_common()):
            claims[file, key] = Claim(rank == 0, count / counts.total())
    return claims


def emphasised(styles: set[str], course: Course, files: Sequence[str], plain: bool, listed: bool) -> Claims:
    def is_marked(token: Any) -> bool:
        return bool(token._.prereq_format & styles) and not token._.prereq_format & {"heading", "code"}

    claims = {}
    for doc in course.docs(files, plain):
        for marked, tokens in groupby(doc, is_marked):
            text = "".join(token.text_with_ws for token in tokens) if marked else ""
            for phrase in filter(_is_in_words, text.split("\n")):
                if len((key := term_key(phrase)).split()) <= LONGEST_EMPHASIS:
                    claims[doc._.prereq_id, key] = Claim(True)
    return claims


def tagged(course: Course, files: Sequence[str], plain: bool, listed: bool) -> Claims:
    """Bold or italics, as the markup has them. The rule is told which of the two suits the course."""

    def phrases(tags: str, stars: int) -> Claims:
        claims = {}
        for file in files:
            markup = course.markup(file, plain)
            found = [match[2] for match in re.finditer(rf"<({tags})(?:\s[^>]*)?>([^<]*)</\1>", markup)]
            if file.endswith(".md"):
                found += [match["words"] for match in STARRED.finditer(markup) if len(match["stars"]) == stars]
            for key in map(term_key, filter(_is_in_words, map(replace_entities, found))):
                if len(key.split()) <= LONGEST_EMPHASIS and not re.search(r"\d", key):  # Not "Figure 1.2".
                    claims[file, key] = Claim(True)
        return claims

    return max(phrases("strong|b|dfn", 2), phrases("em|i|dfn", 1), key=lambda claims: course.f1(claims, files))


def keywords(course: Course, files: Sequence[str], plain: bool, listed: bool) -> Claims:
    """YAKE is told how many terms the average page defines."""
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan="en", top=max(1, round(fmean(map(len, course.defined.values())))))
    docs = course.docs(files, plain)
    return {
        (doc._.prereq_id, term_key(term)): Claim(True)
        for doc in docs
        for term, _ in extractor.extract_keywords(doc.text)
    }


LISTED, OPEN = ("listed_auc", "listed_f1", "half_f1"), ("open_plain_f1", "open_f1")
# Each system that finds terms, and the figures that it can compete for.
FINDERS: dict[str, tuple[Callable[..., Claims], Sequence[str]]] = {
    **{name: (partial(classified, name), LISTED + OPEN) for name in classifiers.BUILT_IN if name != NEEDS_THE_ORDER},
    "share of mentions": (counted, ("listed_auc",)),
    "page with most mentions": (counted, ("listed_f1", "half_f1")),
    "YAKE": (keywords, OPEN),
    "whatever is bold": (partial(emphasised, {"bold", "term"}), ("open_f1",)),
    "whatever is bold or italic": (partial(emphasised, {"bold", "italic", "term"}), ("open_f1",)),
    "bold or italics, told which": (tagged, ("open_f1",)),
}
SYSTEMS = list(dict.fromkeys([*FINDERS, *sequencing.BUILT_IN]))


def term_figures(course: Course, find: Callable[..., Claims], wanted: Sequence[str]) -> Iterator[tuple[str, float]]:
    half = Random(0).sample(course.files, len(course.files) // 2)
    settings = {  # the pages, whether they are plain, and whether the list is given
        "listed_f1": (course.files, True, True),
        "half_f1": (half, True, True),
        "open_plain_f1": (course.files, True, False),
        "open_f1": (course.files, False, False),
    }
    if "listed_auc" in wanted:
        yield "listed_auc", course.auc(find(course, *settings["listed_f1"]))
    for figure in (figure for figure in settings if figure in wanted):
        yield figure, course.f1(find(course, *settings[figure]), settings[figure][0])


def reversed_share(order: Sequence[str], pairs: Sequence[tuple[str, str]]) -> float:
    """A pair with a page that the order lacks counts as reversed."""
    place = {file: number for number, file in enumerate(order)}
    return 1 - fmean(place.get(earlier, len(order)) < place.get(later, -1) for earlier, later in pairs)


def order_figures(course: Course, method: str) -> Iterator[tuple[str, float]]:
    measures, units = set(course.gold["measures"]), course.gold["units"]
    if "topics" in measures:
        chapters = ([unit["file"] for unit in units if unit["topic"] == topic] for topic in {u["topic"] for u in units})
        distances = [
            reversed_share(course.analyze(files, method=method).order, list(combinations(files, 2)))
            for files in chapters
            if len(files) >= FEWEST_PAGES
        ]
        yield "topic_distance", fmean(distances)
    if not measures & {"book", "links"}:
        return
    whole = course.analyze(course.files, method=method)
    if "book" in measures:
        yield "book_distance", reversed_share(whole.order, list(combinations(course.files, 2)))
    if "links" in measures:
        links = [(needed, unit["file"]) for unit in units for needed in unit["requires"] or ()]
        labelled = set().union(*links)
        edges = [(edge.source, edge.target) for edge in sorted(whole.edges, key=lambda edge: -edge.weight)]
        strongest = [edge for edge in edges if labelled.issuperset(edge)][: len(links)]
        yield "links_broken", reversed_share(whole.order, links)
        yield "links_found", len(set(links).intersection(strongest)) / len(links)


def measure(folder: Path, systems: Sequence[str]) -> dict[str, Any]:
    """A course's entry in the results."""
    figures: dict[str, Figures] = {}
    with tempfile.TemporaryDirectory() as scratch:
        course = Course(folder, Path(scratch))
        for system in systems:
            found: Figures = {}
            if system in FINDERS and "terms" in course.gold["measures"]:
                found |= term_figures(course, *FINDERS[system])
            if system in sequencing.BUILT_IN:
                found |= order_figures(course, system)
            if found:
                figures[system] = found
                print(folder.name, system, *(f"{name} {value:.3f}" for name, value in found.items()), file=sys.stderr)
    return {"title": course.gold["title"], "pages": len(course.files), "systems": figures}


def means(results: Results, figure: str) -> Figures:
    """Of each system that was measured on all the courses on which ours was."""
    courses = [each["systems"] for each in results.values() if figure in each["systems"].get(OURS, ())]
    complete = [name for name in SYSTEMS if courses and all(figure in each.get(name, ()) for each in courses)]
    return {name: fmean(each[name][figure] for each in courses) for name in complete}


def strongest_rival(results: Results, figure: str, show: Callable[[float], str]) -> str:
    rivals = {name: mean for name, mean in means(results, figure).items() if name != OURS}
    if not rivals:
        return ""
    name = (min if FIGURES[figure].is_error else max)(rivals, key=rivals.__getitem__)
    is_option = name in classifiers.BUILT_IN or name in sequencing.BUILT_IN
    return f"{show(rivals[name])}, {f'`{name}`' if is_option else name}"


def headline_table(results: Results) -> str:
    rows = []
    for name, figure in FIGURES.items():
        if figure.headline and (found := means(results, name)):
            show = ("{:.0%}" if figure.is_error else "{:.2f}").format
            rows.append([figure.headline, show(found[OURS]), strongest_rival(results, name, show)])
    return markdown_table(["", "spacy-prereq", "The strongest rival"], rows)


def course_table(results: Results, figures: dict[str, Figure]) -> str:
    show, rows = "{:.3f}".format, []
    for course in sorted(results.values(), key=lambda course: course["title"]):
        if figures.keys() & (ours := course["systems"].get(OURS, {})):
            cells = [show(ours[name]) if name in ours else "" for name in figures]
            rows.append([f"{course['title']} ({course['pages']})", *cells])
    rows.append(
        ["**Mean**", *(f"**{show(each[OURS])}**" if (each := means(results, name)) else "" for name in figures)]
    )
    rows.append(["The strongest rival's mean", *(strongest_rival(results, name, show) for name in figures)])
    return markdown_table(["Course (pages)", *(figure.column for figure in figures.values())], rows)


def write_tables(results: Results, root: Path) -> None:
    tables = (
        ("README.md", "headline", headline_table(results)),
        ("docs/accuracy.md", "terms", course_table(results, TERM_FIGURES)),
        ("docs/accuracy.md", "order", course_table(results, ORDER_FIGURES)),
    )
    for file, name, table in tables:
        replace_table(root / file, name, table)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("courses", nargs="*", type=Path, help="courses, or folders of courses")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--only", action="append", choices=SYSTEMS, help="measure this system alone; can repeat")
    parser.add_argument("--jobs", type=int, default=1, help="how many courses to measure at once")
    parser.add_argument("--write", type=Path, metavar="ROOT", help="write the tables into this repository's docs")
    arguments = parser.parse_args(argv)
    folders = sorted(path.parent for each in arguments.courses for path in each.rglob("gold.json"))
    if arguments.courses and not folders:
        parser.error("there is no gold.json in those folders")
    systems, output = arguments.only or SYSTEMS, arguments.output
    results: Results = json.loads(output.read_text("utf-8"))["courses"] if output.exists() else {}
    with ProcessPoolExecutor(arguments.jobs) as pool:
        measured = (pool.map if arguments.jobs > 1 else map)(partial(measure, systems=systems), folders)
        for folder, course in zip(folders, measured, strict=True):
            earlier = results.get(folder.name, {}).get("systems", {})
            results[folder.name] = course | {"systems": earlier | course["systems"]}
            saved = {"means": {figure: means(results, figure) for figure in FIGURES}, "courses": results}
            output.write_text(json.dumps(saved, indent=1), "utf-8")
    if arguments.write:
        write_tables(results, arguments.write)


if __name__ == "__main__":
    main()
