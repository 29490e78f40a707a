"""Rewrites what generators embed in Markdown prose: JSX, template tags, TeX, and Pandoc's and Obsidian's marks."""

import re
from collections import defaultdict
from functools import cache
from html import escape

from .hidden import Audience

TAG_GAP = "\0"  # stands where a callout or component opened or closed, until indents have been seen to

HIDDEN_START, HIDDEN_END = "\x02", "\x03"  # around the content of a hidden component
_REFERENCE_GAP = "\x01"  # stands where a citation was, until the space before it has been seen to
_BEFORE_STOP = re.compile(f" {_REFERENCE_GAP}(\n*+)([.,;:)])")

MODULE_LINE = re.compile(
    r"import\s++(?:[{*'\"]|\w++\s*+(?:,|from\s*+(?:['\"]|$)|$))|export\s++(?:[{*]|(?:const|default|function|let|var|class|async)\b)"
)
SURE_MODULE_LINE = re.compile(r"import (?:\w++, )?\{|import\s[^\n'\"]*?\bfrom\s++['\"]|export\s++const\s++\w++\s*+=")

_DEEPEST_BRACES = 5
_STRING = r"\"[^\"\n]*+\"|'[^'\n]*+'|`[^`]*+`"
_BRACES = r"\{[^{}]*+\}"
for _ in range(_DEEPEST_BRACES):
    _BRACES = rf"\{{(?:[^{{}}]++|{_BRACES})*+\}}"
_ATTRIBUTES = rf"(?:\s++(?:[\w:-]++(?:\s*+=\s*+(?:\"[^\"]*+\"|'[^']*+'|{_BRACES}))?|{_BRACES}))*+\s*+"
_PANDOC_ATTRIBUTES = r"""\{\s*+(?:[.#][a-zA-Z]|[\w-]++=|=[a-z])(?:[^{}]|\{[^{}]*+\})*+\}"""
_BRACKETED = r"(?:[^\[\]]++|\[[^\[\]]*+\])*+"
_KEY = r"@[\w{][^\s\[\];,]*+"

