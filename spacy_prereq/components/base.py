"""What the components share: batching and serialisation."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.tokens import Doc
from spacy.util import minibatch, raise_error

from ..schema import InputError

STATE_FILE = "state.msgpack"


class Component(ABC):
    def __init__(self, name: str) -> None:
        self.name = name
        self.error_handler = raise_error

    @abstractmethod
    def __call__(self, doc: Doc) -> Doc: ...

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 64) -> Iterator[Doc]:
        """A Doc's arithmetic is its own, so that its result never depends on its batch."""
        for batch in minibatch(docs, batch_size):
            for doc in batch:
                try:
                    yield self(doc)
                except Exception as error:
                    self.error_handler(self.name, self, [doc], error)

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
        return srsly.msgpack_dumps(self._state())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        try:
            self._restore(srsly.msgpack_loads(data))
        except InputError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"the saved {self.name} component is damaged") from error
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, STATE_FILE).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, STATE_FILE).read_bytes())
