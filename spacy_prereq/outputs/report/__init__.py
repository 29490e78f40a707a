"""The report: one HTML file that holds its own data, style and script, and may load nothing else."""

import json
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from ...course import Course
from ...course.naming import course_title, printable
from ...course.ownership import SIGNATURE
from ..limits import check_size
from .contents import contents

_SCRIPTS = ("dom", "course", "details", "order", "graph", "search", "path", "glossary", "audit", "main")
_STYLES = ("frame", "views")


def render(course: Course, target: Path) -> Iterator[str]:
    check_size(target, len(course.order))
    script = '"use strict";\n' + "".join(_asset(f"{name}.js") for name in _SCRIPTS)
    data = json.dumps(contents(course, target), ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    yield Template(_asset("page.html")).substitute(
        generated=SIGNATURE,
        title=escape(printable(course_title(course))),
        style="".join(_asset(f"{name}.css") for name in _STYLES),
        titles="".join(f"<li>{escape(printable(page.title or page.id))}</li>" for page in course.in_order()),
        data=data.replace("<", "\\u003c"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath("assets", name).read_text(encoding="utf-8")
