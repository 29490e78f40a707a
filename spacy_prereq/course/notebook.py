"""How a course shows itself in a notebook: plain HTML, which needs no script and suits any theme."""

from html import escape

from . import Course
from .naming import printable, sections, titled
from .phrases import counted, listed

MOST_PAGES = 50
MOST_NAMES = 8
_CELL = "text-align:left;vertical-align:top;padding:.3em .8em"


def summary(course: Course) -> str:
    """An HTML table of the first pages, with what each teaches and assumes."""
    rows = [_row("th", "", "Page", "Teaches", "Assumes")]
    headings = {ids[0]: name for name, ids in sections(course)}
    for position, page in enumerate(course.in_order()[:MOST_PAGES], 1):
        if heading := headings.get(page.id):
            rows.append(f'<tr><th colspan="4" style="{_CELL}">{_text(heading)}</th></tr>')
        names = listed(page.named("outcome"), MOST_NAMES), listed(page.named("prerequisite"), MOST_NAMES)
        rows.append(_row("td", str(position), titled(page), *names))
    notes = [f"{counted(len(course.order), 'page')} and {counted(len(course.edges), 'edge')}."]
    if len(course.order) > MOST_PAGES:
        notes.append(f"The first {MOST_PAGES} pages are shown.")
    if course.skipped:
        notes.append(f"Not read: {listed((id for id, _ in course.skipped), MOST_NAMES)}.")
    # The classes keep MathJax from taking the dollar signs of a title for a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><table>{"".join(rows)}</table><p>{_text(" ".join(notes))} '
        '<code>course.save("report.html")</code> gives the graph and the evidence.</p></div>'
    )


def _text(text: str) -> str:
    return escape(printable(text))


def _row(tag: str, *cells: str) -> str:
    return "<tr>" + "".join(f'<{tag} style="{_CELL}">{_text(cell)}</{tag}>' for cell in cells) + "</tr>"
