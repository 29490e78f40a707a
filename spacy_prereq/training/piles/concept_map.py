"""Fit the concept map's two networks, and score them on families of courses that they have not seen.

The labels say what a taught concept `builds_on`. What follows from those by transitivity is needed too. Any other pair
is taken not to be, with less weight unless the labels or the authors' order have it the other way round.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ...arrays import logit, pack, prefixed, sigmoid
from ...course import Course
from ...course.concept_map.graph import ancestors, without_cycles, without_shortcuts
from ...course.concept_map.precedence import ANY_PAIR, BASE_RATE, Precedence
from ...course.concept_map.profiles import Profiles
from ...course.names import key
from ...features.columns import stack
from ...folds import ALL, dealt_folds, parts_by_fold
from ...network import BATCH_ROWS, Network, averaged, fit_network
from ...records import Record
from ...schema import Chain, ConceptEdge, Term
from ...sequencing.assembly import assemble
from ...sequencing.concept_map import EDGES, candidates_of, likeliest
from ...sequencing.roles import Roles
from ..teaching.labels import PageLabels
from .material import Material

SHORT_LIST = 0.3  # the share of a course's terms in a list of its chief ones
INDIRECT_WEIGHT, UNSURE_WEIGHT = 0.3, 0.5
REVERSED_WEIGHT = 3  # An edge that points the wrong way misleads more than a needless one.
MOST_PAIRS = 1500  # of one view's needs, for the network that takes any pair
COURSE_POWER = -0.5  # A row's weight is its view's size to this power, so that no course rules.
HIDDEN, MEMBERS, STEPS, DECAY = (16,), 3, 500, 1.0


class Needs:
    """What one course's labels say of pairs of concepts. A concept is the key of its first wording."""

    def __init__(self, pages: Sequence[PageLabels]) -> None:
        terms = [term for page in pages for term in (*page.teaches, *page.needs)]
        self._same = {key(wording): key(term[0]) for term in terms for wording in term[1:]}
        self._same |= {key(term[0]): key(term[0]) for term in terms}
        self.direct: dict[str, set[str]] = {}
        self.taught_at: dict[str, int] = {}
        for place, page in enumerate(pages):
            for name, others in page.builds_on.items():
                self.direct.setdefault(self.id(name), set()).update(map(self.id, others))
            for name in (*(term[0] for term in page.teaches), *page.explains):
                self.taught_at.setdefault(self.id(name), place)
        above = {name: ancestors(self.direct, name) for name in self.direct}
        # Where labels of different pages make a cycle, they say nothing.
        self.all = {name: {a for a in found if name not in above.get(a, ())} for name, found in above.items()}

    def id(self, name: str) -> str:
        return str(self._same.get(key(name), key(name)))

    def holds(self, first: str, second: str) -> bool:
        return first in self.all.get(second, ())

    def is_ruled_out(self, first: str, second: str) -> bool:
        return self.holds(second, first) or self.taught_at.get(first, -1) > self.taught_at.get(second, np.inf)


class View(NamedTuple):
    """One course as a user might bring it, with the candidates for its edges."""

    family: str
    listed: bool
    course: Course
    needs: Needs
    pairs: list[tuple[str, str]]  # names
    inputs: np.ndarray  # (n_pairs, n_features)
    features: tuple[str, ...]


class Rows(NamedTuple):
    inputs: np.ndarray
    labels: np.ndarray
    weights: np.ndarray


def fit_concept_map(material: Material) -> tuple[bytes, dict[str, float]]:
    """The weights, and their figures by cross-validation."""
    return fit_views(list(views_of(material)))


