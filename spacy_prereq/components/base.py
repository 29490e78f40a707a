"""What the components share: batching and serialisation."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch, raise_error

from ..schema import InputError

STATE_FILE = "state.msgpack"
Wanted = TypeVar("Wanted")


def find_component(nlp: Language, kind: type[Wanted]) -> Wanted | None:
    """The first of this class, under whatever name, even if it is disabled."""
    return next((each for _, each in nlp.components if isinstance(each, kind)), None)


class Component(ABC):
    """spaCy's component API. A subclass gives `__call__` and, if it has any, its state."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.error_handler = raise_error

    @abstractmethod
    def __call__(self, doc: Doc) -> Doc: ...

    def annotate(self, docs: Sequence[Doc]) -> None:
        """Annotate a batch in place. A Doc's result must not depend on the others in its batch."""
        for doc in docs:
            self(doc)

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 64) -> Iterator[Doc]:
        """Annotate a stream, a batch at a time. The error handler gets only the Docs that fail."""
        for batch in minibatch(docs, batch_size):
            try:
                self.annotate(batch)
            except Exception:
                batch = filter(self._survives, batch)
            yield from batch

    def _survives(self, doc: Doc) -> bool:
        try:
            self(doc)
        except Exception as error:
            self.error_handler(self.name, self, [doc], error)
            return False
        return True

    def get_error_handler(self) -> Any:
        return self.error_handler

    def set_error_handler(self, handler: Any) -> None:
        self.error_handler = handler

    def _state(self) -> dict[str, Any]:
        """What the config does not hold."""
        return {}

    def _restore(self, state: dict[str, Any]) -> None:  # noqa: B027
        pass

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({name: value for name, value in self._state().items() if name not in exclude})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        try:
            self._restore(srsly.msgpack_loads(data))
        except InputError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"the saved {self.name} component is damaged") from error
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes(exclude=exclude)
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, STATE_FILE).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, STATE_FILE).read_bytes())
