"""The concept map's edges: each concept is set against the others on the page that teaches it best."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..arrays import Groups, distinct, look_up, ranges, rank_within, section, stable_order, unpack
from ..course import Course
from ..course.concept_map.graph import without_cycles, without_shortcuts
from ..course.concept_map.precedence import chances
from ..course.concept_map.profiles import Columns, Profiles
from ..records import IN_HEADING
from ..schema import ConceptEdge, Evidence
from .batches import PageBatch, batches_of
from .evidence import excerpt
from .roles import Roles

EDGES = "edges"  # the network's name among the weights
MOST_BESIDE, MOST_LEADING = 6, 5  # candidates: those that share most sentences with it, and the page's chief concepts
MOST_NEEDS, LEAST_CHANCE = 3, 0.5  # An edge is likelier than not.


class Candidates(NamedTuple):
    """Pairs of rows of the profiles, on one page. The second is its concept's home, and may need the first."""

    first: np.ndarray
    second: np.ndarray
    columns: Columns
    mentions: "_Mentions"


def concept_edges(course: Course, roles: Roles, weights: bytes) -> list[ConceptEdge]:
    """For the course that was assembled from `roles`. A few edges run into each concept, and none makes a cycle."""
    if not any(document.concepts for document in course.documents):
        return []
    profiles, arrays, edges = Profiles(course.documents, course.order), section(EDGES, unpack(weights)), []
    ids = [document.id for document in course.documents]
    for candidates in candidates_of(profiles, roles):
        chance = chances(arrays, candidates.columns)
        kept = likeliest(candidates.second, chance)
        first, second = candidates.first[kept], candidates.second[kept]
        quoted = candidates.mentions.shared_sentences(first, second)
        columns = (first, second, profiles.page[first], chance[kept])
        for one, other, number, weight, evidence in zip(*(each.tolist() for each in columns), quoted, strict=True):
            needed, page = profiles.uses[one], ids[number]
            needing = profiles.uses[other].name
            edges.append(ConceptEdge(needed.name, needing, round(weight, 3), page, evidence or needed.evidence))
    return without_shortcuts(without_cycles(edges))


def likeliest(second: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """The indices of the pairs that become edges: by the concept that needs, and then from the likeliest."""
    kept = np.flatnonzero(chance >= LEAST_CHANCE)
    kept = kept[np.lexsort((-chance[kept], second[kept]))]
    return kept[np.arange(len(kept)) - second[kept].searchsorted(second[kept]) < MOST_NEEDS]


def candidates_of(profiles: Profiles, roles: Roles) -> Iterator[Candidates]:
    """A batch of pages at a time. Only a concept that is taught has needs, unless the user listed it."""
    table, rows = roles.table, profiles.rows
    concept = np.full(len(table.keys), -1)  # the profiles' number for each of the table's
    concept[list(roles.names)] = [profiles.numbers.get(name, -1) for name in roles.names.values()]
    is_home = np.zeros(len(profiles.page), bool)
    is_home[profiles.home] = True
    is_home &= ((rows["taught"] > 0) | table.listed) & (rows["count"] > 0)
    weight = (rows["need"] + rows["focus"] + rows["count"] / 20) * (rows["count"] > 0)
    is_leading, start = (rank_within(profiles.page, weight) < MOST_LEADING) & (weight > 0), 0
    for batch in batches_of(table):
        low, high = profiles.page.searchsorted([start, start := start + len(batch.records)])
        if not is_home[low:high].any():
            continue
        numbers, own = concept[table.concept[batch.rows]], slice(low, high)
        mentions = _Mentions(batch, np.where(numbers >= 0, profiles.row_of(table.page[batch.rows], numbers), -1), own)
        homes, leading = np.flatnonzero(is_home[own]), np.flatnonzero(is_leading[own])
        shared = (mentions.sentences[homes] @ mentions.sentences.T).tocoo()  # (homes, rows): the sentences with both
        beside = rank_within(shared.coords[0], shared.data + weight[own][shared.coords[1]]) <= MOST_BESIDE
        page, size = profiles.page[own], high - low
        since, until = (page[leading].searchsorted(page[homes], side) for side in ("left", "right"))
        codes = homes[shared.coords[0]] * size + shared.coords[1]
        chief = homes.repeat(until - since) * size + leading[ranges(since, until - since)]
        second, first = np.divmod(distinct(np.append(codes[beside], chief)), size)
        first, second = first[first != second], second[first != second]
        if len(first):
            by_code = codes.argsort()
            found = look_up(codes[by_code], second * size + first)
            both = np.append(shared.data[by_code], [0])[found]
            columns = mentions.columns(first, second, both)
            first, second = first + low, second + low
            columns |= profiles.columns(profiles.concept[first], profiles.concept[second])
            yield Candidates(first, second, columns, mentions)


class _Mentions:
    """Where the concepts of a batch of pages stand. `row_of` has the profiles' row for each of the batch's, or -1."""

    def __init__(self, batch: PageBatch, row_of: np.ndarray, rows: slice) -> None:
        self._batch, self._low, self._bounds = batch, rows.start, batch.sentences()
        mentions = batch.mentions()
        self._mentions = mentions = mentions.compress((row_of >= 0).take(mentions["concept"]))
        self._row = row_of[mentions["concept"]] - rows.start
        self._sentence = self._bounds[0].searchsorted(mentions["start"], side="right") - 1
        shape = rows.stop - rows.start, len(self._bounds[0])
        self.sentences = sparse.csr_array((np.ones(len(mentions), np.float32), (self._row, self._sentence)), shape)
        self.sentences.data[:] = 1

    def columns(self, first: np.ndarray, second: np.ndarray, both: np.ndarray) -> Columns:
        """For rows counted from the batch's first, and the number of sentences that hold both."""
        counts, starts = np.diff(self.sentences.indptr), self.sentences.indptr
        opening = np.append(self.sentences.indices, [0])[starts[:-1]]
        apart = opening[second] - opening[first]
        return {
            "shared sentences": np.log1p(both),
            "share of first's sentences": both / (counts[first] + 1),
            "share of second's sentences": both / (counts[second] + 1),
            "first uses, apart": np.sign(apart) * np.log1p(abs(apart)),
        }

    def shared_sentences(self, first: np.ndarray, second: np.ndarray) -> list[Evidence | None]:
        """For each pair of the profiles' rows, the sentence with both that best explains the second, if any."""
        mentions, width = self._mentions, self.sentences.shape[1]
        prose = np.flatnonzero(mentions["place"] != IN_HEADING)
        prose = prose[stable_order(self._row[prose])]
        since, until = (self._row[prose].searchsorted(second - self._low, side) for side in ("left", "right"))
        pair, own = np.arange(len(first)).repeat(until - since), prose[ranges(since, until - since)]
        held = np.sort(self._row * width + self._sentence)
        has_both = look_up(held, (first - self._low)[pair] * width + self._sentence[own]) >= 0
        pairs, labels = np.unique(pair[has_both], return_inverse=True)
        quoted: list[Evidence | None] = [None] * len(first)
        if len(pairs):
            best = own[has_both][Groups(labels).argmax(mentions["evidence"][own[has_both]])]
            text, starts, (lows, highs) = self._batch.text(), mentions["start"][best], self._bounds
            stretches = [lows[self._sentence[best]], highs[self._sentence[best]], starts, mentions["end"][best]]
            for at, line, *stretch in np.column_stack([pairs, self._batch.lines_at(starts), *stretches]).tolist():
                quoted[at] = Evidence(excerpt(text, *stretch), line)
        return quoted
