"""Saves web pages to a folder. Nothing in the analysis imports this package."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from ..files import atomic_write
from ..schema import InputError
from .client import Client, Settings, normal_url
from .pages import STYLES, Page, digest, file_path, file_type, local_page, local_stylesheet, stylesheet_name

__all__ = ["Result", "Settings", "fetch"]

LEDGER = ".fetched.jsonl"
MOST_PAGES = 1000
MOST_STYLESHEETS = 50  # of one page


class Result(NamedTuple):
    url: str
    status: Literal["saved", "kept", "failed", "warning"]  # kept: saved before
    detail: str  # the path below the folder, or the cause


class _Saved(NamedTuple):
    """A line of the ledger, which lets a later run carry on without asking for anything again."""

    url: str
    final_url: str
    path: str
    stylesheets: list[str]
    next: str | None
    public: bool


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
            yield from saver.chain(url, max_pages if follow else None)


class _Saver:
    def __init__(self, folder: Path, client: Client) -> None:
        self._folder, self._client = folder, client
        self._saved: dict[str, _Saved] = {}
        self._names: set[str] = set()
        self._visited: set[str] = set()
        self._tried_styles: set[Path] = set()
        folder.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            for line in (folder / LEDGER).read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # a line that a kill cut short
                    saved = _Saved(**json.loads(line))
                    if (folder / saved.path).resolve().is_relative_to(folder.resolve()) and (
                        folder / saved.path
                    ).is_file():
                        self._remember(saved)

    def _remember(self, saved: _Saved) -> None:
        self._saved[saved.url] = self._saved[saved.final_url] = saved
        self._names.add(saved.path.casefold())

    def chain(self, url: str, max_pages: int | None) -> Iterator[Result]:
        public = False
        for _ in range(max_pages or 1):
            try:
                url = normal_url(url)
                saved, is_new = (self._saved[url], False) if url in self._saved else self._save(url, public)
            except InputError as error:
                yield Result(url, "failed", str(error).removeprefix(f"{url}: "))
                return
            if saved.path in self._visited:
                return
            self._visited.add(saved.path)
            yield Result(url, "saved" if is_new else "kept", saved.path)
            yield from self._save_styles(saved)
            if not max_pages or not saved.next:
                return
            url, public = saved.next, public or saved.public
            if _site(url) != _site(saved.final_url):
                yield Result(url, "warning", "this next link leaves the site, so it was not followed")
                return
        yield Result(url, "warning", f"stopped before this page, at the limit of {max_pages} pages")

    def _save(self, url: str, from_public: bool) -> tuple[_Saved, bool]:
        download = self._client.get(url, from_public)
        if download.url in self._saved:
            return self._saved[download.url], False
        extension = file_type(download)
        path = file_path(download.url, extension)
        page = local_page(download, path) if extension == "html" else Page(download.data, [], None)
        if path.casefold() in self._names or (self._folder / path).exists():
            with suppress(OSError):
                if (self._folder / path).read_bytes() == page.data:
                    return self._record(_Saved(url, download.url, path, *page[1:], download.public)), False
            path = f"{path.removesuffix(f'.{extension}')}-{digest(download.url)}.{extension}"
        try:
            self._write(self._folder / path, page.data)
        except (FileExistsError, NotADirectoryError) as error:
            raise InputError(f"a file stands where the folder for {path} should be") from error
        return self._record(_Saved(url, download.url, path, *page[1:], download.public)), True

    def _record(self, saved: _Saved) -> _Saved:
        with (self._folder / LEDGER).open("a", encoding="utf-8") as ledger:
            ledger.write("\n" + json.dumps(saved._asdict()))
        self._remember(saved)
        return saved

    def _save_styles(self, saved: _Saved) -> Iterator[Result]:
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
