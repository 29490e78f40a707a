"""Rewrites what site generators add to Markdown as plain CommonMark, leaving every line where it was."""

import re
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from ..sphinx import (
    OPTION,
    Directive,
    glossary_lines,
    is_hidden_by,
    option_lines,
    shown_kind,
    toctree_targets,
    unread_warning,
)
from .embedded import HIDDEN_END, HIDDEN_START, MODULE_LINE, SURE_MODULE_LINE, TAG_GAP, Embedded
from .hidden import Audience, Hider

CAPTION_CLASS = "prereq-caption"
MATH_FENCE = "~" * 13
_CODE_FENCE = "~" * 12
_LONGEST_FORMULA = 60  # lines
_OUR_MARKS = "\0\1\2\3"
# How each line starts that `_rewrite` has a rule for.
_MAY_BE_SPECIAL = re.compile(
    r"#.*+(?<=\]\])|#++[A-Z]|[-*+>\d.) \t]*+(?:```|~~~|:::|///|\[!|<-)"
    r"|[:!?=$%({\\]|[*+][\[+:=-]|\[++_?[Tt]|import|export"
)

_FENCE = re.compile(r"((?:>[ \t]*+)*+(?:(?:[-*+]|\d++[.)])[ \t]++)?)(`{3,}+(?=[^`]*+$)|~{3,}+)[ \t]*+(.*)")
_DIRECTIVE = re.compile(r"\{([a-zA-Z][\w:-]*+)([^{}]*+)\}[ \t]*+(.*)")
_COLON_FENCE = re.compile(r"(?:[-*+] ++|> *+(?!/))*+(:{3,}+|/{3,}+)[ \t]*+(.*)")
_CALLOUT = re.compile(r"""(?:!!!|\?\?\?\+?)[ \t]*+\w[\w -]*+(?:["'](.*)["'])?$|===[+!]?[ \t]++"(.*)"$""")
_CALLOUT_TITLE = re.compile(r"[\w-]++(?:\[(.*)\]|[ \t]++(?:\| )?([^{]++))|[\w-]*+\{.*?title=\"([^\"]*+)\"")
_ALERT = re.compile(r"(>[> \t]*+)\[![\w-]++\][+-]?[ \t]*+(.*)")
# An abbreviation, a MyST target, a table of contents, kramdown's attributes, or a marker for some build tool.
_UNSHOWN_LINE = re.compile(
    r"\*\[[^\]]++\]:.*|"
    r"\([\w:. -]++\)=|\[\[?_?(?:TOC|toc)_?\]\]?|\{:[^{}]*+\}|:\w++:(?:`[^`]*+`)?|\+\+\+(?: .*)?"
)
_SNIPPET = re.compile(r"""-+8<-+ ["'](.+)["']|\{\{\s*#include ([^{}]++)\}\}""")  # MkDocs, mdBook
_ANCHORED_HEADING = re.compile(r"(#++ .*?\S)( *+)\[\[([^\[\]]++)\]\]")  # Hugging Face's doc-builder
_SLUG = re.compile(r"[a-z\d]++(?:-[a-z\d]*+)++")
# A Liquid tag or Hugo shortcode around code.
_CODE_TAG = re.compile(r"\{(?:%-?|\{[<%])\s*+(end|/)?\s*+(highlight|mermaid|katex|code(?:-toggle|block)?)(?![\w-]).*\}")
_ENVIRONMENT = re.compile(r"\\begin\{((?:equation|align|alignat|gather|multline|eqnarray|array|[bp]?matrix)\*?)\}")
_GRID_RULE = re.compile(r"\+(?:[-=:]{2,}+\+)++")
_UNSPACED_HEADING = re.compile(r"^(#{1,6}+)(?=[A-Z][a-z])")
_MYST = re.compile(r"\{(?:(?:(?<=```\{)|(?<=:::\{))[a-z]|[a-z]++\}`)")
_MDX = re.compile(rf"\n(?=[ie<{{ \t])(?:{SURE_MODULE_LINE.pattern}|[ \t]*+(?:</?[A-Z][a-z]\w*+[\s/>]|\{{/\*))")