def views_of(material: Material) -> Iterator[View]:
    """Each course with and without a concept list, and with and without its order. One list is of its chief terms."""
    for course in material.courses:
        labels, sequencer = [lesson.labels for lesson in course.lessons], material.sequencer(course.family)
        needs, uses = Needs(labels), Counter(name for page in labels for name in _terms(page))
        chief = [name for name, _ in uses.most_common(round(SHORT_LIST * len(uses)))]
        found, long, short = (material.records(course, [Term(n) for n in sorted(names)]) for names in ((), uses, chief))
        for records, is_ordered in ((found, True), (found, False), (long, True), (short, False)):
            chains = [Chain(tuple(record.id for record in records), "the labels")] * is_ordered
            roles = sequencer.decide(sorted(records, key=_id), material.classifier, chains)
            ordered = sequencer.order(roles, lambda _, chains=chains: chains)  # type: ignore[misc]
            yield _view(course.family, assemble(roles, ordered, [], []), roles, needs)


def _id(record: Record) -> str:
    return record.id


def _terms(page: PageLabels) -> list[str]:
    named = [term[0] for term in (*page.teaches, *page.needs)]
    return [*named, *page.builds_on, *(name for names in page.builds_on.values() for name in names)]


def _view(family: str, course: Course, roles: Roles, needs: Needs) -> View:
    profiles = Profiles(course.documents, course.order)
    batches = list(candidates_of(profiles, roles))
    rows = (pair for batch in batches for pair in zip(batch.first, batch.second, strict=True))
    pairs = [(profiles.uses[first].name, profiles.uses[second].name) for first, second in rows]
    inputs = np.vstack([stack(batch.columns, len(batch.first)) for batch in batches])
    return View(family, roles.table.listed, course, needs, pairs, inputs, tuple(batches[0].columns))


def fit_views(views: Sequence[View]) -> tuple[bytes, dict[str, float]]:
    """The second network learns from edges that the first drew for courses that it had not seen."""
    fold_of = dealt_folds(family for family, _ in Counter(view.family for view in views).most_common())
    folds, random = [fold_of[view.family] for view in views], np.random.default_rng(0)
    fit = partial(parts_by_fold, folds=folds, fit=_fit, wanted=(*set(folds), ALL))
    edge_networks = fit(list(map(_edge_rows, views)))
    courses = [_with_edges(view, edge_networks[fold]) for view, fold in zip(views, folds, strict=True)]
    drawn = [_pair_rows(course, view.needs, random) for course, view in zip(courses, views, strict=True)]
    pair_networks = fit([rows for rows, *_ in drawn])
    figures: dict[str, list[float]] = {}
    for view, course, (rows, features, _), fold in zip(views, courses, drawn, folds, strict=True):
        for name, value in _figures(course, view.needs, rows, features, pair_networks[fold]).items():
            figures.setdefault(f"{'listed' if view.listed else 'found'}_{name}", []).append(value)
    arrays = prefixed(EDGES, edge_networks[ALL].to_arrays(views[0].features))
    # Far more of the drawn pairs hold than of all pairs, so the odds are brought back to those.
    rate = np.array(fmean(rate for *_, rate in drawn))
    share = np.mean([np.average(rows.labels, weights=rows.weights) for rows, *_ in drawn])
    pair_networks[ALL].layers[-1][1][:] += logit(rate) - logit(np.array(share))
    arrays |= prefixed(ANY_PAIR, pair_networks[ALL].to_arrays(drawn[0][1])) | {BASE_RATE: rate}
    return pack(arrays), {name: round(fmean(values), 3) for name, values in sorted(figures.items())}


def _edge_rows(view: View) -> Rows:
    """Only the concepts whose needs are labelled say anything, but for pairs that stand the wrong way round."""
    needs, labels, weights = view.needs, [], []
    for first, second in ((view.needs.id(a), view.needs.id(b)) for a, b in view.pairs):
        labels.append(needs.holds(first, second))
        if labels[-1]:
            weights.append(1 if first in needs.direct[second] else INDIRECT_WEIGHT)
        else:
            weights.append(REVERSED_WEIGHT if needs.holds(second, first) else UNSURE_WEIGHT * (second in needs.direct))
    kept = np.flatnonzero(weights)
    return Rows(view.inputs[kept], np.array(labels)[kept], np.array(weights)[kept])


