"""Writing a course to a file, in the format that the registry of outputs has for its extension."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ..registry import outputs, readers
from ..schema import InputError, PluginError
from . import Course, is_address
from .garbage import collection_paused
from .naming import material_paths
from .ownership import HEAD_BYTES, check_replaceable, write_owned
from .unsigned import GENERATED

Output = Callable[[Course, Path], Iterable[str | bytes]]
Paths = Iterable[str | os.PathLike[str]]


def check_targets(targets: Paths, inputs: Paths = (), force: bool = False) -> None:
    """Refuse, before any long work, an output that has no format or that `check_writable` refuses."""
    given = list(inputs)
    for name in map(_plain, targets):
        _output_for(Path(name))
        check_writable(name, given, force)


def check_writable(name: str, inputs: Paths = (), force: bool = False) -> None:
    """Refuse a file that cannot be written, that is an input or, without `force`, that holds someone's work.

    `inputs` are the material's files and folders, and any other file given, such as a concept list.
    """
    given = [_plain(path) for path in inputs]
    if is_address(name):
        _check_remote(name, list(filter(is_address, given)))
    else:
        check_place(target := Path(name))
        if target.is_file() and _is_input(target, [Path(path).resolve() for path in given if Path(path).exists()]):
            raise InputError(f"{target}: the output would overwrite an input; choose another name")
    if not force:
        check_replaceable(name)


def check_place(target: Path) -> None:
    """Refuse a path at which no file can be written."""
    folder = target.resolve().parent
    if not folder.is_dir():
        raise InputError(f"{target}: the folder {target.parent} does not exist")
    if target.is_dir():
        raise InputError(f"{target}: this is a folder; name a file to write")
    if not os.access(folder, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise InputError(f"{target}: there is no permission to write here")


def save(course: Course, path: str | os.PathLike[str], force: bool = False) -> str | None:
    """Write a course in the format that the extension names, by `write_owned`, whose result this returns."""
    name = _plain(path)
    check_targets([name], material_paths(course), force)
    # A file name that is not valid Unicode is escaped as JSON would, and so loads back the same.
    pieces = (
        piece.encode(errors="backslashreplace") if isinstance(piece, str) else bytes(piece)
        for piece in _pieces(course, Path(name))
    )
    with collection_paused():
        return write_owned(name, pieces, force)


def _pieces(course: Course, target: Path) -> Iterator[str | bytes]:
    """What the output yields. A plug-in's slip must not leave a file that looks whole."""
    pieces, owner = _output_for(target)(course, target), f"{target}: the output {_extension(target)!r}"
    if not isinstance(pieces, Iterable):
        raise PluginError(f"{owner} returned a {type(pieces).__name__}; it must yield str or bytes")
    for piece in [pieces] if isinstance(pieces, str | bytes) else pieces:
        if not isinstance(piece, str | bytes | bytearray | memoryview):
            raise PluginError(f"{owner} yielded a {type(piece).__name__}, not str or bytes")
        yield piece


def _plain(path: str | os.PathLike[str]) -> str:
    return os.fspath(path).removeprefix("file://")


def _check_remote(address: str, inputs: list[str]) -> None:
    from .remote import check_address, lies_in

    start = check_address(address)
    material = _extension(Path(address)) in readers and start and GENERATED.encode() not in start
    if material and any(lies_in(address, other) for other in inputs):
        raise InputError(f"{address}: the output would overwrite an input; choose another name")


def _extension(target: Path) -> str:
    """`map.concepts.dot` has two, if an output is registered under both together."""
    both = "".join(target.suffixes[-2:])[1:].lower()
    return both if both in outputs else target.suffix[1:].lower()


def _output_for(target: Path) -> Output:
    extension = _extension(target)
    if extension not in outputs:
        cause = f"no output has the extension .{extension}" if extension else "the name has no extension"
        raise InputError(f"{target}: {cause}; choose from .{', .'.join(outputs.names())}")
    output: Output = outputs.get(extension)
    return output


def _is_input(target: Path, inputs: list[Path]) -> bool:
    given = any(map(target.samefile, inputs))
    if _extension(target) not in readers:
        return given
    with target.open("rb") as file:
        start = file.read(HEAD_BYTES)
    if not start or GENERATED.encode() in start:  # Never material, even when a shell's *.html names it.
        return False
    return given or any(target.resolve().is_relative_to(path) for path in inputs)
