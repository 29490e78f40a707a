"""Removes the JSX and the template tags that are embedded in Markdown prose."""

import re

TAG_GAP = "\0"  # stands where a callout or component opened or closed, until indents have been seen to

MODULE_LINE = re.compile(
    r"import\s++(?:[{*'\"]|\w++\s*+(?:,|from\s*+(?:['\"]|$)|$))|export\s++(?:[{*]|(?:const|default|function|let|var|class|async)\b)"
)
SURE_MODULE_LINE = re.compile(r"import (?:\w++, )?\{|import\s[^\n'\"]*?\bfrom\s++['\"]|export\s++const\s++\w++\s*+=")

_STRING = r"\"[^\"\n]*+\"|'[^'\n]*+'|`[^`]*+`"
_BRACES = r"\{[^{}]*+\}"
for _ in range(5):
    _BRACES = rf"\{{(?:[^{{}}]++|{_BRACES})*+\}}"
_ATTRIBUTES = rf"(?:\s++(?:[\w:-]++(?:\s*+=\s*+(?:\"[^\"]*+\"|'[^']*+'|{_BRACES}))?|{_BRACES}))*+\s*+"
_CODE = r"(?P<code>(?<!`)(?P<ticks>`++)(?:[^`\n]++|\n(?!\s*\n)|(?!(?P=ticks)(?!`))`++){1,200}+(?P=ticks))"
_MATH = r"(?P<math>\$\$[^$]++\$\$|\$[^\s$][^$\n]*+\$(?!\d))"
_TEX = r"\\{1,2}\((?P<tex>(?:[^\\\n]|\\++[^()\\\n])++)\\{1,2}\)"
_LIQUID_COMMENT = r"\{%-?\s*+comment\s*+-?%\}(?:[^{]++|\{(?!%-?\s*+(?:end)?comment))*+\{%-?\s*+endcomment[^{}]*+\}"
_WIKI_LINK = r"(?<![\w\]])(?P<wiki>\[\[(?P<page>[^\W\d][^\[\]|<>\n]*+)(?:\|(?P<label>[^\[\]\n]++))?\]\])(?!\()"
_TEMPLATE = r"\{%[^{}]*+\}|\{\{[<%#][^{}]*+\}\}|\{:[ .#][^{}\n]*+\}"
_MARKDOWN_INSIDE = r"(?P<tag><(?:div|section|details|aside|figure)\s[^<>]*?\bmarkdown\b[^<>]*+>)"
_JSX_COMMENT = r"\{\s*+/\*(?P<comment>(?:[^*/]++|\*(?!/)|/(?!\*))*+)\*/\s*+\}"
_COMPONENT = rf"(?P<component></?(?:[A-Z][a-z][\w.]*+{_ATTRIBUTES}/?)>)"
_MDX_TAG = (
    rf"(?P<component></?(?:(?:[A-Z][\w.]*+|div|section|details|summary|aside|figure|center|p){_ATTRIBUTES}/?)?>)"
    rf"|<(?P<element>[a-z]\w*+)(?P<attributes>{_ATTRIBUTES}/?)>|(?<!\\)(?P<expression>{_BRACES})"
)
_COMMON = f"{_CODE}|{_MATH}|{_TEX}|{_LIQUID_COMMENT}|{_TEMPLATE}|{_WIKI_LINK}|{_MARKDOWN_INSIDE}"
_PLAIN = re.compile(rf"(?=[`$\\{{<\[])(?:{_COMMON})")
_WITH_JSX = re.compile(rf"(?=[`$\\{{<\[])(?:{_COMMON}|{_JSX_COMMENT}|{_COMPONENT})")
_WITH_MDX = re.compile(rf"(?=[`$\\{{<\[])(?:{_COMMON}|{_JSX_COMMENT}|{_MDX_TAG})")
_TRIGGERS = ("\\(", "{%", "{{", "{:", "[[", "markdown")
_LOOKS_LIKE_TEX = re.compile(r"[\\^_=+]|^\s*\S{1,4}\s*$")
_STRING_EXPRESSION = re.compile(rf"\{{\s*+({_STRING})\s*+\}}")
_BRACED_ATTRIBUTE = re.compile(rf"[\w:-]*+=?{_BRACES}")


def strip_embedded(prose: str, has_jsx: bool, is_mdx: bool) -> str:
    """Keeps the prose within components, and the number of lines."""
    if has_jsx:
        return (_WITH_MDX if is_mdx else _WITH_JSX).sub(_replacement, prose)
    return _PLAIN.sub(_replacement, prose) if any(trigger in prose for trigger in _TRIGGERS) else prose


def _replacement(match: re.Match[str]) -> str:
    kind, written = match.lastgroup, match[0]
    newlines = "\n" * written.count("\n")
    if kind in ("code", "math"):
        return written
    if kind == "tex":  # or parentheses that an exporter escaped
        return f"${match['tex'].strip()}$" if _LOOKS_LIKE_TEX.search(match["tex"]) else written
    if kind == "wiki":
        return f"[{match['label'] or match['page']}](<{match['page'].partition('#')[0]}.md>)"
    if kind == "comment":
        return f"<!--{match['comment'].replace('--', '')}-->" if "spacy-prereq:" in written else newlines
    if kind == "attributes":
        plain = _BRACED_ATTRIBUTE.sub(lambda braced: "\n" * braced[0].count("\n"), match["attributes"])
        return f"<{match['element']}{plain.replace('className=', 'class=')}>"
    if kind == "expression" and (string := _STRING_EXPRESSION.fullmatch(written)):
        return string[1][1:-1]
    return newlines + TAG_GAP if kind in ("tag", "component") else newlines
