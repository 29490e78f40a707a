"""Which names in a folder are surely no lesson, and which are documents that cannot be read."""

import mimetypes
import re
from collections.abc import Callable, Collection

from .accounting import Reason
from .storage import extension

Head = Callable[[str], bytes]  # the start of a file in the same folder, by its name

# Documents that people would miss, so each is reported with what to save it as.
_UNSUPPORTED = {
    kind: advice
    for advice, kinds in {
        "DOCX or PDF": "doc docm dot dotx odt fodt rtf pages gdoc wpd wps abw one xps oxps pub",
        "PPTX or PDF": "ppt pptm pps ppsx potx odp fodp gslides",
        "HTML or PDF": "org webarchive chm djvu ps dvi typ texi texinfo textile wiki mediawiki dita dbk docbook ptx "
        "lyx rnw pod nb mlx php asp aspx jsp shtml",
        "EPUB": "mobi azw azw3 fb2 ibooks",
        "ZIP": "rar 7z tar tgz imscc mbz h5p",
    }.items()
    for kind in kinds.split()
}
# `.dot` is more often Graphviz, `.pub` a key and `.php` a program: they are documents only if they look like one.
_AMBIGUOUS = {"dot", "pub", "php", "asp", "aspx", "jsp", "key"}
_OFFICE_FILE = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_CODE_AND_DATA = frozenset(
    "bat bib c cfg cls conf cpp cs css csv go h hs ini java jl js json jsonl jsx kt lock log lua m map mjs pl po pot "  # noqa: SIM905
    "py r rb rs scala scss sh sql sty swift toml ts tsv tsx vue xls xlsx yaml yml".split()
)
_MEDIA = ("image/", "audio/", "video/", "font/")
_SENTENCE = re.compile(rb"(?:(?<![^ \n])[A-Za-z][a-z]*+[,.;]?\s){8}")
_COMMENT = re.compile(rb"^[ \t]*+(?:[#;%!]|//|/?\*|--).*", re.MULTILINE)
SAMPLE_BYTES = 4_000
PROSE_SHARE = 0.3  # of a file's start that lies in runs of eight plain words; code and data have next to none

_TOOL_FOLDERS = frozenset(
    {"node_modules", "__pycache__", "__MACOSX", "site-packages", "$RECYCLE.BIN", "_build", "_site"}
)
# These are a generator's only beside one of its files. Jekyll sites keep lessons in `_modules`, for one.
_GENERATED_BESIDE = {
    **dict.fromkeys(("_sources", "_modules", "_downloads"), ("searchindex.js",)),
    **dict.fromkeys(("_static", "_templates"), ("searchindex.js", "conf.py", "_toc.yml")),
    **dict.fromkeys(("_layouts", "_includes"), ("_config.yml", ".eleventy.js", "eleventy.config.js")),
    **dict.fromkeys(("_book", "_freeze", "_extensions"), ("_quarto.yml", "_bookdown.yml")),
}
_LICENCE = r"(?i:MIT|APACHE|[AL]?GPL|BSD|MPL|CC0?|BY|SA|NC|ND|CODE|DOCS?|CONTENT|TEXT|DATA|LOGO|LESSER|v?\d++)"
_PROJECT_FILES = re.compile(
    rf"((LICEN[CS]E|COPYING)([-_.]{_LICENCE}){{0,8}}|NOTICE|AUTHORS|CHANGELOG|CONTRIBUTING|CODE[-_]OF[-_]CONDUCT)"
    r"(\.(md|txt|rst|adoc|asc))?|README|INSTALL|NEWS|CHANGES|TODO|CITATION(\.cff)?"
)
_TOOL_FILES = re.compile(r"~\$.*|(robots|CMakeLists|llms(-full)?)\.txt|_(navbar|coverpage)\.md")
_REQUIREMENTS = re.compile(r"([\w.]+[-_])?requirements([-_][\w.-]+)?\.txt")
_REQUIREMENT = re.compile(rb"\s*+(?:#|-\w|--\w|[\w.\[\],/:+-]*+\s*+(?:$|[<>=!~;@#]))")
_SPHINX_PAGES = re.compile(r"(genindex(-.*)?|py-modindex|search)\.html")
# A browser names a saved page's folder in the user's language.
_ASSETS = re.compile(
    r"(.+)(_(files|fichiers|archivos|arquivos|ficheiros|bestanden|pliki|soubory|file)|-(Dateien|filer)|\.(fld|files))"
)
SAVED_WITH_A_PAGE = frozenset({"html", "htm", "xhtml", "txt"})  # its frames and scripts


