"""The findings about terms that a page's reader has not met: what is wrong, and what to do."""

from collections.abc import Sequence

from ..index import Index
from ..phrases import quoted
from ..places import Place
from .findings import Finding, Target
from .linking import target_of


def place(index: Index, page: str, name: str) -> Place:
    return Place.of(page, index.occurrences[name][page])


def are(names: Sequence[str]) -> str:
    return f"{quoted(names)} {'are' if names[1:] else 'is'}"


def section(index: Index, target: Target) -> str:
    """Such as: “Borrowing” in refs.md."""
    return f"“{target.heading or index.title(target.page)}” in {target.page}"


def _later(index: Index, page: str, other: str) -> str:
    distance = index.rank[other] - index.rank[page]
    return "on the next page" if distance == 1 else f"{distance} pages later"


def unmet(
    index: Index, rule: str, page: str, teacher: str, names: Sequence[str], back: Sequence[str], is_course: bool
) -> Finding:
    """`back` is what the teacher needs from this page, for `circular-pages`. Only in a course does a move help."""
    use, definition = place(index, page, names[0]), place(index, teacher, names[0])
    if rule == "page-too-early":
        message = f"This page builds on what is said of {quoted(names)} {_later(index, page, teacher)}, in {teacher}."
        return Finding(rule, *use, message, tuple(names), definition, advice="Move this page after that one.")
    target = target_of(index, teacher, names[0])
    link = f"Link {quoted(names[:1])} to {section(index, target)}"
    if rule == "circular-pages":
        message = f"This page needs {quoted(names)} from {teacher}, and that page needs {quoted(back)} from this one."
        advice = f"{link}, or move one of the explanations."
    elif rule == "unlinked-term":
        message = f"{are(names)} used here with no link, and explained in {teacher}."
        advice = f"{link}."
    else:
        message = f"{are(names)} used here, but explained only {_later(index, page, teacher)}, in {teacher}."
        advice = f"{link}, or move this page after that one." if is_course else f"{link}."
    return Finding(rule, *use, message, tuple(names), definition, advice=advice, link=target)


def unexplained(index: Index, name: str, pages: Sequence[str]) -> Finding:
    """It is reported at the first of the pages that rely on it."""
    message = f"No page explains {quoted([name])}, and {relying(pages)} on it."
    advice = "Explain it here, link to an explanation, or add it to `known` if your readers know it."
    return Finding("never-explained", *place(index, pages[0], name), message, (name,), advice=advice)


def relying(pages: Sequence[str]) -> str:
    return "this page relies" if len(pages) == 1 else f"{len(pages)} pages rely"
