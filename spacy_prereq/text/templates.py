"""Feature templates, such as `word[-2] word[-1]`, hashed for many stretches of tokens at once."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..schema import InputError
from .tokens import Tokens
from .words import COLUMNS, hashed

ATTRIBUTES = (*(name for name in COLUMNS if name != "quiet"), "link", "block", "style", "stem", "tag", "dep")
_INSIDE = {"first": (0, 0), "second": (0, 1), "penultimate": (1, -1), "last": (1, 0)}
_PART = re.compile(rf"length|({'|'.join(ATTRIBUTES)})\[([-+][1-9]\d*|{'|'.join(_INSIDE)})\]")
_MIXER = np.uint32(0x9E3779B1)
ROWS_AT_ONCE = 2**14  # stretches, so that a huge page needs little more memory than its hashes
GATHERED_AT_ONCE = 2**13  # rows of weights, which then stay in the processor's cache
TABLE_WIDTH = 8  # NumPy gathers rows of 16 bytes the quickest, and three times as fast as SciPy would.


class _Plan(NamedTuple):
    attributes: list[str]
    margin: int
    slots: list[tuple[int, int, int]]  # (attribute, 0 to count from the first token or 1 from the last, offset)
    parts: list[np.ndarray]  # for each place in a template, its slot in each that is so long, longest template first
    salts: np.ndarray  # in that order too
    given_order: np.ndarray


def _slot(part: str) -> tuple[str, int, int]:
    match = _PART.fullmatch(part)
    if not match:
        raise InputError(f"unknown feature {part!r}; write `length`, or one of {', '.join(ATTRIBUTES)} with a position")
    attribute, position = match.groups()
    return (attribute, *(_INSIDE.get(position) or (int(position[0] == "+"), int(position))))


@cache
def _plan(templates: tuple[str, ...]) -> _Plan:
    longest_first = np.argsort([-len(template.split()) for template in templates], kind="stable")
    split = [templates[index].split() for index in longest_first]
    names = sorted({part for parts in split for part in parts} - {"length"})
    slots = [_slot(name) for name in names]
    attributes = sorted({slot[0] for slot in slots})
    row = {name: index for index, name in enumerate([*names, "length"])}
    return _Plan(
        attributes,
        max((abs(offset) for _, _, offset in slots), default=0),
        [(attributes.index(name), side, offset) for name, side, offset in slots],
        [np.array([row[parts[place]] for parts in split if len(parts) > place]) for place in range(len(split[0]))],
        np.array([hashed(templates[index]) for index in longest_first], np.uint32),
        np.argsort(longest_first),
    )


def hash_features(tokens: Tokens, first: np.ndarray, last: np.ndarray, templates: Sequence[str]) -> np.ndarray:
    """A 32-bit hash for each stretch (row) and template (column). `[-1]` is the token before, `[+1]` the one after."""
    if not templates:
        return np.zeros((len(first), 0), np.uint32)
    plan = _plan(tuple(templates))
    # Of shape (n_attributes, n_tokens, padded): a template sees zeros past either end of a page.
    margin, rows = plan.margin, np.arange(len(tokens)) + (tokens.page + 1) * plan.margin
    table = np.zeros((len(plan.attributes), rows[-1] + margin + 1), np.uint32)
    for padded, name in zip(table, plan.attributes, strict=True):
        padded[rows] = tokens[name]
    first, last = rows[first] - margin, rows[last] - margin
    if len(first) <= ROWS_AT_ONCE:
        return _hashes(plan, table, first, last).T
    hashes = np.empty((len(templates), len(first)), np.uint32)
    for start in range(0, len(first), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        hashes[:, rows] = _hashes(plan, table, first[rows], last[rows])
    return hashes.T


def _hashes(plan: _Plan, table: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Of shape (n_templates, n_stretches)."""
    values, sides = np.empty((len(plan.slots) + 1, len(first)), np.uint32), (first, last)
    for out, (attribute, side, offset) in zip(values, plan.slots, strict=False):
        table[attribute, plan.margin + offset :].take(sides[side], out=out, mode="clip")  # "raise" would copy
    values[-1] = last - first
    hashes = np.repeat(plan.salts[:, None], len(first), axis=1)
    for slots in plan.parts:
        users = hashes[: len(slots)]
        users ^= values.take(slots, axis=0)
        users *= _MIXER
    return hashes.take(plan.given_order, axis=0)


def buckets(hashes: np.ndarray, bits: int) -> np.ndarray:
    """Each hash as a number below 2**bits."""
    return ((hashes * _MIXER) >> np.uint32(32 - bits)).view(np.int32)


def weight_table(steps: np.ndarray, columns: Sequence[int] | None = None) -> np.ndarray:
    """Whole numbers of shape (n_buckets, n_heads), or these columns of them, padded to TABLE_WIDTH."""
    if columns is not None and list(columns) != list(range(steps.shape[1])):
        steps = steps[:, columns]
    table, row = np.zeros((len(steps), TABLE_WIDTH), np.int16), np.dtype((np.void, 2 * steps.shape[1]))
    table[:, : steps.shape[1]].view(row)[:] = np.ascontiguousarray(steps, np.int16).view(row)  # a row at a time
    return table


def summed_weights(hashes: np.ndarray, weights: np.ndarray, bits: int) -> np.ndarray:
    """`indicator_matrix(hashes, bits) @ weights`, in the type of the weights, with no matrix made."""
    total = np.zeros((len(hashes), *weights.shape[1:]), weights.dtype)
    at_once = max(GATHERED_AT_ONCE // (len(hashes) + 1), 1)
    for start in range(0, hashes.shape[1], at_once):
        for gathered in weights.take(buckets(hashes.T[start : start + at_once], bits), axis=0):
            total += gathered
    return total


def indicator_matrix(hashes: np.ndarray, bits: int, row_starts: np.ndarray | None = None) -> sparse.csr_array:
    """One of 2**bits columns set for each hash. A flat array of hashes is cut into rows at `row_starts`."""
    if row_starts is None:
        row_starts = np.arange(len(hashes) + 1) * hashes.shape[1]
    columns = buckets(hashes, bits).ravel()
    data = np.ones(len(columns), np.float32), columns, row_starts.astype(np.int32)
    return sparse.csr_array(data, shape=(len(row_starts) - 1, 2**bits))