# Each starts with a plain character and ends in a group of its name, as the search is then many times quicker.
_COMMON = {
    "code": r"`(?<!``)(?P<ticks>`*+)(?:[^`\n]++|\n(?!\s*\n)|(?!`(?P=ticks)(?!`))`++){1,200}+`(?P=ticks)",
    "math": r"\$(?:\$[^$]++\$\$|[^\s$][^$\n]*+(?<!\s)\$(?!\d))",
    "price": r"\$(?<!\\\$)(?=\d[^$\n]*+\$\d)",
    "loose_math": r"\$(?<!\\\$)(?P<formula>(?:[^$`\n]++|\n(?![ \t]*+\n))++)\$(?![\d$])",
    "tex": r"\\\\?\((?P<inline>(?:[^\\\n]|\\++[^()\\\n])++)\\{1,2}\)",
    "command": r"\\(?:(?:index|label|[a-z]{0,5}cite[pt]?|[vh]space\*?)(?:\[[^\[\]]*+\])?"
    rf"{_BRACES}|@ref\([^()\s]*+\)|(?:newpage|pagebreak|clearpage|noindent|(?:front|main|back)matter)\b)",
    "destination": r"\]\((?=[^\s(){}]*+\{[{%])(?P<target>(?:[^(){}\n]++|\{\{[^{}]*+\}\}|\{%[^{}]*+\})++)(?=\))",
    "template": r"\{(?:%[^{}]*+|\{[<%#][^{}]*+\}|:(?:[ .#]|[\w-]++=)[^{}\n]*+)\}",
    "variable": r"\{\{-?\s*+[a-zA-Z_][\w.-]*+\s*+(?:\|[^{}\n]*+)?\}\}",
    "attributes": rf"\{{(?<=[\])`}}\n]\{{){_PANDOC_ATTRIBUTES[2:]}",
    "embed": r"!\[\[[^\[\]\n]++\]\]",
    "wiki": r"\[(?<![\w\]]\[)\[(?P<page>[^\W\d][^\[\]|<>\n]*+)(?:\|(?P<label>[^\[\]\n]++))?\]\](?!\()",
    "span": rf"\[(?<![!\]]\[)(?P<content>{_BRACKETED})\](?P<settings>{_PANDOC_ATTRIBUTES})",
    "citation": rf"\[(?:[^\[\]@\n]{{0,20}}?[ ;])?-?{_KEY}[^\[\]]*+\](?![(\[:])",
    "footnote": rf"\^(?<![\[\\]\^)\[(?P<note>[^\[\] ]++ {_BRACKETED})\](?![(\[])",
    "block_id": r"\^(?<=[ \n]\^)[a-zA-Z\d-]{3,}+(?=[ \t]*+(?:\n|\Z))",
    "raised": r"\^(?<=[\w)]\^)[\w+−-]{1,8}+\^",
    "lowered": r"~(?<=[\w)]~)[\w+−-]{1,8}+~(?!~)",
    "highlight": r"=(?<![\w=]=)=(?P<marked>[^\s=](?:[^=\n]++|\n(?!\n))*+)(?<!\s)==(?![\w=])",
    "doc_link": r"<doc:(?P<article>[\w/-]++)(?:#(?P<section>[^\s<>]++))?>",  # DocC
    "wrapper": r"<(?:div|section|details|aside|figure)\s[^<>]*?\bmarkdown\b[^<>]*+>",
}
_KNITTED = {"key": r"@(?<![\w\[/\\]@)\w++(?:[:-]\w++)*+"}  # of a citation or a figure, in R Markdown and Quarto
_JSX = {
    "comment": r"\{\s*+/\*(?P<remark>(?:[^*/]++|\*(?!/)|/(?!\*))*+)\*/\s*+\}",
    "component": rf"</?[A-Z][a-z][\w.]*+{_ATTRIBUTES}/?>",
    "element": rf"<(?P<name>[a-z]\w*+)(?P<props>{_ATTRIBUTES}/?)>",
}
_MDX = _JSX | {
    "component": rf"</?(?:(?:[A-Z][\w.]*+|div|section|details|summary|aside|figure|center|p){_ATTRIBUTES}/?)?>",
    "expression": rf"\{{(?<!\\\{{){_BRACES[2:]}",
}
_DIALECTS = {"plain": {}, "knitted": _KNITTED, "jsx": _JSX, "mdx": _MDX}
# Prose that has none of these has nothing of `_COMMON` to rewrite.
_SIGN = re.compile(r"\\[(@a-z]|\{[^\s]|\{ [.#]|\[\[|@|\$|\^|~|==|<doc:|markdown")
_LOOKS_LIKE_TEX = re.compile(r"[\\^_=+]|^\s*\S{1,4}\s*$")
_SURELY_TEX = re.compile(r"\\[a-zA-Z]{2}|[_^]\{|\w\^\w")
_STARTS_BLOCK = re.compile(r"\n[ \t]*+[-+*=]")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_STRING_EXPRESSION = re.compile(rf"\{{\s*+({_STRING})\s*+\}}")
_BRACED_ATTRIBUTE = re.compile(rf"[\w:-]*+=?{_BRACES}")
_TEMPLATE_TAG = re.compile(r"\{\{[^{}]*+\}\}|\{%[^{}]*+\}")
_TEMPLATE_PATH = re.compile(r"""["']([^"']++)["']|\b(?:link|relref|ref)\s++([^\s%>}"']++)""")
_CLASS = re.compile(r"[{\s]\.([\w-]++)")
_HIDING_PROP = re.compile(r"""\shidden(?=[\s/>])|display:\s*+["']?none|class(?:Name)?=["']hidden["']""")
_NOTES_PROP = re.compile(r"""class(?:Name)?=["']notes["']""")
_NOTES_COMPONENTS = ("Notes", "SpeakerNotes")  # of MDX Deck and Spectacle
_TAG_NAME = re.compile(r"<(/?)([\w.]++)")
_INLINE_CHUNK = re.compile(r"`(?:r|\{\w++\}) ")


@cache
def _pattern(dialect: str) -> re.Pattern[str]:
    forms = _COMMON | _DIALECTS[dialect]
    return re.compile("|".join(f"{form}(?P<{name}>)" for name, form in forms.items()))


