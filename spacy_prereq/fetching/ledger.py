"""What has been saved to a folder, so that a later run can carry on without asking for anything again."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..readers.credentials import without_secrets
from .pages import digest

FILE = ".fetched.jsonl"


class Saved(NamedTuple):
    """One download. In the file, an address that holds a token stands as its digest."""

    url: str
    final_url: str
    path: str
    stylesheets: list[str]
    next: str | None
    public: bool

    @property
    def is_redacted(self) -> bool:
        """Whether the page must be asked for again to learn where it leads."""
        return self.next is not None and "#" in (self.next[:1], self.final_url[:1])


class Ledger:
    """Holds only the downloads whose files are still there."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / FILE
        self._saved: dict[str, Saved] = {}
        self._paths: set[str] = set()
        with suppress(FileNotFoundError):
            for line in self._file.read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # a line that a kill cut short
                    saved = Saved(**json.loads(line))
                    path = folder / saved.path
                    if path.resolve().is_relative_to(folder.resolve()) and path.is_file():
                        self._remember(saved)

    def get(self, url: str) -> Saved | None:
        """What was saved from this address, or from one that redirected to it."""
        return self._saved.get(url) or self._saved.get(_redacted(url))

    def holds(self, path: str) -> bool:
        """Whether the name is taken, on a file system that ignores case."""
        return path.casefold() in self._paths

    def add(self, saved: Saved) -> Saved:
        """Returns its argument."""
        line = saved._replace(
            url=_redacted(saved.url),
            final_url=_redacted(saved.final_url),
            stylesheets=[url for url in saved.stylesheets if url == without_secrets(url)],
            next=saved.next and _redacted(saved.next),
        )
        with self._file.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps(line._asdict()))
        self._remember(saved)
        return saved

    def _remember(self, saved: Saved) -> None:
        self._saved[saved.url] = self._saved[saved.final_url] = saved
        self._paths.add(saved.path.casefold())


def _redacted(url: str) -> str:
    return url if url == without_secrets(url) else f"#{digest(url)}"
