"""The YAML, TOML, JSON or Elixir map at the top of a page."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

import yaml

from ...schema import Source, Style
from ..builder import SourceBuilder, heading_style, one_line

_FENCED = re.compile(
    r"\s*+(?:<!--(?!\s*+spacy-prereq)[^<>]*+(?<=--)>\s*+)?"  # a licence may stand above it
    r"(---|\+\+\+)[ \t]*+\n((?:.*+\n)*?)(?:\1|\.\.\.)[ \t]*+(?:\n|\Z)"
)
_FIRST_FIELD = re.compile(
    r"(?:[ \t]*+(?:#.*+)?\n)*+[ \t]*+"
    r"""(?:["']?[\w.$@-]++(?: \w++)?["']?[ \t]*+[:=]|\[[\w.]++\]\n|\Z)"""
)
# A paragraph, between rules that only look like the fences of front matter.
_PROSE = re.compile(r"\n\n[A-Z*][^\s:=]*+(?: [^\s:=]++){3}")
# Pelican, MultiMarkdown and MkDocs also take fields with no fences.
_UNFENCED = re.compile(r"()(title:.*+\n(?:(?:\w++:| {4}).*+\n)++)(?=\n)", re.IGNORECASE)
_JSON = re.compile(r'\{\s*+"\w++"\s*+:')  # as Hugo allows
_ELIXIR = re.compile(r"\s*+%\{((?:.*+\n)*?.*)\}[ \t]*+\n---[ \t]*+(?:\n|\Z)")  # NimblePublisher's map
_ELIXIR_TITLE = re.compile(r'(?:^|,)[ \t]*+(title:[ \t]*+"(?:[^"\\\n]|\\.)*+")', re.MULTILINE)
_TITLE = re.compile(r"^title[ \t]*+[:=](.*+(?:\n[ \t]++\S.*+)*+)", re.MULTILINE | re.IGNORECASE)
_TITLE_KEY = re.compile(r'^title[ \t]*+[:=]|"title"\s*+:|\btitle: "', re.MULTILINE | re.IGNORECASE)
_NO_TITLE = re.compile(r"null$|~$|#|\{\{")  # nothing, a comment, or a template's variable
_CODE = re.compile(r"`([^`]++)`")
_DIRECTIVE = re.compile(r"[ \t]*+#[ \t]*+(spacy-prereq:[^<>]*+)$")
_POSITION = re.compile(
    r"""^[ \t]*+(?:sidebar_position|weight|nav_order|order)[ \t]*+[:=][ \t]*+["']?(-?\d{1,15}(?:\.\d+)?)\b""",
    re.MULTILINE,
)


class FrontMatter(NamedTuple):
    title: str = ""
    position: float | None = None
    line: int = 1  # of the title


def split_front_matter(text: str) -> tuple[FrontMatter, str]:
    """Blank lines take its place. Only two fields are read, so a slip in another does no harm."""
    if _JSON.match(text):
        with suppress(ValueError, RecursionError):
            fields, end = json.JSONDecoder().raw_decode(text)
            if isinstance(fields.get("title"), str) and not text[end:].partition("\n")[0].strip():
                written = "".join(
                    f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in fields.items()
                )
                return _fields(written, text), "\n" * text.count("\n", 0, end) + text[end:]
    if match := _ELIXIR.match(text):
        title = _ELIXIR_TITLE.search(match[1])
        return _fields(title[1] if title else "", text), _blanked(match[0]) + text[match.end() :]
    match = _FENCED.match(text) or _UNFENCED.match(text)
    if not match or not _FIRST_FIELD.match(match[2]) or (_PROSE.search(match[2]) and not _TITLE.search(match[2])):
        return FrontMatter(), text
    return _fields(match[2], text), _blanked(match[0]) + text[match.end() :]


def _blanked(front_matter: str) -> str:
    """Only the comments that are addressed to us stay, each on its line."""
    comments = map(_DIRECTIVE.match, front_matter.split("\n"))
    return "\n".join(f"<!-- {comment[1]} -->" if comment else "" for comment in comments)


def _fields(written: str, text: str) -> FrontMatter:
    title, position = _TITLE.search(written), _POSITION.search(written)
    key = title and _TITLE_KEY.search(text)
    return FrontMatter(
        one_line(_scalar(title[1].strip()[:400])) if title else "",
        float(position[1]) if position else None,
        text.count("\n", 0, key.start()) + 1 if key else 1,
    )


def with_title(source: Source, title: str, line: int) -> Source:
    """Sites show the front matter's title as the page's heading, unless the page has one of its own."""
    if not title or has_heading(source, title):
        return source
    builder = SourceBuilder(source.id)
    builder.line = line
    builder.block("heading", 1)
    for number, piece in enumerate(_CODE.split(title)):
        builder.add(piece, heading_style(1) | (Style.CODE if number % 2 else 0))
    builder.append(source)
    return builder.build(navigation=source.navigation)


def has_heading(source: Source, title: str) -> bool:
    """Whether the text below the front matter opens with a first-level heading, or with the title again."""
    shown = _CODE.sub(r"\1", title)
    repeats_it = source.blocks[0].level and source.text[: source.blocks[0].end].lower() == shown.lower()
    return bool(repeats_it) or any(block.level == 1 for block in source.blocks[:4])


def _scalar(written: str) -> str:
    if _NO_TITLE.match(written):
        return ""
    try:
        value = yaml.load(written, yaml.BaseLoader) if written[:1] not in "[{" else None
    except (yaml.YAMLError, ValueError):
        return written
    return value if isinstance(value, str) else written