class Embedded:
    """Keeps the prose within components, and the number of lines."""

    def __init__(self, extension: str, has_jsx: bool, audience: Audience) -> None:
        self._audience, self._has_jsx = audience, has_jsx
        self._boxes: defaultdict[str, list[bool]] = defaultdict(list)  # by tag, whether each open one is hidden
        self._is_knitted, self._is_notebook = extension in ("rmd", "qmd"), extension == "ipynb"
        self._dialect = (
            "knitted" if self._is_knitted else "mdx" if extension == "mdx" else "jsx" if has_jsx else "plain"
        )

    def rewrite(self, prose: str) -> str:
        if self._is_knitted or (self._has_jsx and ("<" in prose or "{" in prose)) or _SIGN.search(prose):
            prose = _pattern(self._dialect).sub(self._replacement, prose)
            if _REFERENCE_GAP in prose:
                return _BEFORE_STOP.sub(r"\2\1", prose).replace(_REFERENCE_GAP, "")
        return prose

    def _replacement(self, match: re.Match[str]) -> str:
        kind, written = match.lastgroup, match[0]
        if kind == "code":
            return "…" if self._is_knitted and _INLINE_CHUNK.match(written) else written  # its value shows
        if kind == "math" and not _STARTS_BLOCK.search(written):
            return written
        if kind == "wrapper" and (_HIDING_PROP.search(written) or _NOTES_PROP.search(written)):
            return written
        if kind in ("component", "wrapper"):
            return (self._box(written) if kind == "component" else "") + "\n" * written.count("\n") + TAG_GAP
        shown = self._shown(kind or "", match)
        return shown + "\n" * (written.count("\n") - shown.count("\n"))

    def _box(self, tag: str) -> str:
        """A tag around Markdown goes, or the parser would leave its content as it is. A hidden one must stay."""
        name = _TAG_NAME.match(tag)
        if name is None or tag.endswith("/>"):
            return ""
        if not name[1]:
            is_notes = name[2] in _NOTES_COMPONENTS or bool(_NOTES_PROP.search(tag))
            is_hidden = bool(_HIDING_PROP.search(tag)) or (is_notes and not self._audience.notes)
            self._boxes[name[2]].append(is_hidden)
            return HIDDEN_START if is_hidden else ""
        return HIDDEN_END if self._boxes[name[2]] and self._boxes[name[2]].pop() else ""

    def _shown(self, kind: str, match: re.Match[str]) -> str:
        written = match[0]
        match kind:
            case "math":  # a line of it that starts with a sign would be taken for a list
                return written if _BLANK_LINE.search(written) else written.replace("\n", " ")
            case "price":  # or the parser would take the text up to the next price for a formula
                return "\\$"
            case "loose_math":  # MathJax, unlike CommonMark, lets white space follow and precede the dollars
                if not (_LOOKS_LIKE_TEX if self._is_notebook else _SURELY_TEX).search(formula := match["formula"]):
                    return f"${self.rewrite(formula)}$"
                return f"$${formula}$$" if formula[0] == "\n" else f"${formula.strip()}$"
            case "tex":  # or parentheses that an exporter escaped
                return f"${match['inline'].strip()}$" if _LOOKS_LIKE_TEX.search(match["inline"]) else written
            case "destination":
                return f"](<{_TEMPLATE_TAG.sub(_path, match['target']).strip('<> ')}>"
            case "wiki":
                return f"[{match['label'] or match['page']}](<{match['page'].partition('#')[0]}.md>)"
            case "doc_link":
                return f"[{(match['section'] or match['article']).replace('-', ' ')}]({match['article']}.md)"
            case "span" if self._audience.sees(match["settings"]):
                classes = " ".join(_CLASS.findall(match["settings"]))
                return f'<span class="{escape(classes)}">{self.rewrite(match["content"])}</span>'
            case "footnote":
                return f" ({self.rewrite(match['note'])})"
            case "raised" | "lowered":
                tag = "sup" if kind == "raised" else "sub"
                return f"<{tag}>{written[1:-1]}</{tag}>"
            case "highlight":
                return f'<mark class="mark">{self.rewrite(match["marked"])}</mark>'
            case "comment" if "spacy-prereq:" in written:
                return f"<!--{match['remark'].replace('--', '')}-->"
            case "element":
                hidden = " hidden" * bool("{" in match["props"] and _HIDING_PROP.search(written))
                plain = _BRACED_ATTRIBUTE.sub(lambda braced: "\n" * braced[0].count("\n"), match["props"])
                return f"<{match['name']}{hidden}{plain.replace('className=', 'class=')}>"
            case "expression" if string := _STRING_EXPRESSION.fullmatch(written):
                return string[1][1:-1]
            case "command" | "citation" | "key":
                return _REFERENCE_GAP
        return ""


def _path(tag: re.Match[str]) -> str:
    """The path that a template tag in a link stands for. A variable is taken for the site's root."""
    path = _TEMPLATE_PATH.search(tag[0])
    return "" if path is None else "/" * path[0].startswith("link") + (path[1] or path[2])
