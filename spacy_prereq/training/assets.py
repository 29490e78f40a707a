"""Fetch the training material, and verify it. spaCy's own assets cannot pin a commit, and pass on a wrong checksum."""

import csv
import hashlib
import logging
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import requests

from ..schema import InputError

Listing = dict[str, str]
GITHUB = "https://github.com"
SNAPSHOTS = "https://snapshot.debian.org"  # keeps every file that Debian has published, under its SHA-1
TIMEOUT = 120  # seconds
_ADDRESS = re.compile(rb"""https?://[^\s"'<]+""")
_BOOK_FILES = ("/collections/", "/modules/")
_MEDIA = ("png", "jpg", "jpeg", "gif", "svg", "webp", "tif", "tiff", "pdf", "mp4", "webm", "zip", "gz", "nc", "h5")
_TUTORIAL_FILES = ("/*", "!/translations/", *(f"!*.{suffix}" for suffix in _MEDIA))
logger = logging.getLogger(__name__)


def read_listing(path: Path, purpose: str | None = None) -> list[Listing]:
    """The rows of a table in `assets/`; with `purpose`, only those whose column `needed_for` names it."""
    with path.open(encoding="utf-8", newline="") as file:
        return [
            row for row in csv.DictReader(file, delimiter="\t") if not purpose or purpose in row["needed_for"].split()
        ]


def fetch(assets: Path, archives: Sequence[Path] = (), purpose: str | None = None) -> None:
    """Fetch what the listings in `assets` name. What one of the folders `archives` holds is not downloaded."""
    for folder in archives:
        if not folder.is_dir():
            raise InputError(f"{folder}: there is no such folder of archives")
    for kind, fetch_one in (("books", fetch_book), ("manuals", fetch_manual), ("tutorials", fetch_tutorial)):
        for row in read_listing(assets / f"{kind}.tsv", purpose):
            logger.info("fetching %s/%s", kind, row["name"])
            fetch_one(row, assets / kind, archives)


def content_digest(book: Path, collection: str) -> str:
    """Of the collection and its modules."""
    outline = (book / "collections" / f"{collection}.collection.xml").read_bytes()
    modules = (book / "modules" / name.decode() / "index.cnxml" for name in re.findall(rb'document="(\w+)"', outline))
    return _digest((outline, *(module.read_bytes() for module in modules)))


def lesson_files(tutorial: Listing, root: Path) -> list[Path]:
    """The lessons of the tutorial whose repository is in `root`, sorted by name."""
    folder = root / tutorial["folder"]
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return [folder / name for name in names if re.fullmatch(tutorial["lessons"], name)]


def lessons_digest(tutorial: Listing, root: Path) -> str:
    """Of the lessons' names and text."""
    files = lesson_files(tutorial, root)
    return _digest(path.relative_to(root).as_posix().encode() + b"\n" + path.read_bytes() for path in files)


def _digest(contents: Iterable[bytes]) -> str:
    """Web addresses are left out, since copies may rewrite them."""
    digest = hashlib.sha256()
    for data in contents:
        digest.update(_ADDRESS.sub(b"", data))
    return digest.hexdigest()


def fetch_book(book: Listing, folder: Path, archives: Sequence[Path] = (), host: str = GITHUB) -> None:
    _fetch_repository(book, folder, archives, host, _BOOK_FILES, lambda root: content_digest(root, book["collection"]))


def fetch_tutorial(tutorial: Listing, folder: Path, archives: Sequence[Path] = (), host: str = GITHUB) -> None:
    _fetch_repository(tutorial, folder, archives, host, _TUTORIAL_FILES, lambda root: lessons_digest(tutorial, root))


def _fetch_repository(
    row: Listing, folder: Path, archives: Sequence[Path], host: str, files: Sequence[str], digest: Callable[[Path], str]
) -> None:
    """An archive is verified by `digest`, and a clone by its commit. `files` are the patterns to check out."""

    def fill(scratch: Path) -> None:
        if path := _find(archives, f"{row['name']}.tar.xz"):
            try:
                with tarfile.open(path) as archive:
                    archive.extractall(scratch, filter="data")
                right = digest(scratch) == row["content_sha256"]
            except (tarfile.TarError, EOFError, FileNotFoundError):
                right = False
            if not right:
                raise InputError(f"{path}: this is not {row['repository']} at {row['commit']}")
            return
        _run(scratch, "git", "init", "--quiet")
        _run(scratch, "git", "remote", "add", "origin", f"{host}/{row['repository']}")
        _run(scratch, "git", "sparse-checkout", "set", "--no-cone", *files)
        _run(scratch, "git", "fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", row["commit"])
        _run(scratch, "git", "checkout", "--quiet", row["commit"])  # Git checks what it received against the hash.
        shutil.rmtree(scratch / ".git")

    _install(folder / row["name"], fill)


def fetch_manual(manual: Listing, folder: Path, archives: Sequence[Path] = (), host: str = SNAPSHOTS) -> None:
    def fill(scratch: Path) -> None:
        package = _find(archives, f"{manual['package']}_*.deb") or _download(manual, scratch.parent, host)
        if hashlib.sha256(package.read_bytes()).hexdigest() != manual["sha256"]:
            raise InputError(f"{package.name}: this is not version {manual['version']} of {manual['package']}")
        _run(scratch, "dpkg-deb", "--extract", str(package.resolve()), ".")

    _install(folder / manual["package"], fill)


def _download(manual: Listing, folder: Path, host: str) -> Path:
    """The system's own mirror is much the faster, for as long as it has that version."""
    with suppress(InputError):
        _run(folder, "apt-get", "download", f"{manual['package']}={manual['version']}")
        return next(folder.glob("*.deb"))
    response = requests.get(f"{host}/file/{manual['sha1']}", timeout=TIMEOUT)
    response.raise_for_status()
    package = folder / f"{manual['package']}.deb"
    package.write_bytes(response.content)
    return package


def _find(archives: Sequence[Path], pattern: str) -> Path | None:
    return next((path for folder in archives for path in sorted(folder.glob(pattern))), None)


def _install(target: Path, fill: Callable[[Path], None]) -> None:
    """The folder appears only once it is whole and verified."""
    if target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as parent:
        scratch = Path(parent, target.name)
        scratch.mkdir()
        fill(scratch)
        scratch.rename(target)


def _run(folder: Path, *command: str) -> None:
    if not shutil.which(command[0]):
        raise InputError(f"{folder.name}: fetching it needs the program {command[0]}")
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2]
        raise InputError(f"{folder.name}: `{' '.join(command)}` failed: {cause}")
