"""Pages that their authors have not published."""

import posixpath
from collections.abc import Iterable, Iterator

from .declared.site import Site, is_on
from .storage import extension

# Front matter and toctrees are looked for in these. Only Jekyll and Hugo sites put either in the others.
_WITH_FRONT_MATTER = frozenset({"md", "markdown", "mdx", "qmd", "rmd", "ipynb", "rst"})
_IN_SITES = frozenset({"html", "htm", "adoc", "asciidoc"})
_SITE_FILES = ("_config.yml", "hugo.toml", "hugo.yaml", "config.toml", "_index.md")


def with_front_matter(site: Site, paths: Iterable[str]) -> list[str]:
    """Those that may have some."""
    is_site: dict[str, bool] = {}

    def lies_in_site(folder: str) -> bool:
        if folder not in is_site:
            is_site[folder] = bool(
                site.first(folder, _SITE_FILES) or (folder and lies_in_site(posixpath.dirname(folder)))
            )
        return is_site[folder]

    kinds = ((path, extension(path)) for path in paths)
    return [
        path
        for path, kind in kinds
        if kind in _WITH_FRONT_MATTER or (kind in _IN_SITES and lies_in_site(posixpath.dirname(path)))
    ]


def find_drafts(site: Site, pages: list[str]) -> Iterator[str]:
    """Those whose front matter says so, or that of a Hugo section above them, through `cascade`."""
    sections = tuple(page[: page.rfind("/") + 1] for page in pages if is_on(site.fields(page), "cascade.draft"))
    for page in pages:
        fields = site.fields(page)
        is_draft = is_on(fields, "draft") if "draft" in fields else page.startswith(sections)
        if is_draft or any(fields.get(name, "").lower() in ("false", "no", "off") for name in ("published", "publish")):
            yield page
