"""docsify: the links of `_sidebar.md`, which are routes from the site's root."""

import posixpath
from urllib.parse import unquote

from .site import Site, markdown_tree


def order(site: Site, path: str) -> list[str]:
    folders = [posixpath.dirname(path)]
    while folders[-1]:
        folders.append(posixpath.dirname(folders[-1]))
    # A folder may have a sidebar of its own. The root is where the site's page or its highest sidebar is.
    roots = [folder for folder in reversed(folders) if site.first(folder, ("index.html", "_sidebar.md"))]
    routes = [_route(link.attributes["href"] or "") for link in markdown_tree(site.text(path)).css("a[href]")]
    readings = [
        [page for route in routes if route for page in site.page(root, route, (".md", "/README.md"))]
        for root in (*roots, *folders)
    ]
    return max(readings, key=len)


def _route(target: str) -> str:
    route = unquote(target.removeprefix("/#").removeprefix("#") if "#/" in target[:3] else target)
    route = route.partition("#")[0].partition("?")[0]
    return f"{route}README.md" if route.endswith("/") else route
