"""Rewrites what site generators add to Markdown as plain CommonMark, leaving every line where it was."""

import re
from typing import NamedTuple

from ..sphinx import OPTION, Directive, directive_kind, glossary_lines, toctree_targets, unread_warning
from .embedded import MODULE_LINE, SURE_MODULE_LINE, TAG_GAP, strip_embedded

CAPTION_CLASS = "prereq-caption"
_MARKS = frozenset("#`~:!?=/${(%[<\\>-*+0123456789ie")  # a line that starts with none of these is plain prose

_FENCE = re.compile(r"((?:>[ \t]*+)*+(?:(?:[-*+]|\d++[.)])[ \t]++)?)(`{3,}+(?=[^`]*+$)|~{3,}+)[ \t]*+(.*)")
_DIRECTIVE = re.compile(r"\{([a-zA-Z][\w:-]*+)([^{}]*+)\}[ \t]*+(.*)")
_COLON_FENCE = re.compile(r"(?::{3,}+|/{3,}+)[ \t]*+(.*)")
_CALLOUT = re.compile(r"""(?:!!!|\?\?\?\+?)[ \t]*+\w[\w -]*+(?:["'](.*)["'])?$|===[+!]?[ \t]++"(.*)"$""")
_CALLOUT_TITLE = re.compile(r"[\w-]++(?:\[(.*)\]|[ \t]++(?:\| )?([^{]++))|\{.*?title=\"([^\"]*+)\"")
_ALERT = re.compile(r"(>[> \t]*+)\[![\w-]++\][+-]?[ \t]*+(.*)")
# An abbreviation, a MyST target, a table of contents, kramdown's attributes, or a marker for some build tool.
_UNSHOWN_LINE = re.compile(
    r"\*\[[^\]]++\]:.*|"
    r"\([\w:. -]++\)=|\[\[?_?(?:TOC|toc)_?\]\]?|\{:[^{}]*+\}|:\w++:(?:`[^`]*+`)?|\+\+\+(?: .*)?"
)
_SNIPPET = re.compile(r"""-+8<-+ ["'](.+)["']|\{\{\s*#include ([^{}]++)\}\}""")  # MkDocs, mdBook
_ANCHORED_HEADING = re.compile(r"(#++ .*?\S)( *+)\[\[([^\[\]]++)\]\]")  # Hugging Face's doc-builder
_SLUG = re.compile(r"[a-z\d]++(?:-[a-z\d]*+)++")
_HIGHLIGHT = re.compile(r"\{(?:%-?|\{[<%])\s*+(end|/)?\s*+highlight\b.*\}")
_MYST = re.compile(r"^[ \t]*+(?:`{3,}+|:{3,}+)\{[a-z]|\{[a-z]++\}`", re.MULTILINE)
_MDX = re.compile(rf"^(?:{SURE_MODULE_LINE.pattern}|[ \t]*+(?:</?[A-Z][a-z]\w*+[\s/>]|\{{/\*))", re.MULTILINE)


class Rewritten(NamedTuple):
    text: str
    toctree: list[str]
    warnings: list[str]


def to_commonmark(text: str, extension: str) -> Rewritten:
    rewriter = _Rewriter(text, extension)
    return Rewritten("\n".join(_outdent(rewriter.run())), rewriter.toctree, rewriter.warnings)


