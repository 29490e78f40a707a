"""Jekyll's just-the-docs: pages hang below the title that `parent` names, whatever their folders, by `nav_order`."""

from collections import defaultdict
from collections.abc import Iterator

from ...readers.markdown.front_matter import Fields, number
from .site import Site, depth_first, is_on, join, mapping, relative


def folder_order(site: Site, folder: str, pages: list[str]) -> Iterator[str]:
    """`folder` is the site's, and `pages` are those in it."""
    config = join(folder, "_config.yml")
    fields = {page: site.fields(page) for page in pages}
    is_themed = site.is_file(config) and "just-the-docs" in site.text(config)
    if not any("nav_order" in each and (is_themed or "parent" in each) for each in fields.values()):
        return
    settings = mapping(site.settings(config)) if site.is_file(config) else {}
    collections = [f"_{name}" for name in mapping(mapping(settings.get("just_the_docs")).get("collections"))]
    groups: dict[str, dict[str, Fields]] = {name: {} for name in ("", *collections)}
    for page, each in fields.items():
        is_placed = "nav_order" in each or "parent" in each  # GitHub Pages then takes a title from the heading.
        title = site.title(page) if is_placed else each.get("title")
        if title and not is_on(each, "nav_exclude"):
            name = next((step for step in relative(page, folder).split("/") if step in groups), "")
            groups[name][page] = each | {"title": title}
    for group in groups.values():
        yield from _tree(group, settings.get("nav_sort") == "case_insensitive")


def _tree(fields: dict[str, Fields], ignores_case: bool) -> Iterator[str]:
    def place(page: str) -> tuple[int, float, str]:
        """By `nav_order`, and then by title; in each, numbers come before words."""
        name = "nav_order" if "nav_order" in fields[page] else "title"
        value, text = number(fields[page], name), fields[page][name]
        return 2 * (name == "title") + (value is None), value or 0, text.lower() if ignores_case else text

    titled = defaultdict(list)
    for page in fields:
        titled[fields[page]["title"]].append(page)

    def parent(page: str) -> str:
        """Of several with the title, the one that `grand_parent` or `ancestor` means, or else the nearest."""
        above = fields[page].get("grand_parent") or fields[page].get("ancestor")
        others = [other for other in titled.get(fields[page].get("parent", ""), ()) if other != page]
        return max(
            others,
            key=lambda other: (
                bool(above) and above in map(fields[other].get, ("parent", "grand_parent", "ancestor")),
                page.startswith(other.rpartition("/")[0]),
                other.count("/"),
            ),
            default="",  # It is at the top, or only a part of the site was given.
        )

    children = defaultdict(list)
    for page in sorted(fields, key=lambda page: (fields[page].get("parent", ""), place(page))):
        children[parent(page)].append(page)
    for page, inner in children.items():
        if page and fields[page].get("child_nav_order") in ("reversed", "desc"):
            inner.reverse()
    return depth_first(children[""], lambda page: children.get(page, ()))
