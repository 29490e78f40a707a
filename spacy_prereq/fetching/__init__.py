"""Saves web pages to a folder. Nothing in the analysis imports this package."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from ..files import atomic_write
from ..readers.credentials import without_secrets
from ..schema import InputError
from .client import Client, Settings, normal_url
from .ledger import Ledger, Saved
from .pages import STYLES, digest, file_path, file_type, local_file, local_page, local_stylesheet, stylesheet_name

__all__ = ["Result", "Settings", "fetch"]

MOST_PAGES = 1000
MOST_STYLESHEETS = 50  # of one page


class Result(NamedTuple):
    url: str
    status: Literal["saved", "kept", "failed", "warning"]  # kept: saved before
    detail: str  # the path below the folder, or the cause


def fetch(
    urls: Iterable[str],
    folder: str | os.PathLike[str],
    *,
    follow: bool = False,
    max_pages: int = MOST_PAGES,
    settings: Settings | None = None,
) -> Iterator[Result]:
    """Saves each address, and with `follow` up to `max_pages` pages by its next links. One failure stops no other."""
    with closing(Client(settings or Settings())) as client:
        saver = _Saver(Path(folder), client)
        for url in urls:
            for result in saver.chain(url, max_pages if follow else None):
                yield result._replace(url=without_secrets(result.url), detail=without_secrets(result.detail))


class _Saver:
    def __init__(self, folder: Path, client: Client) -> None:
        self._folder, self._client = folder, client
        self._visited: dict[str, str] = {}  # the address that first led to each path
        self._tried_styles: set[Path] = set()
        folder.mkdir(parents=True, exist_ok=True)
        self._ledger = Ledger(folder)

    def chain(self, url: str, max_pages: int | None) -> Iterator[Result]:
        public = False
        for step in range(max_pages or 1):
            try:
                url = normal_url(url)
                saved, is_new = self._ledger.get(url), False
                if saved is None or (max_pages and saved.is_redacted):
                    saved, is_new = self._save(url, public)
            except InputError as error:
                yield Result(url, "failed", str(error).removeprefix(f"{url}: "))
                return
            if saved.path in self._visited:
                if not step and self._visited[saved.path] != url:
                    yield Result(url, "warning", f"it leads to the same page as another address: {saved.path}")
                return
            self._visited[saved.path] = url
            yield Result(url, "saved" if is_new else "kept", saved.path)
            yield from self._save_styles(saved)
            if not max_pages or not saved.next:
                return
            url, public = saved.next, public or saved.public
            if _site(url) != _site(saved.final_url):
                yield Result(url, "warning", "this next link leaves the site, so it was not followed")
                return
        yield Result(url, "warning", f"stopped before this page, at the limit of {max_pages} pages")

    def _save(self, url: str, from_public: bool) -> tuple[Saved, bool]:
        download = self._client.get(url, from_public)
        extension = file_type(download)
        path = file_path(download, extension)
        page = local_page(download, url, path) if extension == "html" else local_file(download, extension)
        if earlier := self._ledger.get(download.url) or self._ledger.get(url):
            path, is_new = earlier.path, False
        else:
            path, is_new = self._free_path(path, download.url, page.data)
        try:
            if is_new:
                self._write(self._folder / path, page.data)
        except (FileExistsError, NotADirectoryError) as error:
            raise InputError(f"a file stands where the folder for {path} should be") from error
        return self._ledger.add(Saved(url, download.url, path, page.stylesheets, page.next, download.public)), is_new

    def _free_path(self, path: str, url: str, data: bytes) -> tuple[str, bool]:
        """A path that holds nothing, and True; or one that holds this very data, and False."""
        stem, _, extension = path.rpartition(".")
        while self._ledger.holds(path) or (self._folder / path).exists():
            with suppress(OSError):
                if (self._folder / path).read_bytes() == data:
                    return path, False
            path = f"{stem}-{digest(path + url)}.{extension}"
        return path, True

    def _save_styles(self, saved: Saved) -> Iterator[Result]:
        """A sheet is written after those that it imports, so one that exists is complete."""
        folder = self._folder / saved.path.partition("/")[0] / STYLES
        budget = iter(range(MOST_STYLESHEETS))

        def save(url: str, public: bool) -> Iterator[Result]:
            path = folder / stylesheet_name(url)
            if path in self._tried_styles or path.exists() or next(budget, None) is None:
                return
            self._tried_styles.add(path)
            try:
                download = self._client.get(url, public)
            except InputError as error:
                yield Result(url, "warning", f"the stylesheet was not saved: {error}")
                return
            sheet = local_stylesheet(download)
            for imported in sheet.stylesheets:
                yield from save(imported, download.public)
            self._write(path, sheet.data)

        for url in saved.stylesheets:
            yield from save(url, saved.public)

    def _write(self, path: Path, data: bytes) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            file.write(data)


def _site(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""