class _Rewriter:
    """Fenced code passes through untouched; the stretches of prose between are gathered, and cleaned as a whole."""

    def __init__(self, text: str, extension: str) -> None:
        self.toctree: list[str] = []
        self.warnings: list[str] = []
        self._lines = text.split("\n")
        self._next = 0
        self._glossary_end = 0
        self._is_mdx = extension == "mdx"
        self._has_jsx = self._is_mdx or (
            ("<" in text or "import " in text or "{/*" in text) and bool(_MDX.search(text))
        )
        self._is_myst = "{" in text and bool(_MYST.search(text))
        self._runs_chunks = extension in ("rmd", "qmd")
        self._open_directives: list[str] = []
        self._done: list[str] = []
        self._prose: list[str] = []

    def run(self) -> list[str]:
        lines = self._lines
        while self._next < len(lines):
            line = lines[self._next]
            self._next += 1
            content = line.strip()
            if content[:1] not in _MARKS or not self._rewrite(line, content):
                self._prose.append(line)
        self._flush()
        return self._done

    def _flush(self) -> None:
        if self._prose:
            self._done += strip_embedded("\n".join(self._prose), self._has_jsx, self._is_mdx).split("\n")
            self._prose = []

    def _rewrite(self, line: str, content: str) -> bool:
        """Deals with a line that is not plain prose, and with any lines that belong to it."""
        indent = line[: len(line) - len(line.lstrip())]
        if content[0] == "#":
            self._prose.append(indent + self._without_anchor(content))
        elif match := _FENCE.fullmatch(content):
            self._fence(line, indent, match[2], match[3])
        elif match := _COLON_FENCE.fullmatch(content):
            return self._colon_fence(indent, content, match[1])
        elif match := _CALLOUT.match(content):
            self._open_box(match[1] or match[2])
        elif match := _ALERT.fullmatch(content):
            self._prose.append(indent + match[1] + _caption(match[2]))
        elif content in ("$$", "\\[", "\\\\["):
            return self._display_math(indent, content.replace("[", "]"))
        elif (match := _HIGHLIGHT.fullmatch(content)) and not match[1]:
            self._listing(indent, "", self._take_until(_HIGHLIGHT))
        elif match := _SNIPPET.fullmatch(content):
            self.warnings += unread_warning("include", match[1] or match[2])
            self._prose.append("")
        elif _UNSHOWN_LINE.fullmatch(content):
            self._prose.append("")
        elif content[0] == "%" and self._is_myst:
            self._prose.append(f"{indent}<!--{content[1:].replace('--', '')}-->")
        elif self._has_jsx and self._starts_module(line):
            self._skip_module(line)
        elif content[0] == ":" and content[1:2] not in " \t":
            self._prose.append(f"{indent}&#58;{content[1:]}")  # or the parser would see a definition list
        else:
            return False
        return True

    def _without_anchor(self, heading: str) -> str:
        """In a wiki the same brackets make a link, which stands apart and has the name of a page."""
        match = heading.endswith("]]") and _ANCHORED_HEADING.fullmatch(heading)
        if match and (self._is_mdx or not match[2] or _SLUG.fullmatch(match[3]) or match[3] in match[1].lower()):
            return match[1]
        return heading

    def _fence(self, line: str, indent: str, fence: str, info: str) -> None:
        if not info and self._open_directives and fence.startswith(self._open_directives[-1]):
            self._open_directives.pop()
            self._prose.append("")
        elif (match := _DIRECTIVE.fullmatch(info)) and not (match[2] or self._runs_chunks):
            self._directive(indent, fence, directive_kind(match[1]), match[1], match[3])
        else:
            self._flush()
            start = self._next
            self._take_until(_closing(fence))
            self._done += [line, *self._lines[start : self._next]]

    def _colon_fence(self, indent: str, content: str, info: str) -> bool:
        if content[0] == "/" and len(indent) >= 4:
            return False
        if match := _DIRECTIVE.fullmatch(info):
            fence = content[: len(content) - len(content.lstrip(":/"))]
            self._directive(indent, fence, directive_kind(match[1]), match[1], match[3])
        else:
            title = _CALLOUT_TITLE.match(info)
            self._open_box(title[title.lastindex or 0] if title else None)
        return True

    def _directive(self, indent: str, fence: str, kind: Directive, name: str, argument: str) -> None:
        self.warnings += unread_warning(name, argument)
        if kind in ("prose", "note", "titled", "object"):
            if fence[0] in "`~":
                self._open_directives.append(fence)
            if kind == "note":
                self._prose.append(indent + argument)
            else:
                self._open_box(argument if kind == "titled" else None)
            self._prose += [""] * self._take_options()
            if name == "glossary" and self._next > self._glossary_end:
                self._glossary(fence)
            return
        self._prose += [""] * self._take_options()
        body = self._take_until(_closing(fence))
        if kind in ("code", "formula"):
            self._listing(indent, "math" if kind == "formula" else "", body)
        else:
            self.toctree += toctree_targets(body) if kind == "toctree" else ()
            self._prose += [""] * (len(body) + 2)

    def _glossary(self, fence: str) -> None:
        start = self._next
        body = self._take_until(_closing(fence))
        self._lines[start : start + len(body)] = glossary_lines(body, "{dfn}")
        self._next, self._glossary_end = start, self._next - 1

    def _open_box(self, title: str | None) -> None:
        self._prose.append(TAG_GAP + _caption(title))

    def _listing(self, indent: str, language: str, body: list[str]) -> None:
        self._flush()
        fence = "~" * 12
        self._done += [indent + fence + language, *body, indent + fence]

    def _display_math(self, indent: str, closing: str) -> bool:
        """Fenced, so that a line of it that starts with a minus is not taken for a list."""
        for end in range(self._next, min(self._next + 60, len(self._lines))):
            content = self._lines[end].strip()
            if content == closing and not (self._prose and self._prose[-1].count("$$") % 2):
                self._listing(indent, "math", self._lines[self._next : end])
                self._next = end + 1
                return True
            if not content or closing in content:
                break
        return False

    def _take_until(self, closing: re.Pattern[str]) -> list[str]:
        """The lines before the closing one, which is passed over."""
        start = end = self._next
        while end < len(self._lines) and not closing.fullmatch(self._lines[end].strip()):
            end += 1
        self._next = end + 1
        return self._lines[start:end]

    def _take_options(self) -> int:
        start, lines = self._next, self._lines
        if start < len(lines) and lines[start].strip() == "---":
            self._next += 1
            self._take_until(re.compile("---"))
        while self._next < len(lines) and OPTION.fullmatch(lines[self._next].strip()):
            self._next += 1
        return self._next - start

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


def _closing(fence: str) -> re.Pattern[str]:
    return re.compile(rf"[> \t]*+{re.escape(fence[0])}{{{len(fence)},}}")


def _caption(title: str | None) -> str:
    return f"###### {title} {{.{CAPTION_CLASS}}}" if title else ""


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def _outdent(lines: list[str]) -> list[str]:
    """Takes the indent off the body of each callout and component, which CommonMark would read as code."""
    margin, opened = 0, False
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
    return lines