class Rewritten(NamedTuple):
    text: str
    toctree: list[str]
    warnings: list[str]


def to_commonmark(text: str, extension: str, audience: Audience | None = None) -> Rewritten:
    """What the audience would not see is left out."""
    for mark in _OUR_MARKS:
        text = text.replace(mark, "") if mark in text else text
    rewriter = _Rewriter(text, extension, audience or Audience.of("", text, notes=False))
    text = "\n".join(rewriter.run())
    if HIDDEN_START in text:
        text = _without_hidden_boxes(text)
    return Rewritten(_outdent(text) if TAG_GAP in text else text, rewriter.toctree, rewriter.warnings)


def _without_hidden_boxes(text: str) -> str:
    pieces, depth = [], 0
    for piece in re.split(f"([{HIDDEN_START}{HIDDEN_END}])", text):
        if piece in (HIDDEN_START, HIDDEN_END):
            depth += 1 if piece == HIDDEN_START else -1
        else:
            pieces.append("\n" * piece.count("\n") if depth > 0 else piece)
    return "".join(pieces)


class _Rewriter:
    """Fenced code passes through untouched; the stretches of prose between are gathered, and cleaned as a whole."""

    def __init__(self, text: str, extension: str, audience: Audience) -> None:
        self.toctree: list[str] = []
        self.warnings: list[str] = []
        self._lines = text.split("\n")
        self._next = 0
        self._glossary_end = 0
        self._is_mdx = extension == "mdx"
        self._has_jsx = self._is_mdx or bool(_MDX.search(f"\n{text}"))
        self._is_myst = bool(_MYST.search(text))
        self._runs_chunks = extension in ("rmd", "qmd")
        self._is_notebook = extension == "ipynb"
        self._embedded = Embedded(extension, self._has_jsx, audience)
        self._hider = Hider(text, self._lines, extension, audience)
        self._unclosed: set[str] = set()  # the tags and environments whose ends were sought in vain
        self._open_directives: list[str] = []
        self._done: list[str] = []
        self._prose: list[str] = []

    def run(self) -> list[str]:
        lines, suspects = self._lines, self._hider.suspects
        while (number := self._next) < len(lines):
            if number in suspects:
                self._hider.hide(number)
            line = lines[number]
            self._next = number + 1
            content = line.strip()
            if not (content and _MAY_BE_SPECIAL.match(content)) or not self._rewrite(line, content):
                self._prose.append(line)
        self._flush()
        return self._done

    def _flush(self) -> None:
        if self._prose:
            self._done += self._embedded.rewrite("\n".join(self._prose)).split("\n")
            self._prose = []

    def _rewrite(self, line: str, content: str) -> bool:
        """Deals with a line that is not plain prose, and with any lines that belong to it."""
        indent = line[: len(line) - len(line.lstrip())]
        if content[0] == "#":
            self._prose.append(indent + self._heading(content))
        elif match := _FENCE.fullmatch(content):
            self._fence(line, indent, match[2], match[3])
        elif match := _COLON_FENCE.fullmatch(content):
            return self._colon_fence(indent, match[1], match[2])
        elif match := _CALLOUT.match(content):
            self._open_box(match[1] or match[2])
        elif match := _ALERT.fullmatch(content):
            self._prose.append(indent + match[1] + _caption(match[2]))
        elif content in ("$$", "\\[", "\\\\["):
            return self._display_math(indent, content.replace("[", "]"))
        elif match := _ENVIRONMENT.match(content):
            return self._environment(indent, content, f"\\end{{{match[1]}}}")
        elif (match := _CODE_TAG.fullmatch(content)) and not match[1] and not content.endswith(("/>}}", "/%}}")):
            return self._tagged_code(indent, match[2])
        elif _GRID_RULE.fullmatch(content):
            self._grid_row(indent)
        elif match := _SNIPPET.fullmatch(content):
            self.warnings += unread_warning("include", match[1] or match[2])
            self._prose.append("")
        elif _UNSHOWN_LINE.fullmatch(content):
            self._prose.append("")
        elif content[0] == "%" and self._is_myst:
            self._prose.append(f"{indent}<!--{content[1:].replace('--', '')}-->")
        elif self._has_jsx and self._starts_module(line):
            self._skip_module(line)
        elif content[0] == ":" and content[1:2] not in " \t" and not content.startswith(":-"):
            self._prose.append(f"{indent}&#58;{content[1:]}")  # or the parser would see a definition list
        else:
            return False
        return True

    def _heading(self, heading: str) -> str:
        """Without its `[[anchor]]`. In a wiki those brackets make a link, which stands apart and names a page."""
        if self._is_notebook:  # Colab needs no space
            heading = _UNSPACED_HEADING.sub(r"\1 ", heading)
        match = heading.endswith("]]") and _ANCHORED_HEADING.fullmatch(heading)
        if match and (self._is_mdx or not match[2] or _SLUG.fullmatch(match[3]) or match[3] in match[1].lower()):
            return match[1]
        return heading

    def _fence(self, line: str, indent: str, fence: str, info: str) -> None:
        if not info and self._open_directives and fence.startswith(self._open_directives[-1]):
            self._open_directives.pop()
            self._prose.append("")
        elif (match := _DIRECTIVE.fullmatch(info)) and not (match[2] or self._runs_chunks):
            self._directive(indent, fence, shown_kind(match[1], match[3]), match[1], match[3])
        else:
            self._flush()
            start = self._next
            self._take_until(fence)
            self._done += [line, *self._lines[start : self._next]]

    def _colon_fence(self, indent: str, fence: str, info: str) -> bool:
        if fence[0] == "/" and len(indent) >= 4:
            return False
        if match := _DIRECTIVE.fullmatch(info):
            self._directive(indent, fence, shown_kind(match[1], match[3]), match[1], match[3])
        else:
            title = _CALLOUT_TITLE.match(info)
            self._open_box(title[title.lastindex or 0] if title else None)
        return True

    def _directive(self, indent: str, fence: str, kind: Directive, name: str, argument: str) -> None:
        self.warnings += unread_warning(name, argument)
        options = self._take_options()
        if name == "glue" or is_hidden_by(option_lines(options)):  # `glue` is a figure or a value that code made
            kind = "unshown"
        if kind in ("prose", "note", "titled", "object"):
            if fence[0] in "`~":
                self._open_directives.append(fence)
            if kind == "note":
                self._prose.append(indent + argument)
            else:
                self._open_box(argument if kind == "titled" else None)
            self._prose += [""] * len(options)
            if name == "glossary" and self._next > self._glossary_end:
                self._glossary(fence)
            return
        self._prose += [""] * len(options)
        body = self._take_until(fence)
        if kind in ("code", "formula"):
            self._listing(indent, "math" if kind == "formula" else "", body)
        else:
            self.toctree += toctree_targets(body) if kind == "toctree" else ()
            self._prose += [""] * (len(body) + 2)

    def _glossary(self, fence: str) -> None:
        start = self._next
        body = self._take_until(fence)
        self._lines[start : start + len(body)] = glossary_lines(body, "{dfn}")
        self._next, self._glossary_end = start, self._next - 1

    def _open_box(self, title: str | None) -> None:
        self._prose.append(TAG_GAP + _caption(title))

    def _listing(self, indent: str, language: str, body: list[str]) -> None:
        self._flush()
        fence = MATH_FENCE if language == "math" else _CODE_FENCE
        self._done += [indent + fence + language, *body, indent + fence]

    def _tagged_code(self, indent: str, name: str) -> bool:
        for end in range(self._next, 0 if name in self._unclosed else len(self._lines)):
            if (tag := _CODE_TAG.fullmatch(self._lines[end].strip())) and tag[2] == name:
                if tag[1]:
                    self._listing(indent, "math" if name == "katex" else "", self._lines[self._next : end])
                    self._next = end + 1
                return bool(tag[1])
        self._unclosed.add(name)
        return False

    def _environment(self, indent: str, first: str, closing: str) -> bool:
        """A formula with no dollars around it gets them, and loses its line breaks, which might start a list."""
        if any("$" in line for line in self._prose[-1:]):
            return False
        body = [first, *self._lines[self._next : self._next + _LONGEST_FORMULA]]
        count = next((count for count, line in enumerate(body, 1) if closing in line), 0)
        formula, _, rest = " ".join(body[:count]).partition(closing)
        if not count or "$$" in formula or rest.lstrip().startswith("$"):
            return False
        self._prose += [f"{indent}$${formula.replace('$', '')}{closing}$${rest}", *[""] * (count - 1)]
        self._next += count - 1
        return True

    def _grid_row(self, indent: str) -> None:
        """The row below a rule of Pandoc's grid table, cell by cell."""
        start = self._next
        while self._next < len(self._lines) and self._lines[self._next].lstrip().startswith("|"):
            self._next += 1
        rows = [line.strip().strip("|").split("|") for line in self._lines[start : self._next]]
        cells = (" ".join(" ".join(column).split()) for column in zip_longest(*rows, fillvalue=""))
        self._prose += ["", indent + "<br><br>".join(cells), *[""] * len(rows)][: len(rows) + 1]

    def _display_math(self, indent: str, closing: str) -> bool:
        """Fenced, so that a line of it that starts with a minus is not taken for a list."""
        for end in range(self._next, min(self._next + _LONGEST_FORMULA, len(self._lines))):
            content = self._lines[end].strip()
            if content == closing and not (self._prose and self._prose[-1].count("$$") % 2):
                self._listing(indent, "math", self._lines[self._next : end])
                self._next = end + 1
                return True
            if not content or closing in content:
                break
        return False

    def _take_until(self, mark: str) -> list[str]:
        """The lines before the closing one, which has `mark` or a longer run of it, and is passed over."""
        closing = _closing(mark)
        start, lines = self._next, self._lines
        for end in range(start, len(lines)):
            if mark in lines[end] and closing.fullmatch(lines[end].strip()):
                break
        else:
            end = max(start, len(lines))
        self._next = end + 1
        return lines[start:end]

    def _take_options(self) -> list[str]:
        start, lines = self._next, self._lines
        if start < len(lines) and lines[start].strip() == "---":
            self._next += 1
            self._take_until("---")
        while self._next < len(lines) and OPTION.fullmatch(lines[self._next].strip()):
            self._next += 1
        return lines[start : self._next]

    def _starts_module(self, line: str) -> bool:
        starts_block = not self._prose or not self._prose[-1].strip()
        return starts_block and bool((MODULE_LINE if self._is_mdx else SURE_MODULE_LINE).match(line))

    def _skip_module(self, line: str) -> None:
        """An import or export runs to a blank line that is outside all brackets."""
        depth = 0
        while True:
            self._prose.append("")
            depth += sum(map(line.count, "{([")) - sum(map(line.count, "})]"))
            if self._next >= len(self._lines) or (depth <= 0 and not line.strip()):
                return
            line = self._lines[self._next]
            if line.startswith("#"):
                return
            self._next += 1


@lru_cache(maxsize=64)
def _closing(fence: str) -> re.Pattern[str]:
    return re.compile(rf"[> \t]*+{re.escape(fence[0])}{{{len(fence)},}}")


def _caption(title: str | None) -> str:
    return f"###### {title} {{.{CAPTION_CLASS}}}" if title else ""


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def _outdent(text: str) -> str:
    """Takes the indent off the body of each callout and component, which CommonMark would read as code."""
    lines, margin, opened = text.split("\n"), 0, False
    for number, line in enumerate(lines):
        if TAG_GAP in line:
            rest = line.replace(TAG_GAP, "")
            if line.lstrip().startswith(TAG_GAP):
                lines[number], opened = rest.lstrip(), True
                continue
            line = lines[number] = rest
        if (margin or opened) and line.strip():
            margin = _depth(line) if opened else min(margin, _depth(line))
            lines[number], opened = line[margin:], False
    return "\n".join(lines)