def folder_reason(name: str, siblings: Collection[str]) -> Reason | None:
    """Why nothing in this folder is a lesson, given the other names beside it."""
    if name.startswith("."):
        return Reason.HIDDEN
    is_generated = any(sibling in siblings for sibling in _GENERATED_BESIDE.get(name, ()))
    return Reason.TOOL if is_generated or name in _TOOL_FOLDERS else None


def holds_assets(name: str, siblings: Collection[str], head: Head) -> bool:
    """Whether a browser made this folder for a page beside it. Only an author links to the pages in one."""
    stem = assets[1] if (assets := _ASSETS.fullmatch(name)) else None
    pages = [page for page in (f"{stem}.html", f"{stem}.htm") if stem and page in siblings]
    link = rb"<a\s[^<>]*?href=[\"']?(?:\./)?%s/[^\"'<>\s]*?\.html?\b" % re.escape(name.encode(errors="replace"))
    return bool(pages) and not re.search(link, head(pages[0]), re.IGNORECASE)


def is_about_project(name: str) -> bool:
    """Whether this is a repository's licence, list of authors or the like."""
    return bool(_PROJECT_FILES.fullmatch(name))


def file_reason(name: str, siblings: Collection[str], head: Head) -> Reason | None:
    """Why this file is no lesson, given the other names beside it."""
    if name.startswith("."):
        return Reason.HIDDEN
    if is_about_project(name):
        return Reason.PROJECT
    if f".{name}.checksum" in siblings:  # as beside a cartridge, or any output that cannot hold its own
        return Reason.OUTPUT
    if _REQUIREMENTS.fullmatch(name):
        return Reason.TOOL if all(map(_REQUIREMENT.match, head(name).splitlines())) else None
    if name in ("404.html", "404.md"):  # which may be one of the pages on HTTP's statuses
        return None if any(name.replace("404", status) in siblings for status in ("200", "403", "500")) else Reason.TOOL
    if "searchindex.js" in siblings:
        is_sphinx = "genindex.html" in siblings or "objects.inv" in siblings
        if _SPHINX_PAGES.fullmatch(name) if is_sphinx else name in ("print.html", "toc.html"):  # or else mdBook
            return Reason.TOOL
    return Reason.TOOL if _TOOL_FILES.fullmatch(name) else None


def unread_document(name: str, head: Head) -> str | None:
    """What to say of a file that has no reader, if it is a document. One of an unknown type is, if it holds prose."""
    kind = "tgz" if name.lower().endswith(".tar.gz") else extension(name)
    if kind in _UNSUPPORTED and kind not in _AMBIGUOUS:
        return f".{kind} files are not read; save it as {_UNSUPPORTED[kind]}"
    if kind in _CODE_AND_DATA or mimetypes.types_map.get(f".{kind}", "").startswith(_MEDIA):
        return None
    start = head(name)[:SAMPLE_BYTES]
    if kind in _AMBIGUOUS and start.startswith(_OFFICE_FILE):
        return f".{kind} files are not read; save it as PDF"
    if (
        start
        and b"\0" not in start
        and sum(map(len, _SENTENCE.findall(_COMMENT.sub(b"", start)))) >= PROSE_SHARE * len(start)
    ):
        cause = f".{kind} files are not read" if kind else "its name has no extension"
        return f"it holds prose, but {cause}; save it as HTML, or rename it to end in .md or .txt"
    return None
