"""MkDocs: the `nav` of `mkdocs.yml`, or of the plug-in that it names. With neither, the site is merely alphabetical."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import Any

from ..ignoring import Rules, is_ignored_with_folders, parse_rules
from . import awesome_nav, awesome_pages, literate_nav
from .site import MARKDOWN, Site, join, listed, mapping, relative, strings

_PLUGINS = {
    "literate-nav": literate_nav.site_order,
    "awesome-pages": awesome_pages.site_order,
    "awesome-nav": awesome_nav.site_order,
}


def order(site: Site, path: str) -> Iterable[str]:
    settings = _settings(site, path)
    docs, plugins = _docs_folder(path, settings), _plugins(settings.get("plugins"))
    entries = [entry.partition("#")[0] for entry in strings(settings.get("nav") or settings.get("pages"))]
    for name, plugin in _PLUGINS.items():
        if name in plugins:
            return plugin(site, docs, entries, plugins[name])
    return [page for entry in entries if entry for page in site.page(docs, entry, (".md", "/index.md", "/README.md"))]


def drafts(site: Site, path: str) -> Iterator[str]:
    """The pages that `draft_docs` and `exclude_docs` name, in the manner of a .gitignore."""
    settings = _settings(site, path)
    docs = _docs_folder(path, settings)
    for name in ("draft_docs", "exclude_docs"):
        rules = [Rules(parse_rules(text)) for text in [settings.get(name)] if isinstance(text, str)]
        for page in site.below(docs, MARKDOWN) if rules else ():
            if is_ignored_with_folders(rules, relative(page, docs)):
                yield page


def _settings(site: Site, path: str, heirs: tuple[str, ...] = ()) -> dict[str, Any]:
    """With those that it inherits. Mappings are merged, and a list such as `nav` is replaced whole."""
    settings = mapping(site.settings(path))
    parent = join(posixpath.dirname(path), settings.get("INHERIT") or "")
    if not site.is_file(parent) or parent in heirs:
        return settings
    inherited = _settings(site, parent, (*heirs, path))
    merged = {key: mapping(inherited.get(key)) | value for key, value in settings.items() if isinstance(value, dict)}
    return inherited | settings | merged


def _docs_folder(path: str, settings: dict[str, Any]) -> str:
    return join(posixpath.dirname(path), settings.get("docs_dir") or "docs")


def _plugins(plugins: Any) -> dict[str, dict[str, Any]]:
    """Each plug-in's options, by its name."""
    entries = ({entry: {}} if isinstance(entry, str) else mapping(entry) for entry in listed(plugins))
    return {name: mapping(options) for entry in entries for name, options in entry.items()}
