"""Pages that teach so nearly the same that a learner needs only one."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import section, sigmoid, unpack
from ...features.columns import stack
from ...network import Network
from ...schema import Chain, Document
from ..protocol import Likeness
from ..roles import Roles
from .features import CLOSE, Candidates, candidates_of

# There is one model for pages of rival sources, and one for any others. Their thresholds were chosen by
# cross-validation. The second is above its best F1, since a false pair within one course would cost a lesson.
MODELS = {True: "rivals", False: "others"}
LEAST_SAME = {True: 0.35, False: 0.5}
LEAST_IN_ONE_SOURCE = 0.75
# Lessons that are each other's likest, by this much, are the same even where their sources share little else.
PLAIN_LIKENESS, PLAIN_MAIN_CONCEPTS = 0.4, 0.8
LEAST_RELATED = 0.02  # the chance from which a pair helps to line two sources up


def mark_alternatives(roles: Roles, chains: Sequence[Chain], weights: bytes) -> list[Likeness]:
    """Set the `alternatives` of the documents, whose `source` is known. Returns the related pairs, the likest first."""
    documents = roles.documents
    if (candidates := candidates_of(roles.table, documents, chains)) is None:
        return []
    chance = chances(candidates, unpack(weights))
    kept = np.flatnonzero((chance >= LEAST_RELATED) | (candidates.columns["likeness"] > CLOSE))
    kept = kept[np.argsort(-chance[kept], kind="stable")]
    alike = are_same(candidates, chance, roles.table.listed)
    columns = candidates.first, candidates.second, chance, alike
    likenesses = []
    for one, other, value, same in zip(*(column[kept].tolist() for column in columns), strict=True):
        first, second = documents[one], documents[other]
        likenesses.append(Likeness(first.id, second.id, value, same))
        if same:
            first.alternatives += (second.id,)
            second.alternatives += (first.id,)
    return likenesses


def chances(candidates: Candidates, arrays: Mapping[str, np.ndarray]) -> np.ndarray:
    """For each pair, that a learner needs only one of its pages."""
    inputs, logits = stack(candidates.columns, len(candidates.first)), np.zeros(len(candidates.first))
    for rivals, name in MODELS.items():
        rows = candidates.rivals == rivals
        logits[rows] = Network.from_arrays(section(name, arrays), candidates.columns)(inputs[rows])[:, 0]
    return sigmoid(logits)


def are_same(candidates: Candidates, chance: np.ndarray, listed: bool = False) -> np.ndarray:
    """For each pair, whether its pages are alternatives. An author's parallel titles mark a sequel or a contrast."""
    columns, otherwise = candidates.columns, np.where(candidates.across, LEAST_SAME[False], LEAST_IN_ONE_SOURCE)
    is_plain = (columns["likeness"] >= PLAIN_LIKENESS) & (columns["main concepts"] >= PLAIN_MAIN_CONCEPTS)
    is_plain &= columns["mutual best"] & (columns["least lesson"] > 1 / 2)
    is_likely = chance >= np.where(candidates.rivals, LEAST_SAME[True], otherwise)
    # By a short list, any two pages teach the same few terms, so their words must agree too.
    return (is_likely & (columns["likeness"] > CLOSE) if listed else is_likely | is_plain) & ~candidates.parallel


def as_corrected(likenesses: Sequence[Likeness], documents: Sequence[Document]) -> list[Likeness]:
    """The pairs, once a user has changed the documents' `alternatives`."""
    same = {(each.id, other): None for each in documents for other in each.alternatives if each.id < other}
    kept = {pair[:2]: pair for pair in likenesses if (pair[:2] in same) == pair.same}
    return [*(Likeness(*pair, 1.0, True) for pair in same if pair not in kept), *kept.values()]
