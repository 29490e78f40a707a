"""Digests of all that decides a page's record, besides the page."""

import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from hashlib import sha256
from importlib import metadata
from pathlib import Path

from spacy.language import Language

from ..components.roles import RoleClassifier
from ..pipeline import Recipe, component
from ..registry import readers
from ..schema import PluginError

PACKAGE = __name__.partition(".")[0]


def digest(*parts: bytes) -> bytes:
    """16 bytes, which depend on where the parts are cut too."""
    state = sha256()
    for part in parts:
        state.update(len(part).to_bytes(8))
        state.update(part)
    return state.digest()[:16]


def code_digest(nlp: Language, kinds: Iterable[str]) -> bytes | None:
    """Of this package, the plug-ins in use and the weights. None if a plug-in has no file, as in a notebook."""
    parts = [component(nlp, RoleClassifier).classifier, nlp.tokenizer, *(each for _, each in nlp.pipeline)]
    for kind in sorted(kinds):
        with suppress(PluginError):  # Its files are skipped, with the cause.
            parts.append(readers.get(kind))
    modules = {getattr(part, "__module__", type(part).__module__).partition(".")[0] for part in parts}
    digests = [_module_digest(name) for name in modules - {"spacy"}]
    if nlp.path:
        digests.append(_folder_digest(nlp.path))
    return None if None in digests else digest(*sorted(filter(None, digests)))


def settings_digest(recipe: Recipe) -> bytes:
    """Of the recipe, and of the versions of Python and of the libraries."""
    settings = repr((replace(recipe, model=None, weights=None), sys.version_info[:2], _library_versions()))
    return digest(settings.encode(errors="backslashreplace"), recipe.weights or b"")


@cache
def _module_digest(name: str) -> bytes | None:
    file = getattr(sys.modules.get(name), "__file__", None)
    if not file or not (path := Path(file)).is_file():
        return None
    return _folder_digest(path.parent) if path.stem == "__init__" else digest(path.read_bytes())


def _folder_digest(folder: Path) -> bytes:
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.suffix != ".pyc"}
    return digest(*(digest(name.encode(), path.read_bytes()) for name, path in sorted(files.items()) if path.is_file()))


@cache
def _library_versions() -> list[str]:
    with suppress(metadata.PackageNotFoundError):
        required = [line for line in metadata.requires(PACKAGE) or () if ";" not in line]
        return [metadata.version(re.split(r"[^\w.-]", line)[0]) for line in required]
    return []
