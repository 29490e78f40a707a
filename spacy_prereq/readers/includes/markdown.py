"""The ways in which site generators let one Markdown file include another."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from ..decoding import decode
from ..resource import Resource
from ..sphinx import option_lines
from . import Inclusion, above, beside
from .splicing import Directive, Markup, ShownAs, Spliced, splice

# One is in every file that includes another. Each starts with a rare character, which makes the search quick.
SIGNS = (
    r"\{(?:[{%][<%#\s-]{0,20}(?:include|rustdoc_include|readfile)|include|literalinclude|!|r\b.{0,400}?child)"
    r"|@include|:include|!INCLUDE|8<-|\| child|\.mdx?['\"]"
)

_Paths = Callable[[str, str], Iterable[str]]  # from the including file and the name, the paths to try


def _relative(file: str, name: str) -> Iterable[str]:
    return above(file, name) if name.startswith("/") else [beside(file, name)]


def _from_root(file: str, name: str) -> Iterable[str]:
    """The root may lie above the folder that was given, as that of `docs/a.md` does when `docs` is."""
    folder, _, rest = name.lstrip("/").partition("/")
    return chain(above(file, name), [rest] if folder in ("docs", "content", "src", "@", "@site") and rest else ())


def _hugo(file: str, name: str) -> Iterable[str]:
    endings = ("",) if "." in name.rpartition("/")[2] else (".md", "/index.md")
    return (path + ending for path in _from_root(file, name) for ending in endings)


def _liquid(file: str, name: str) -> Iterable[str]:
    return chain(above(file, f"_includes/{name.lstrip('/')}"), _from_root(file, name))


_NAME = r"""(?:["'](?P<quoted>[^"'{}\n]++)["']|(?P<name>[^\s"'{}<>%]++))"""
_FORMS: dict[str, tuple[str, _Paths]] = {
    "mdBook": (r"(?<!\\)\{\{\s*+#(?:rustdoc_)?include\s++(?P<name>[^{}:]++)(?::(?P<part>[^{}]*+))?\}\}", _relative),
    "snippets": (r"""^-++8<-++\s++["'](?P<name>[^"':]++)(?::(?P<part>[^"']*+))?["']$""", _from_root),
    "Jekyll, beside": (
        rf"(?<!\{{)\{{%-?\s*+include(?:_relative|-markdown)\s++{_NAME}(?P<rest>[^{{}}]*+)\}}",
        _from_root,
    ),
    "Jekyll, Jinja, GitBook": (rf"(?<!\{{)\{{%-?\s*+include\s++{_NAME}(?P<rest>[^{{}}]*+)\}}", _liquid),
    "Hugo, Quarto": (rf"\{{\{{[<%]\s*+(?:include|readfile)\s++(?:\w++=)?{_NAME}(?P<rest>[^{{}}]*+)\}}\}}", _hugo),
    "VitePress": (r"<!--\s*+@include:\s*+(?P<name>[^\s#{>]+?)(?:[#{](?P<part>[\w,-]+?)\}?)?\s*+-->", _from_root),
    "docsify": (r"""^\[[^\[\]]*+\]\((?P<name>[^\s()]++)\s++["']:include(?P<rest>[^"']*+)["']\)$""", _from_root),
    "DocFX": (r"\[!INCLUDE\s*+\[[^\[\]]*+\]\((?P<name>[^\s()]++)\)\]", _relative),
    "markdown-include": (r"^\{!\s*+(?P<name>[^\s{}!]++)\s*+!\}$", _from_root),
}
_PATTERNS = [(name, re.compile(pattern), paths) for name, (pattern, paths) in _FORMS.items()]
_RUN_IN_CODE = ("mdBook", "snippets")  # in a fence, the others are taken for examples of the syntax
_SIGN = re.compile(SIGNS)
_FENCE = re.compile(r"(?:> ?)*+(`{3,}+|~{3,}+|:{3,}+)\s*+(.*)")
_MYST = re.compile(r"\{(literal)?include\}\s++(\S.*)")
_CHILD = re.compile(r"""(?:\{r\b.*?\bchild\s*+=|#\|\s*+child:)\s*+["']([^"']++)["']""")
_HOLDS_CODE = re.compile(r"(?!\{\w[\w:-]*+\})|\{(?:code|sourcecode|eval-rst|raw|r\b|python)")
_SNIPPET_FENCE = re.compile(r"-++8<-++")
_IMPORT = re.compile(r"""import\s++([A-Z]\w*+)\s++from\s++["']([^"']++(?:(?<=\.md)|(?<=\.mdx)))["']""")
_COMPONENT = re.compile(r"<([A-Z]\w*+)\b[^<>]*+(?<=/)>")
_PARAMETER = re.compile(r"""(?<!\w)(\w++)=(?:"([^"]*+)"|'([^']*+)')""")
_HIDING = re.compile(r"<!--(?!\s*+@include)|-->|\{/\*|\*/\}|\{%-?\s*+(?:end)?(?:raw|comment)\s*+-?%\}")
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*+\n(?:[\w#\[].*+\n(?:.*+\n)*?)?\1[ \t]*+(?:\n|\Z)")
_TITLE = re.compile(r"(?:.*+\n){0,10}?(?:# |title:)")
_PROSE_ENDINGS = ("", "md", "markdown", "mdx", "qmd", "rmd", "txt", "html", "htm", "inc", "part", "snippet", "rst")


def spliced(resource: Resource, text: str) -> Spliced:
    """`text`, which is the resource's, with the files that it includes."""
    return splice(resource, text, _MARKDOWN) if _SIGN.search(text) else Spliced(text)


def inclusions(resource: Resource) -> list[Inclusion]:
    return spliced(resource, decode(resource.data, resource.id)).inclusions


def _directives(path: str, lines: list[str]) -> Iterator[Directive]:
    fence, done, is_hidden = "", 0, False
    boxes: list[str] = []  # the fences of the open directives that hold prose
    partials: dict[str, str] = {}  # MDX's components that are files of Markdown
    for number, line in enumerate(lines):
        content = line.strip()
        if number < done or not content:
            continue
        found: list[Directive] = []
        opening = _FENCE.fullmatch(content)
        if fence and opening and opening[1].startswith(fence) and not opening[2]:
            fence = ""
        elif opening and not (fence or opening[2]) and boxes and opening[1].startswith(boxes[-1]):
            boxes.pop()
        elif opening and not fence and not is_hidden:
            found = _fenced(path, lines, number, opening[1], opening[2])
            if not found and opening[1][0] != ":" and _HOLDS_CODE.match(opening[2]) and "`" not in opening[2]:
                fence = opening[1]
            elif not found and opening[1][0] != ":" and opening[2].startswith("{"):
                boxes.append(opening[1])
        elif is_hidden:
            pass
        elif _SNIPPET_FENCE.fullmatch(content):
            found = _snippet_list(path, lines, number, bool(fence))
        elif not fence and (imported := _IMPORT.match(content)):
            partials[imported[1]] = imported[2]
        elif not fence and (used := _COMPONENT.fullmatch(content)) and (name := partials.get(used[1])):
            found = [Directive(number, 1, name, _from_root(path, name))]
        elif _SIGN.search(content):
            found = _tagged(path, content, number, bool(fence))
        for directive in found:
            done = directive.line + directive.line_count
            yield directive._replace(indent=line[: len(line) - len(line.lstrip())])
        if not fence and ("--" in content or "{%" in content):
            for mark in _HIDING.findall(_outside_code(content)):
                is_hidden = mark not in ("-->", "*/}") and "end" not in mark


def _outside_code(text: str) -> str:
    return "".join(text.split("`")[::2])


def _fenced(path: str, lines: list[str], number: int, fence: str, info: str) -> list[Directive]:
    """MyST's directives, and the chunks of R Markdown that name a child document."""
    myst = _MYST.fullmatch(info)
    child = _CHILD.match(info[:500]) or (info == "{r}" and _CHILD.match("".join(lines[number + 1 : number + 2])))
    if not (name := myst[2] if myst else child[1] if child else ""):
        return []
    end = number + 1
    while end < len(lines) and not lines[end].lstrip().startswith(fence[0] * 3):
        end += 1
    options = option_lines(lines[number + 1 : end])
    is_code = bool(myst and myst[1]) or "literal" in options or "code" in options
    count = end + 1 - number if end < len(lines) else 1
    return [Directive(number, count, name, _relative(path, name), options, shown_as="code" if is_code else "prose")]


def _snippet_list(path: str, lines: list[str], number: int, in_fence: bool) -> list[Directive]:
    """MkDocs takes one name a line between two lines of scissors."""
    end = next((at for at in range(number + 1, len(lines)) if _SNIPPET_FENCE.fullmatch(lines[at].strip())), number)
    names = [(at, name) for at in range(number + 1, end) if (name := lines[at].strip()) and name[0] != ";"]
    found = [each for at, name in names for each in _tagged(path, f'--8<-- "{name}"', at, in_fence)]
    starts = [number, *(each.line for each in found[1:]), end + 1]
    return [each._replace(line=starts[at], line_count=starts[at + 1] - starts[at]) for at, each in enumerate(found)]


def _tagged(path: str, content: str, number: int, in_fence: bool) -> list[Directive]:
    for form, pattern, paths in _PATTERNS:
        if not (match := pattern.search(content)) or (in_fence and form not in _RUN_IN_CODE):
            continue
        before, fields = content[: match.start()], match.groupdict("")
        if before.count("`") % 2 or _HIDING.search(before):
            continue
        name, rest = (fields.get("quoted") or fields["name"]).strip(), fields.get("rest", "")
        options = {f"include.{key}": double or single for key, double, single in _PARAMETER.findall(rest)}
        if "include-markdown" in match[0]:
            options = {"start-after": options.get("include.start", ""), "end-before": options.get("include.end", "")}
        if part := fields.get("part", "").strip():
            ranges = part.replace(",", ":") if form == "VitePress" else part
            options = {"section": part} if part[0].isalpha() or part[0] == "_" else {"lines": ranges}
            if form == "snippets" and part.isdecimal():  # from that line on
                options = {"lines": f"{part}:"}
        ending = name.rpartition("/")[2].partition(".")[2].rpartition(".")[2].lower()
        is_code = ending not in _PROSE_ENDINGS or "code=" in rest or "type=code" in rest
        directive = Directive(number, 1, name, paths(path, name), options, "", before, content[match.end() :])
        shown_as: ShownAs = "fenced" if in_fence else "code" if is_code else "prose"
        return [directive._replace(shown_as=shown_as, quietly=ending in ("html", "htm"))]
    return []


_MARKDOWN = Markup(
    _directives,
    lambda lines: ["", "~~~", *lines, "~~~", ""],
    lambda text: _FRONT_MATTER.sub("", text),
    _TITLE,
    (".rst",),
)
