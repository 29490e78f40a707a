"""What Sphinx's roles and directives mean. reStructuredText and MyST Markdown share them."""

import ast
import html
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

from ..schema import Navigation

Directive = Literal["prose", "note", "titled", "object", "code", "formula", "toctree", "unshown"]

OPTION = re.compile(r":[\w-]++:(?:\s.*)?")
HIDDEN_CLASSES = frozenset({"hidden", "d-none"})
_OPTION_LINE = re.compile(r":?([\w-]++):\s*+(.*)")
_QUOTED = re.compile(r"""(["']).*\1""")
# The reader of reStructuredText puts a null before a character that is escaped.
_EXPLICIT_TITLE = re.compile(r"((?:\0<|[^<])*+)<((?:\0[<>]|[^<>])++)>")
_ROLE_TAGS = {
    "dfn": "dfn",
    **dict.fromkeys(("emphasis", "title-reference", "title", "t", "mailheader", "manpage", "mimetype"), "em"),
    **dict.fromkeys(("strong", "command", "program"), "strong"),
    **dict.fromkeys(("guilabel", "menuselection", "sub", "subscript", "sup", "superscript", "abbr", "index"), "span"),
}
# These refer to nothing, so `<`, `~` and `!` are only characters in them.
_PLAIN_ROLES = {
    *("code", "literal", "samp", "kbd", "file", "emphasis", "strong", "title-reference", "title", "t"),
    *("sub", "subscript", "sup", "superscript", "abbr", "guilabel"),
}
_LINK_ROLES = {"doc", "ref", "term", "any", "numref", "download", "eq"}
_UNLINKED_ROLES = {*_ROLE_TAGS, "makevar", "newsgroup", "regexp"}
_UNSHOWN_ROLES = {"cite", "citep", "citet", "footcite", "label", "eqlabel", "raw-html", "glue", "octicon", "material"}
_DIRECTIVES: dict[Directive, str] = {
    "code": "code code-block code-cell sourcecode doctest testcode testoutput ipython jupyter-execute parsed-literal "
    "productionlist console prompt activecode codelens r python julia ojs bash sql",
    "note": "attention caution danger error hint important note seealso tip warning centered epigraph impl-detail "
    "compound highlights pull-quote",
    "object": "attribute class classmethod data decorator describe envvar exception function macro member method "
    "option property staticmethod struct type var",
    "formula": "math",
    "toctree": "toctree",
    "titled": "admonition topic sidebar rubric dropdown card grid-item-card tab tab-item table list-table csv-table "
    "exercise definition theorem lemma example algorithm proposition corollary remark",
    "unshown": "autosummary bibliography contents currentmodule default-domain default-role digraph eval-rst graph "
    "graphviz highlight image include index literalinclude mermaid meta moduleauthor plot raw role sectionauthor "
    "comment revealjs-notes codeauthor sectnum tableofcontents tabularcolumns testcleanup testsetup todo uml youtube",
}
_CLASS_GIVERS = {"container", "cssclass", "div", "rst-class"}
_TAGS = re.compile(r"[\w ()]{1,200}")
_HTML_TAGS = {"html", "format_html", "builder_html"}
_OTHER_FORMAT = re.compile(r"not html|(?:(?:format_|builder_)?(?:latex|pdf|epub|man|texinfo|text)(?: or )?)++")
_AUTODOC = {f"auto{name}" for name in ("module", "class", "function", "method", "exception", "data", "attribute")}
_DIRECTIVE_KINDS = {name: kind for kind, names in _DIRECTIVES.items() for name in names.split()}


class Shown(NamedTuple):
    """What a role shows."""

    text: str
    tag: str = ""  # the HTML element that it stands in, or "math"
    target: str = ""  # that it links to


def directive_kind(name: str) -> Directive:
    """An unknown directive is taken to hold prose, under an argument that does not show."""
    return _DIRECTIVE_KINDS.get(name.lower().rpartition(":")[2], "prose")


def shown_kind(name: str, argument: str) -> Directive:
    """The same, but "unshown" for prose that is switched off or that only a setting can switch on."""
    is_hidden = name in _CLASS_GIVERS and not HIDDEN_CLASSES.isdisjoint(argument.split())
    is_off = name == "ifconfig" or (name == "only" and not _holds_for_html(argument))
    return "unshown" if is_hidden or is_off else directive_kind(name)


def is_hidden_by(options: dict[str, str]) -> bool:
    """Whether a directive's options keep it from learners. `instructoronly` is Runestone's."""
    return "instructoronly" in options or not HIDDEN_CLASSES.isdisjoint(options.get("class", "").split())


