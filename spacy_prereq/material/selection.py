"""Which names in a folder are material."""

import re
from collections.abc import Collection, Iterable
from fnmatch import translate

# Documents that people would miss, so each is reported with what to save it as.
UNSUPPORTED = {
    **dict.fromkeys(("doc", "odt", "rtf", "pages", "gdoc", "docm"), "DOCX or PDF"),
    **dict.fromkeys(("ppt", "pps", "ppsx", "odp", "gslides"), "PPTX or PDF"),
    **dict.fromkeys(("org", "webarchive", "chm", "djvu"), "HTML or PDF"),
    **dict.fromkeys(("mobi", "azw3"), "EPUB"),
    **dict.fromkeys(("rar", "7z", "tar", "tgz"), "ZIP"),
}
_TOOL_FOLDERS = frozenset(
    {"node_modules", "__pycache__", "__MACOSX", "site-packages", "$RECYCLE.BIN"}
    | {"_build", "_site", "_static", "_sources", "_modules", "_templates", "_layouts", "_includes"}
)
_TOOL_FILES = re.compile(
    r"~\$.*|(LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGELOG|CONTRIBUTING|CODE_OF_CONDUCT)([-_].*)?\.(md|txt|rst)"
    r"|(requirements([-_]\w+)?|robots|CMakeLists|llms(-full)?)\.txt|404\.(html|md)|_(navbar|coverpage)\.md"
)
# Sphinx and mdBook build these beside their search index.
_BUILT_PAGES = re.compile(r"(genindex(-.*)?|py-modindex|search|print|toc)\.html")
# A browser names a saved page's folder in the user's language.
_ASSETS = re.compile(
    r"(.+)[-_.](files?|fld|Dateien|fichiers|archivos|arquivos|ficheiros|bestanden|filer|pliki|soubory)"
)


class Patterns:
    """Shell patterns. One matches a path, any tail of it, or a folder above it; `*` also matches slashes."""

    def __init__(self, patterns: str | Iterable[str]) -> None:
        patterns = [patterns] if isinstance(patterns, str) else patterns
        cleaned = [pattern.replace("\\", "/").removeprefix("./").strip("/") for pattern in patterns]
        self.names = {name for pattern in cleaned for name in pattern.split("/")}
        forms = {form for pattern in cleaned for form in (pattern, pattern.replace("**/", ""))}
        globs = [f"{above}{form}{below}" for form in forms for above in ("", "*/") for below in ("", "/*")]
        self._expression = re.compile("|".join(map(translate, globs))) if globs else None

    def __bool__(self) -> bool:
        return self._expression is not None

    def match(self, path: str) -> bool:
        return bool(self._expression and self._expression.match(path))


def is_clutter(name: str, is_folder: bool, siblings: Collection[str]) -> bool:
    """Whether this was plainly left by a tool, given the other names in its folder."""
    if name.startswith("."):
        return True
    if is_folder:
        page = _ASSETS.fullmatch(name)
        return name in _TOOL_FOLDERS or bool(page and (f"{page[1]}.html" in siblings or f"{page[1]}.htm" in siblings))
    return bool(_TOOL_FILES.fullmatch(name) or ("searchindex.js" in siblings and _BUILT_PAGES.fullmatch(name)))
