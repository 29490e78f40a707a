"""The YAML, TOML, JSON or Elixir map at the top of a page."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import yaml

from ...schema import Source, Style
from ..builder import SourceBuilder, heading_style, one_line

LONGEST_TITLE = 400  # characters
FEWEST_PROSE_WORDS = 30  # of a field that is part of the lesson
OPENING_BLOCKS = 4  # among which a page's own heading stands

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
_ELIXIR = re.compile(r"\s*+%\{((?:.*+\n)*?.*)\}\s*\n---[ \t]*+(?:\n|\Z)")  # NimblePublisher's map
_ELIXIR_TITLE = re.compile(r'(?:^|,)[ \t]*+(title:[ \t]*+"(?:[^"\\\n]|\\.)*+")', re.MULTILINE)
_TITLE = re.compile(r"^title[ \t]*+[:=](.*+(?:\n[ \t]++\S.*+)*+)", re.MULTILINE | re.IGNORECASE)
_NAME = re.compile(r"^name:(.*+)", re.MULTILINE)  # the title, on some sites
_TITLE_KEY = re.compile(r'^title[ \t]*+[:=]|"title"\s*+:|\btitle: "', re.MULTILINE | re.IGNORECASE)
_NO_TITLE = re.compile(r"null$|~$|#|\{\{")  # nothing, a comment, or a template's variable
# Nearly every title is such, and starting a YAML parser would take a tenth of a short page's time.
_PLAIN_SCALAR = re.compile(r"""\w[^:#\n]*+|"([^"\\\n]*+)"|'([^'\n]*+)'""")
_CODE = re.compile(r"`([^`]++)`")
_DIRECTIVE = re.compile(r"[ \t]*+#[ \t]*+(spacy-prereq:[^<>]*+)$")
_NUMBER = re.compile(r"[-+]?\d{1,15}(?:\.\d++)?")
_POSITIONS = ("sidebar_position", "weight", "nav_order", "order")
# What the site generators read, to place a page or to leave it out.
_PLACING = frozenset(
    {*_POSITIONS, "title", "linktitle", "date", "id", "draft", "published", "publish"}
    | {"parent", "grand_parent", "ancestor", "child_nav_order", "nav_exclude"}
)
_FIELD = re.compile(r"""([ \t]*+)["']?([\w.$@-]++)["']?[ \t]*+[:=](.*)""")
# Starlight keeps a page's place within another field.
_SIDEBAR_ORDER = re.compile(r"^sidebar:[ \t]*+(?:\n[ \t].*+)*?\n[ \t]++order:[ \t]*+(-?[\d.]++)", re.MULTILINE)
_TABLE = re.compile(r"\[\[?[\w.\"-]++\]\]?\s*+")
# What a Hugo section passes on to all its pages.
_CASCADE = re.compile(r"^(?:cascade:.*+(?:\n[ -].*+)*+|\[\[?cascade(?s:.*))", re.MULTILINE)
_BLOCK_FIELD = re.compile(r"^([\w-]{1,40}+):[ \t]*+[|>].*+((?:\n(?:[ \t].*+)?)++)", re.MULTILINE)
_PLAIN_WORD = re.compile(r"(?<= )[a-z]++(?=[ ,.])")
_SUMMARIES = {"description", "summary", "abstract", "excerpt", "license", "copyright"}
_DRAFT = re.compile(r"\bdraft\"?[ \t]*+[:=][ \t]*+true")
_VALUE = re.compile(r"""\s*+(?:"([^"]*+)"|'([^']*+)'|((?:[^#]|(?<=\S)#)*+))""")

Fields = dict[str, str]


class FrontMatter(NamedTuple):
    title: str = ""
    position: float | None = None
    line: int = 1  # of the title
    prose_fields: tuple[str, ...] = ()  # those that hold paragraphs, which only a site's layout can show


def split_front_matter(text: str) -> tuple[FrontMatter, str]:
    """Blank lines take its place. It is read line by line, so a slip in one field does no harm to another."""
    written, end = _find(text)
    return (_front_matter(written, text), _blanked(text[:end]) + text[end:]) if end else (FrontMatter(), text)


def read_fields(text: str) -> Fields:
    """The fields that place a page or leave it out, as text, by their names in lower case."""
    written = _find(text)[0]
    cascade = _CASCADE.search(written)
    is_passed_on = cascade and _DRAFT.search(cascade[0]) and "target" not in cascade[0]
    return _top_fields(written) | ({"cascade.draft": "true"} if is_passed_on else {})


def number(fields: Mapping[str, Any], name: str) -> float | None:
    """A field's value, if that is a number."""
    return float(value) if _NUMBER.fullmatch(value := str(fields.get(name))) else None


def _find(text: str) -> tuple[str, int]:
    """The fields, as YAML or TOML, and the offset at which the front matter ends."""
    if _JSON.match(text):
        with suppress(ValueError, RecursionError):
            fields, end = json.JSONDecoder().raw_decode(text)
            if isinstance(fields.get("title"), str) and not text[end:].partition("\n")[0].strip():
                lines = (f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in fields.items())
                return "".join(lines), end
    if match := _ELIXIR.match(text):
        return title[1] if (title := _ELIXIR_TITLE.search(match[1])) else "", match.end()
    match = _FENCED.match(text) or _UNFENCED.match(text)
    if not match or not _FIRST_FIELD.match(match[2]) or (_PROSE.search(match[2]) and not _TITLE.search(match[2])):
        return "", 0
    return match[2], match.end()


def _top_fields(written: str) -> Fields:
    """Those within another, such as the weight of a menu's entry, are not the page's."""
    fields: Fields = {}
    margin = None
    for line in written.split("\n"):
        if _TABLE.fullmatch(line):
            break
        if field := _FIELD.match(line):
            margin = field[1] if margin is None else margin
            if field[1] == margin and (name := field[2].lower()) in _PLACING and (value := _VALUE.match(field[3])):
                fields.setdefault(name, (value[1] or value[2] or value[3] or "").strip())
    if order := _SIDEBAR_ORDER.search(written):
        fields.setdefault("order", order[1])
    return {name: value for name, value in fields.items() if value}


def _blanked(front_matter: str) -> str:
    """Only the comments that are addressed to us stay, each on its line."""
    comments = map(_DIRECTIVE.match, front_matter.split("\n"))
    return "\n".join(f"<!-- {comment[1]} -->" if comment else "" for comment in comments)


def _front_matter(written: str, text: str) -> FrontMatter:
    title, fields = _TITLE.search(written) or _NAME.search(written), _top_fields(written)
    if number(fields, "weight") == 0:  # which to Hugo is no weight
        del fields["weight"]
    positions = (position for name in _POSITIONS if (position := number(fields, name)) is not None)
    key = title and (_TITLE_KEY if title.re is _TITLE else _NAME).search(text)
    return FrontMatter(
        one_line(_scalar(title[1].strip()[:LONGEST_TITLE])) if title else "",
        next(positions, None),
        text.count("\n", 0, key.start()) + 1 if key else 1,
        tuple(name for name, prose in _BLOCK_FIELD.findall(written) if _is_lesson_text(name, prose)),
    )


def _is_lesson_text(name: str, prose: str) -> bool:
    return name.lower() not in _SUMMARIES and len(_PLAIN_WORD.findall(prose)) >= FEWEST_PROSE_WORDS


def with_title(source: Source, title: str, line: int) -> Source:
    """Sites show the front matter's title as the page's heading, unless the page has one of its own."""
    if not title or has_heading(source, title):
        return source
    builder = SourceBuilder(source.id)
    builder.line = line
    builder.block("heading", 1)
    for place, piece in enumerate(_CODE.split(title)):
        builder.add(piece, heading_style(1) | (Style.CODE if place % 2 else 0))
    builder.append(source)
    return builder.build(navigation=source.navigation)


def has_heading(source: Source, title: str) -> bool:
    """Whether the text below the front matter opens with a first-level heading, or with the title again."""
    shown = "".join(_CODE.split(title))
    repeats_it = source.blocks[0].level and source.text[: source.blocks[0].end].lower() == shown.lower()
    return bool(repeats_it) or any(block.level == 1 for block in source.blocks[:OPENING_BLOCKS])


def _scalar(written: str) -> str:
    if _NO_TITLE.match(written):
        return ""
    if plain := _PLAIN_SCALAR.fullmatch(written):
        return plain[plain.lastindex or 0]
    try:
        value = yaml.load(written, yaml.BaseLoader) if written[:1] not in "[{" else None
    except (yaml.YAMLError, ValueError):
        return written
    return value if isinstance(value, str) else written
