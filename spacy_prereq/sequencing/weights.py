"""The weights of the sequencer's learned steps."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from ..arrays import unpack
from ..course.concept_map.precedence import CONCEPT_MAP
from ..model import shipped
from ..teaching.model import TeachingModel

# Each is a file NAME.npz, in `spacy_prereq/model` and in a saved sequencer's folder. A new learned step adds its own.
TEACHING, ORDERING, PAIRWISE = "teaching", "ordering", "ordering-pairwise"
ALTERNATIVES = "alternatives"
NAMES = (TEACHING, ORDERING, PAIRWISE, ALTERNATIVES, CONCEPT_MAP)


class Weights:
    """By name, as `arrays.pack` gives them. The shipped ones stand in for any that were not trained or loaded."""

    def __init__(self, own: Mapping[str, bytes] | None = None) -> None:
        self._own = dict(own or {})
        for data in self._own.values():
            unpack(data)  # A damaged file is refused now, and not after all the pages have been read.

    def __getitem__(self, name: str) -> bytes:
        if (data := self._own.get(name) or shipped(name)) is None:
            raise KeyError(name)
        return data

    @cached_property
    def teaching(self) -> TeachingModel:
        return TeachingModel.from_bytes(self[TEACHING])

    def updated(self, trained: Mapping[str, bytes]) -> "Weights":
        """A copy, with `trained` in place of the weights of the same names."""
        return Weights({**self._own, **trained})

    def to_dict(self) -> dict[str, bytes]:
        """The shipped ones too, so that a saved pipeline gives the same course after an upgrade."""
        return {name: self[name] for name in sorted({*NAMES, *self._own})}

    def to_disk(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in self.to_dict().items():
            (folder / f"{name}.npz").write_bytes(data)

    @classmethod
    def from_disk(cls, folder: Path) -> "Weights":
        """A pipeline saved by version 0.1 has no such folder."""
        return cls({path.stem: path.read_bytes() for path in folder.glob("*.npz")})
