"""Records as MessagePack, which unlike a pickle cannot run code when it is read."""

from ast import literal_eval
from functools import cache
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr

from ..records import Record


class Saved(NamedTuple):
    linked: dict[str, bytes]  # the state of each other file that the reader asked for
    records: list[Record]


@cache
def _describe(dtype: np.dtype) -> str:
    return repr(dtype_to_descr(dtype))


@cache
def _dtype(description: str) -> np.dtype:
    return descr_to_dtype(literal_eval(description))


def _from_array(array: np.ndarray) -> tuple[str, tuple[int, ...], bytes]:
    return _describe(array.dtype), array.shape, array.tobytes()


def _to_array(_: type, plain: Any) -> np.ndarray:
    description, shape, data = plain
    return np.frombuffer(data, _dtype(description)).reshape(shape)


pack = msgspec.msgpack.Encoder(enc_hook=_from_array).encode
_decode = msgspec.msgpack.Decoder(Saved, dec_hook=_to_array).decode


def unpack(data: memoryview | None) -> Saved | None:
    """The arrays are read-only."""
    return None if data is None else _decode(data)
