"""The report: one HTML file that holds its own data, style and script, and may load nothing else."""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from ...course import Course
from ...course.naming import printable
from ...course.ownership import SIGNATURE
from ..course_file import encode
from ..limits import check_size
from .contents import contents

# The scripts share one scope, and each comes after those whose values it uses as it loads.
_SCRIPTS = (
    *("dom", "wording", "course", "state", "pieces", "corrections", "route", "panel"),
    *(f"details/{name}" for name in ("page", "concept", "edge", "group")),
    *(f"search/{name}" for name in ("porter", "blake2b", "words", "counts", "names", "phrase", "goals")),
    *("search/ranking", "search/box"),
    *(f"diagram/{name}" for name in ("grid", "wires", "pane")),
    *(f"views/{name}" for name in ("order", "graph", "plan", "goals", "path", "concepts", "glossary", "coverage")),
    *("views/audit", "printing", "main"),
)
_STYLES = ("frame", "course", "details", "sheets", "media")


def render(course: Course, target: Path) -> Iterator[str]:
    check_size(target, len(course.order))
    yield page(contents(course, target))


def page(shown: dict[str, Any], editor_script: str = "", editor_style: str = "") -> str:
    """The HTML that shows what `contents` gives. Only with the editor's script may it call its own server."""
    script = '"use strict";\n' + "".join(_asset(f"{name}.js") for name in _SCRIPTS) + editor_script
    return Template(_asset("page.html")).substitute(
        generated=SIGNATURE,
        title=escape(printable(shown["title"])),
        style="".join(_asset(f"styles/{name}.css") for name in _STYLES) + editor_style,
        titles="".join(f"<li>{escape(printable(each['title']))}</li>" for each in shown["pages"]),
        data=encode(shown).replace("<", "\\u003c"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        connections="; connect-src 'self'" if editor_script else "",
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath("assets", *name.split("/")).read_text(encoding="utf-8")
