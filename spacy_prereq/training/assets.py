"""Fetch the training material, and verify it. spaCy's own assets cannot pin a commit, and pass on a wrong checksum."""

import csv
import hashlib
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

from ..schema import InputError

Listing = dict[str, str]
_ADDRESS = re.compile(rb"""https?://[^\s"'<]+""")


def read_listing(path: Path) -> list[Listing]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def content_digest(book: Path, collection: str) -> str:
    """Of the collection and its modules. Web addresses are left out, since copies of a book may rewrite them."""
    outline = (book / "collections" / f"{collection}.collection.xml").read_bytes()
    modules = (book / "modules" / name.decode() / "index.cnxml" for name in re.findall(rb'document="(\w+)"', outline))
    digest = hashlib.sha256()
    for data in (outline, *(module.read_bytes() for module in modules)):
        digest.update(_ADDRESS.sub(b"", data))
    return digest.hexdigest()


def fetch_book(book: Listing, folder: Path, archives: Path | None, host: str = "https://github.com") -> None:
    def unpack(scratch: Path) -> None:
        assert archives is not None
        with tarfile.open(archives / f"{book['name']}.tar.xz") as archive:
            archive.extractall(scratch, filter="data")
        if content_digest(scratch, book["collection"]) != book["content_sha256"]:
            raise InputError(f"{archive.name!s}: this is not {book['repository']} at {book['commit']}")

    def clone(scratch: Path) -> None:
        _run(scratch, "git", "init", "--quiet")
        _run(scratch, "git", "remote", "add", "origin", f"{host}/{book['repository']}")
        _run(scratch, "git", "sparse-checkout", "set", "collections", "modules")
        _run(scratch, "git", "fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", book["commit"])
        _run(scratch, "git", "checkout", "--quiet", book["commit"])  # Git checks what it received against the hash.
        shutil.rmtree(scratch / ".git")

    _install(folder / book["name"], clone if archives is None else unpack)


def fetch_manual(manual: Listing, folder: Path, archives: Path | None) -> None:
    def unpack(scratch: Path) -> None:
        pattern = f"{manual['package']}_*.deb"
        package = next(archives.glob(pattern), None) if archives else None
        if package is None:
            _run(scratch, "apt-get", "download", f"{manual['package']}={manual['version']}")
            package = next(scratch.glob(pattern))
        if hashlib.sha256(package.read_bytes()).hexdigest() != manual["sha256"]:
            raise InputError(f"{package.name}: this is not version {manual['version']} of {manual['package']}")
        _run(scratch, "dpkg-deb", "--extract", str(package.resolve()), ".")

    _install(folder / manual["package"], unpack)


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
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2]
        raise InputError(f"{folder.name}: `{' '.join(command)}` failed: {cause}")