def _with_edges(view: View, network: Network) -> Course:
    chance = sigmoid(network(view.inputs)[:, 0])
    kept = likeliest(np.unique([second for _, second in view.pairs], return_inverse=True)[1], chance)
    edges = (ConceptEdge(*view.pairs[index], float(chance[index])) for index in kept)
    return replace(view.course, concept_edges=without_shortcuts(without_cycles(edges)))


def _pair_rows(course: Course, needs: Needs, random: np.random.Generator) -> tuple[Rows, tuple[str, ...], float]:
    """Pairs that hold, the same turned round, and as many others. Also the columns' names, and the base rate."""
    labelled = {*needs.direct, *(name for names in needs.direct.values() for name in names)}
    shown = (concept.name for document in course.documents for concept in document.concepts)
    names = {id: name for name in dict.fromkeys(shown) if (id := needs.id(name)) in labelled}
    ids, needing = sorted(names), sorted(names.keys() & needs.all.keys())
    true = [(first, second) for second in needing for first in sorted(needs.all[second]) if first in names]
    rate = len(true) / (len(ids) * len(needing))
    true = [true[index] for index in random.permutation(len(true))[:MOST_PAIRS]]
    drawn = zip(*(random.choice(each, 2 * len(true)).tolist() for each in (ids, needing)), strict=True)
    others = [(a, b) for a, b in drawn if a != b and not needs.holds(a, b) and not needs.holds(b, a)]
    pairs = [*true, *(pair[::-1] for pair in true), *others]
    weights = np.array([1 if needs.holds(a, b) or needs.is_ruled_out(a, b) else UNSURE_WEIGHT for a, b in pairs])
    columns = Precedence(course).columns([(names[first], names[second]) for first, second in pairs])
    return Rows(stack(columns, len(pairs)), np.arange(len(pairs)) < len(true), weights), tuple(columns), rate


def _fit(parts: Sequence[Rows]) -> Network:
    inputs, labels = np.vstack([each.inputs for each in parts]), np.concatenate([each.labels for each in parts])
    weights = np.concatenate([each.weights * len(each.weights) ** COURSE_POWER for each in parts])

    def gradient(rows: np.ndarray, logits: np.ndarray) -> np.ndarray:
        return (sigmoid(logits) - labels[rows, None]) * (weights[rows] / weights[rows].sum())[:, None]

    def batches(random: np.random.Generator) -> Iterator[np.ndarray]:
        while True:
            yield random.integers(len(inputs), size=BATCH_ROWS)

    settings = {"hidden": HIDDEN, "steps": STEPS, "decay": DECAY}
    return averaged([fit_network(inputs, 1, gradient, batches, seed=seed, **settings) for seed in range(MEMBERS)])  # type: ignore[arg-type]


def _figures(course: Course, needs: Needs, rows: Rows, features: Sequence[str], network: Network) -> dict[str, float]:
    """The rule is that the concept on more pages comes first. An edge is judged if its target's needs are labelled."""
    from sklearn.metrics import roc_auc_score

    edges = [(needs.id(edge.source), needs.id(edge.target)) for edge in course.concept_edges]
    right, wrong_way = sum(needs.holds(*edge) for edge in edges), sum(needs.holds(b, a) for a, b in edges)
    direct = {(first, second) for second, names in needs.direct.items() for first in names}
    return {
        "auc": roc_auc_score(rows.labels, network(rows.inputs)[:, 0]),
        "rule_auc": roc_auc_score(rows.labels, -rows.inputs[:, features.index("share of pages, apart")]),
        "edges_right": right / max(sum(second in needs.direct for _, second in edges), 1),
        "edges_right_way": right / max(right + wrong_way, 1),
        "edges_found": len(direct.intersection(edges)) / len(direct),
    }
