"""Rule induction by sequential covering. An example is a row of hashes, and a rule asks for some of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

LONGEST_RULE = 4
PRUNING_STEP = 0.05


@dataclass(frozen=True)
class Rules:
    columns: np.ndarray  # for each rule, the columns that it tests; a short rule repeats its last
    values: np.ndarray
    taught: np.ndarray  # what it concludes
    covered: np.ndarray  # how many training examples it matches
    right: np.ndarray  # and on how many of those it is right
    totals: np.ndarray  # the training examples that are not outcomes, and that are

    def __len__(self) -> int:
        return len(self.taught)

    def only(self, kept: np.ndarray) -> "Rules":
        parts = (self.columns, self.values, self.taught, self.covered, self.right)
        return Rules(*(part[kept] for part in parts), totals=self.totals)  # type: ignore[misc]

    @cached_property
    def errors(self) -> np.ndarray:
        return 1 - self.right / self.covered

    @cached_property
    def strengths(self) -> np.ndarray:
        """Each rule's term in the weighted χ² of CMAR: its χ² squared, over the greatest that it could have had."""
        size, total = self.totals[self.taught.astype(int)], self.totals.sum()
        greatest = chi_squared(self.covered, np.minimum(self.covered, size), size, total)
        return chi_squared(self.covered, self.right, size, total) ** 2 / greatest

    def matches(self, examples: np.ndarray) -> np.ndarray:
        matched = np.ones((len(examples), len(self)), bool)
        for columns, values in zip(self.columns.T, self.values.T, strict=True):
            matched &= examples[:, columns] == values
        return matched

    def scores(self, matched: np.ndarray) -> np.ndarray:
        """The outcome rules' share of the strength, so the stronger group wins. With no rule, the share of outcomes."""
        sides = np.column_stack([self.strengths * self.taught, self.strengths]).astype(np.float32)
        for_outcome, strength = (matched @ sides).T
        return (for_outcome + self.totals[1] / self.totals.sum()) / (strength + 1)


def chi_squared(covered: np.ndarray, right: np.ndarray, size: np.ndarray | int, total: int) -> np.ndarray:
    """Of a rule's 2 × 2 table against a class of `size` examples. Zero unless the rule favours the class."""
    covered, excess = covered.astype(float), np.maximum(right * float(total) - covered * 1.0 * size, 0)
    return total * excess**2 / np.maximum(covered * (total - covered) * size * (total - size), 1)


def induce(
    examples: np.ndarray, taught: np.ndarray, places: np.ndarray, best: int, error: float, least_cover: int
) -> tuple[Rules, np.ndarray]:
    """The rules for both classes, and the seed example of each. A rule tests at most one column of each place."""
    by_column = np.ascontiguousarray(examples.T)
    found: dict[tuple, tuple] = {}
    for conclusion in (True, False):
        members = taught == conclusion
        uncovered, member_bits = members.copy(), _bits(members)
        for seed in np.flatnonzero(members).tolist():
            if not uncovered[seed]:
                continue
            agrees = by_column == by_column[:, seed, None]
            for columns, covered, right in _generalise(agrees, member_bits, places, best, error, least_cover):
                uncovered &= ~agrees[columns].all(axis=0)
                values = examples[seed, columns].tolist()
                found.setdefault((*columns, *values, conclusion), (columns, values, conclusion, covered, right, seed))
    columns, values, conclusions, covers, rights, seeds = ([rule[n] for rule in found.values()] for n in range(6))
    rules = Rules(
        np.array(columns, np.int16).reshape(-1, LONGEST_RULE),
        np.array(values, np.uint32).reshape(-1, LONGEST_RULE),
        np.array(conclusions, bool),
        np.array(covers, np.int32),
        np.array(rights, np.int32),
        np.bincount(taught, minlength=2),
    )
    return rules, np.array(seeds, np.intp)


def _bits(flags: np.ndarray) -> np.ndarray:
    """The last axis, 64 to a word."""
    padded = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64) * 64), bool)
    padded[..., : flags.shape[-1]] = flags
    return np.packbits(padded, axis=-1).view(np.uint64)


def _generalise(
    agrees: np.ndarray, members: np.ndarray, places: np.ndarray, best: int, error: float, least_cover: int
) -> list[tuple[list[int], int, int]]:
    """The seed's best generalisations by χ², from a beam search over which of its conditions to keep."""
    conditions, total, size = _bits(agrees), agrees.shape[1], int(np.bitwise_count(members).sum())
    beam: list[tuple[int, ...]] = [()]
    covers, kept, seen = _bits(np.ones((1, total), bool)), [], set()
    for _ in range(LONGEST_RULE):
        longer = (covers[:, None] & conditions).reshape(-1, conditions.shape[1])
        covered, right = (np.bitwise_count(bits).sum(axis=1, dtype=int) for bits in (longer, longer & members))
        quality = chi_squared(covered, right, size, total) * (right >= least_cover)
        chosen, extended = [], []
        for index in np.argsort(-quality, kind="stable")[: np.count_nonzero(quality)].tolist():
            parent, column = beam[index // len(places)], index % len(places)
            # Rules that cover the same examples, as a word and its lemma often do, count as one.
            if places[column] in places[list(parent)] or (cover := longer[index].tobytes()) in seen:
                continue
            seen.add(cover)
            chosen.append(index)
            extended.append(rule := tuple(sorted((*parent, column))))
            if covered[index] - right[index] <= error * covered[index]:
                columns = [*rule, *rule[-1:] * (LONGEST_RULE - len(rule))]
                kept.append((quality[index], columns, int(covered[index]), int(right[index])))
            if len(chosen) == best:
                break
        beam, covers = extended, longer[chosen]
    return [rule[1:] for rule in sorted(kept, key=lambda rule: -rule[0])[:best]]


def tuned_error(rules: Rules, examples: np.ndarray, taught: np.ndarray, error: float) -> float:
    """The threshold falls, pruning the rules above it, until accuracy on the training examples would fall too."""
    matched = rules.matches(examples)

    def accuracy(threshold: float) -> float:
        kept = rules.errors <= threshold
        return float(((rules.only(kept).scores(matched[:, kept]) >= 0.5) == taught).mean())

    reached = accuracy(error)
    while (lower := round(error - PRUNING_STEP, 6)) >= 0 and (pruned := accuracy(lower)) >= reached:
        error, reached = lower, pruned
    return error