def _holds_for_html(tags: str) -> bool:
    """Whether an expression such as `html and not draft` does, in a build that sets no tags of its own."""

    def holds(node: ast.expr) -> bool:
        if isinstance(node, ast.BoolOp):
            return (all if isinstance(node.op, ast.And) else any)(map(holds, node.values))
        return not holds(node.operand) if isinstance(node, ast.UnaryOp) else ast.unparse(node) in _HTML_TAGS

    try:
        return bool(_TAGS.fullmatch(tags)) and holds(ast.parse(tags.strip(), mode="eval").body)
    except SyntaxError:
        return False


def option_lines(lines: Iterable[str]) -> dict[str, str]:
    """A directive's options, as `:name: value` or, in MyST, as YAML."""
    found = (match for line in lines if (match := _OPTION_LINE.fullmatch(line.strip())))
    return {match[1]: match[2][1:-1] if _QUOTED.fullmatch(match[2]) else match[2] for match in found}


def glossary_lines(lines: list[str], role: str) -> list[str]:
    """A glossary's entries as `term: meaning`, so that each is a sentence that defines its term. No line moves.

    An entry is one term a line, and then its meaning, which is indented or starts with a colon. `role` marks a term.
    """
    margin = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    done: list[str] = []
    terms: list[str] = []
    depth = margin  # of the meaning that is being read
    for line in lines:
        text, indent = line.lstrip(), len(line) - len(line.lstrip())
        if text and indent == margin and not text.startswith(": "):
            if not text.startswith((".. ", "% ")) and not OPTION.fullmatch(text):  # a comment
                terms.append(text.partition(" : ")[0].strip().replace("`", "").strip("*"))  # less its index key
            line = ""
        elif text and terms:
            names = ", ".join(f"{role}`{term}`" for term in terms)
            depth = indent + 2 * text.startswith(": ")
            line, terms = f"{line[:margin]}{names}: {text.removeprefix(': ')}", []
        else:
            line = line[:margin] + line[min(indent, depth) :].removeprefix(": ")
        done.append(line)
    return done


def unread_warning(name: str, argument: str) -> list[str]:
    """What to tell the user of a directive whose prose is not read."""
    if name == "include":  # in a notebook, or on the line of a list's bullet
        return [f"the file {argument!r} that it includes was not read as part of it"]
    if name == "ifconfig" or (name == "only" and not (_holds_for_html(argument) or _OTHER_FORMAT.fullmatch(argument))):
        return [f"its `{name}` blocks that depend on a setting were not read; give the built HTML to have them"]
    if name in _AUTODOC:
        return ["the docstrings that autodoc would bring in were not read; give the built HTML to have them"]
    return ["its `eval-rst` blocks were not read; give the built HTML to have them"] if name == "eval-rst" else []


def role_meaning(role: str, content: str) -> Shown:
    """An unknown role is taken to name a piece of code and link to its description, as those of domains do."""
    parts = role.lower().split(":")
    name, text, target = parts[-1], content, content
    if parts[0] in _UNSHOWN_ROLES:
        return Shown("")
    if name == "math":
        return Shown(content, "math")
    if name in ("pep", "rfc"):
        return Shown(f"{name.upper()} {content}")
    if name in _PLAIN_ROLES:
        return Shown(content, _ROLE_TAGS.get(name, "code"))
    if match := _EXPLICIT_TITLE.fullmatch(content):
        text, target = match[1].rstrip() or match[2], match[2]
    elif name in _LINK_ROLES and name != "term":
        text = "this section"  # Sphinx fills in the title of whatever is linked
    elif content.startswith("~"):
        text = content[1:].rpartition(".")[2]
    text = text.removeprefix("!") or text
    if name in _LINK_ROLES:
        return Shown(text, "", "#" * (name not in ("doc", "download")) + target)
    is_link = name not in _UNLINKED_ROLES and not content.startswith("!")
    return Shown(text, _ROLE_TAGS.get(name, "code"), f"#{target}" if is_link else "")


def role_html(role: str, content: str) -> str:
    text, tag, target = role_meaning(role, content)
    markup = html.escape(text)
    if tag:
        markup = f'<span class="math">{markup}</span>' if tag == "math" else f"<{tag}>{markup}</{tag}>"
    return f'<a href="{html.escape(target)}">{markup}</a>' if target else markup


def toctree_targets(lines: Iterable[str]) -> tuple[str, ...]:
    """Options and patterns declare no order, and are left out."""
    entries = [entry for line in lines if (entry := line.strip()) and not entry.startswith(":")]
    targets = [match[2] if (match := _EXPLICIT_TITLE.fullmatch(entry)) else entry for entry in entries]
    return tuple(target for target in targets if target != "self" and "*" not in target)


def with_toctree(navigation: Navigation, targets: list[str]) -> Navigation:
    """Sphinx reads a page's toctrees as one sequence, which follows the page itself."""
    return replace(navigation, menus=(("", *targets), *navigation.menus)) if targets else navigation
