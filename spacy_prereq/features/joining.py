"""Pages that were read one by one, put end to end for the steps that can take several at once."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

import numpy as np

from ..concepts.mentions import Mentions
from ..text.tokens import MOST_JOINED, PAGE_GAP, Tokens, offsets_of, shifted
from .page import Page

JOINED_CHARACTERS = 100_000  # Past this, the arrays outgrow the processor's cache.
Item = TypeVar("Item")


def short_runs(
    items: Iterable[Item], size: Callable[[Item], int], kind: Callable[[Item], Hashable] = type
) -> Iterator[list[Item]]:
    """Consecutive items of one kind, about JOINED_CHARACTERS at a time. A longer one stands alone."""
    run: list[Item] = []
    total = 0
    for item in items:
        is_full = max(total, size(item)) >= JOINED_CHARACTERS or len(run) == MOST_JOINED
        if run and (is_full or kind(item) != kind(run[0])):
            yield run
            run, total = [], 0
        run.append(item)
        total += size(item)
    if run:
        yield run


def kind_of(page: Page) -> Hashable:
    """Pages of one kind can be joined. A term that is required on one page would be so on the others too."""
    mentions = page.mentions
    return page.templates, page.tokens.language, tuple(page.tokens.columns), mentions.listed, mentions.required


def joined(pages: Sequence[Page]) -> Page:
    """As if they had been tabulated together."""
    if len(pages) == 1:
        return pages[0]
    tokens = _joined_tokens([page.tokens for page in pages])
    mentions = _joined_mentions([page.mentions for page in pages], tokens.page_starts)
    return Page(tokens, mentions, pages[0].templates, np.hstack([page.hashes.T for page in pages]).T)


def _joined_tokens(parts: list[Tokens]) -> Tokens:
    offsets = offsets_of([part.text for part in parts])
    return Tokens(
        PAGE_GAP.join([part.text for part in parts]),
        _run_on([part.start for part in parts], offsets),
        _run_on([part.end for part in parts], offsets),
        {name: np.concatenate([part[name] for part in parts]) for name in parts[0].columns},
        _run_on([part.sentence for part in parts], np.cumsum([0, *(part.sentence[-1] + 1 for part in parts)])),
        shifted([part.runs for part in parts], offsets),
        parts[0].language,
        tuple(np.cumsum([len(part) for part in parts[:-1]]).tolist()),
    )


def _joined_mentions(parts: list[Mentions], rows: np.ndarray) -> Mentions:
    return Mentions(
        _run_on([part.first for part in parts], rows),
        _run_on([part.last for part in parts], rows),
        _run_on([part.concept for part in parts], np.cumsum([0, *(len(part.keys) for part in parts)])),
        np.concatenate([part.termhood for part in parts]),
        np.concatenate([part.keys for part in parts]),
        tuple(chain.from_iterable(part.names or () for part in parts)) if parts[0].listed else None,
        tuple(chain.from_iterable(part.abbreviations for part in parts)),
        parts[0].required,
        tuple(number for number, part in enumerate(parts) for _ in part.abbreviations),
    )


def _run_on(parts: list[np.ndarray], starts: Iterable[int]) -> np.ndarray:
    """Each part's numbers, counted from its start."""
    return np.concatenate([part + int(start) for part, start in zip(parts, starts, strict=False)])
