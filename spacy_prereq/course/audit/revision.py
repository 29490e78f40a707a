"""A copy of a git repository's files as they were at some revision, for `--since`. The repository is only read."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from ...schema import InputError

_LINK, _SUBMODULE, _ABSENT = b"120000", b"160000", b"000000"  # git's modes


class Revision:
    """`name` is whatever git takes for a commit, in the repository that holds `source`."""

    def __init__(self, name: str, source: Path) -> None:
        self._folder = source if source.is_dir() else source.parent
        try:
            self.top = self._folder = Path(os.fsdecode(self._git("rev-parse", "--show-toplevel").rstrip(b"\r\n")))
        except InputError as error:
            raise InputError(f"{source}: --since needs pages in a git repository ({error})") from error
        try:
            self.commit = self._git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").decode().strip()
        except InputError as error:
            cure = "a shallow clone may lack it, so fetch it first"
            raise InputError(f"--since {name}: {self.top} has no such commit; {cure}") from error

    def inside(self, path: str | os.PathLike[str]) -> Path | None:
        """The path from the repository's top, or None if it lies outside."""
        real = Path(path).resolve()
        return real.relative_to(self.top.resolve()) if real.is_relative_to(self.top.resolve()) else None

    @contextmanager
    def files(self) -> Iterator[Path]:
        """A temporary folder that stands for the repository's top.

        Whatever has not changed is taken from the working folder, so that it has the same bytes whatever git's filters
        do, and the cache knows it.
        """
        fields = self._git("diff", "--raw", "-z", "--no-renames", "--no-abbrev", self.commit, "--").split(b"\0")
        changed = {name: status[1:].split() for status, name in zip(fields[::2], fields[1::2], strict=False)}
        changed = {name: status for name, status in changed.items() if _SUBMODULE not in status[:2]}
        old = [(name, mode, blob) for name, (mode, _, blob, *_) in changed.items() if mode != _ABSENT]
        with TemporaryDirectory() as folder:
            copy = _Copy(Path(folder, self.top.name or "repository"))
            links = {}
            for name in set(self._git("ls-files", "-z", "--recurse-submodules").split(b"\0")[:-1]) - changed.keys():
                if (file := self.top / os.fsdecode(name)).is_symlink():
                    links[name] = os.fsencode(file.readlink())
                elif file.is_file():
                    _share(file, copy.place(name))
            for (name, mode, _), data in zip(old, self._blobs([blob for *_, blob in old]), strict=True):
                if mode == _LINK:
                    links[name] = data
                else:
                    with suppress(FileExistsError), copy.place(name).open("xb") as written:  # never a shared file
                        written.write(data)
            for name, target in links.items():  # They come last, so that nothing is written through one.
                if not links.keys() & {os.fsencode(each) for each in PurePosixPath(os.fsdecode(name)).parents}:
                    with suppress(OSError):  # Windows may allow none.
                        copy.place(name).symlink_to(os.fsdecode(target))
            yield copy.top

    def _blobs(self, ids: Sequence[bytes]) -> Iterator[bytes]:
        answers = BytesIO(self._git("cat-file", "--batch", given=b"".join(id + b"\n" for id in ids)))
        for id in ids:
            size = answers.readline().split()[-1]
            if not size.isdigit():
                raise InputError(f"{self.top}: git lacks the object {id.decode()}; fetch the whole revision first")
            yield answers.read(int(size) + 1)[:-1]

    def _git(self, *arguments: str, given: bytes = b"") -> bytes:
        # In a hook these are set for the working folder, and would mislead git in any other.
        environment = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
        environment["GIT_OPTIONAL_LOCKS"] = "0"
        try:
            done = subprocess.run(
                ["git", "-C", self._folder, *arguments], input=given, capture_output=True, check=False, env=environment
            )
        except FileNotFoundError as error:
            raise InputError("git is not installed") from error
        if done.returncode:
            raise InputError(" ".join(done.stderr.decode(errors="replace").split()).removeprefix("fatal: "))
        return done.stdout


class _Copy:
    def __init__(self, top: Path) -> None:
        self.top = top
        (top / ".git").mkdir(parents=True)  # The search for a site's settings stops here.
        self._made = {top}

    def place(self, name: bytes) -> Path:
        """Where a file goes, with its folder made."""
        path = self.top / os.fsdecode(name)
        if ".." in path.parts[len(self.top.parts) :] or not path.is_relative_to(self.top):
            raise InputError(f"{os.fsdecode(name)}: git has this file outside its repository")
        if path.parent not in self._made:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._made.add(path.parent)
        return path


def _share(file: Path, copy: Path) -> None:
    try:
        copy.hardlink_to(file)
    except FileExistsError:  # Its name differs from another's in case alone.
        pass
    except OSError:  # It lies on another disk.
        shutil.copyfile(file, copy)
