"""What the model sees of a pair of pages that may teach the same."""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Groups, numbered
from ...schema import Chain, Document
from ...teaching.appraisal import KINDS
from ...text.folding import key_of
from ..table import ConceptTable
from .vectors import candidate_pairs, centred_cosines, cosines, vectors_of

# What tells one edition's path from another's: a year, v2 or v1.4, 3e or 2nd-edition.
_EDITION = re.compile(r"(?<![a-z\d])(?:v\d+(?:\.\d+)*|\de|\d[a-z]{2}\W?ed[a-z]*)(?![a-z\d])|(?<!\d)(?:19|20)\d\d(?!\d)")
_TITLE_WORD = re.compile(r"[\w+#]+")
SHARES = {"words": 0.62, "main": 0.25, "title": 0.13, "code": 0.15}  # the weight of each cosine in a pair's likeness
UNLIKE, CLOSE = 0.1, 0.22  # the likeness of pages that have nothing in common, and of those that may well be the same
MOST_LEAD = 0.7
SHORT_PAGE, FULL_PAGE = 50, 500  # words
# Two tutorials on one subject have several close pairs of lessons, and two chapters of one book next to none.
LEAST_MATCHES, LEAST_OVERLAP = 2.0, 0.08
FEW_PAGES = 3  # added to a source's size, so that one match does not make a tiny source overlap wholly


class Candidates(NamedTuple):
    first: np.ndarray  # (n_pairs,): a page's number
    second: np.ndarray
    rivals: np.ndarray  # They are from two sources that have many lessons in common, or are editions of one page.
    columns: dict[str, np.ndarray]
    across: np.ndarray  # They are from two sources.
    parallel: np.ndarray  # They are alike, and their titles differ by one word, as Integration 1 and 2 do.


def candidates_of(table: ConceptTable, documents: Sequence[Document], chains: Sequence[Chain]) -> Candidates | None:
    """None if there is no pair to compare. Authors do not put one lesson in their order twice, but for its editions."""
    work, editions = _editions(documents)
    chain_of = {id: number for number, chain in enumerate(chains) for id in chain.ids}
    group = _numbers(zip((chain_of.get(each.id, each.id) for each in documents), editions, strict=True))
    if not group.any():
        return None
    source = _numbers(zip((each.source for each in documents), editions, strict=True))
    vectors = vectors_of(table)
    first, second = candidate_pairs(vectors, group)
    if not len(first):
        return None
    alike = {
        "words": centred_cosines(vectors.words, first, second),
        "main": cosines(vectors.main, first, second),
        "title": cosines(vectors.title, first, second),
        "code": cosines(vectors.code, first, second),
    }
    likeness = np.sum([share * alike[name] for name, share in SHARES.items()], axis=0)
    pages, size = np.stack([first, second]), len(documents)  # (2, n_pairs), as is each array that is indexed by it
    sources, sizes = source[pages], np.bincount(source)
    across = sources[0] != sources[1]
    in_source, overall = _leads(likeness, pages * size + sources[::-1]), _leads(likeness, pages)
    both = numbered(sources.min(axis=0) * size + sources.max(axis=0))[1]
    lesson = np.array([record.kinds[KINDS.index("lesson")] for record in table.records])[pages].min(axis=0)
    matches = np.bincount(both, lesson * (likeness > CLOSE) * (in_source.min(axis=0) > 0))[both]
    overlap = matches / (sizes[sources].min(axis=0) / np.where(across, 1, 2) + FEW_PAGES)
    rivals = (across & (matches >= LEAST_MATCHES) & (overlap >= LEAST_OVERLAP)) | (work[first] == work[second])
    columns = {
        "likeness": likeness,
        "main concepts": alike["main"],
        "least lead": in_source.min(axis=0),
        "most lead": in_source.max(axis=0),
        "mutual best": overall.min(axis=0) > 0,
        "overlap": np.sqrt(overlap) * ~rivals,
        "least length": np.log(np.clip([each.words for each in documents], SHORT_PAGE, FULL_PAGE))[pages].min(axis=0),
        "least lesson": lesson,
    }
    parallel, close = np.zeros(len(first), bool), np.flatnonzero((likeness > CLOSE) & ~rivals)
    parallel[close] = [_are_parallel(documents[a].title, documents[b].title) for a, b in pages[:, close].T.tolist()]
    return Candidates(first, second, rivals, columns, across, parallel)


def _are_parallel(title: str, other: str) -> bool:
    words, others = (_TITLE_WORD.findall(each.lower()) for each in (title, other))
    differing = [(a, b) for a, b in zip(words, others, strict=True) if a != b] if len(words) == len(others) > 1 else []
    return len(differing) == 1 and key_of(differing[0][0]) != key_of(differing[0][1])


def _leads(likeness: np.ndarray, rivalry: np.ndarray) -> np.ndarray:
    """For each page of each pair: the log of the ratio of its likeness to the best other with the same `rivalry`."""
    twice = np.tile(likeness, 2)
    rival = Groups(numbered(rivalry.ravel())[1]).max_of_others(twice, 0.0)
    return np.log(np.maximum(twice, UNLIKE) / np.maximum(rival, UNLIKE)).clip(-MOST_LEAD, MOST_LEAD).reshape(2, -1)


def _editions(documents: Sequence[Document]) -> tuple[np.ndarray, list[tuple[str, ...]]]:
    """For each page: a number that its other editions share, and the marks in its path that tell them apart.

    A mark that is in the title too, as in "The election of 1932", is part of the subject.
    """
    marks = [tuple(m for m in _EDITION.findall(each.id.lower()) if m not in each.title.lower()) for each in documents]
    paths = (_EDITION.sub("", each.id.lower()) if own else each.id for each, own in zip(documents, marks, strict=True))
    work = _numbers(paths)
    return work, [own if count > 1 else () for own, count in zip(marks, np.bincount(work)[work].tolist(), strict=True)]


def _numbers(labels: Iterable[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels])
