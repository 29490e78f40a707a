"""Fit the teaching model. Each step learns from what the one before it made of courses that it had not seen."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ...classifiers.protocol import Classifier
from ...features.columns import stack
from ...features.kinds import kind_features
from ...features.prominence import prominence
from ...folds import balanced_folds, by_fold
from ...linear import fit_logistic
from ...network import BATCH_ROWS, averaged, fit_network
from ...records import Record, make_records
from ...teaching import on_page
from ...teaching.appraisal import DEFINED, EXPLAINS, KINDS, NEEDS, NO_TERM, OUTPUTS, TEACHES, Appraisal, probabilities
from ...teaching.model import KIND_BITS, NamedNetwork, TeachingModel, kind_probabilities
from ...text.templates import buckets, indicator_matrix, weight_table
from .corpora import corpora, corpus_columns
from .examples import Example, View

KIND_COST = 0.3
PASSAGES_APART = 12  # One in so many teaches that a short text with no title is a lesson.
SENTENCE_VALUE = 0.35  # of each word of a mention's sentence, beside 1 for a template
COURSE_POWER = -0.4  # A page's weight is its course's size to this power, so that no course rules.
LISTED_WEIGHT, PASSAGE_WEIGHT = 0.3, 0.4
NO_TERM_DRAWN = 0.3  # Most rows are no terms, so this share of them stands for all.
OTHER_SENTENCE = 0.4  # the target for a defined term, where we would quote another sentence than the label does
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    page_steps: int = 4000
    corpus_steps: int = 3000
    seed: int = 0


class Dataset(NamedTuple):
    """Rows for a network."""

    inputs: np.ndarray  # (n_rows, n_features)
    classes: np.ndarray
    defined: np.ndarray
    weights: np.ndarray
    folds: np.ndarray


def folds_of(views: Sequence[View]) -> dict[str, int]:
    """By family, with about as many pages in each fold."""
    sizes = Counter[str]()
    for view in views:
        sizes[view.course.family] += len(view.examples) * view.as_published
    return balanced_folds(sizes)


def fit_models(
    views: Sequence[View], classifier: Classifier, fold_of: Mapping[str, int], settings: Settings
) -> dict[int, TeachingModel]:
    """The model, under ALL, and for each fold one that has not seen it."""
    random = np.random.default_rng(settings.seed)
    published = [(each, fold_of[view.course.family]) for view in views if view.as_published for each in view.examples]
    logger.info("fitting the kinds and the mention models")
    passages = [(each, fold_of[view.course.family]) for view in views if view.passages for each in view.examples]
    kinds = _fit_kinds(published + passages[::PASSAGES_APART])
    heads = _fit_heads([each for each in published if len(each[0].page)], random)
    logger.info("fitting the page network")
    appraised: list[list[tuple[Example, np.ndarray, np.ndarray]]] = []  # with its kinds, and the network's inputs
    datasets: list[Dataset] = []
    features: tuple[str, ...] = ()
    for view in views:
        fold = fold_of[view.course.family]
        appraised.append([])
        for each in view.examples:
            chances = kind_probabilities(kinds[fold], kind_features([each.source], each.page.tokens, each.outline))
            if (signals := each.prediction.signals) is not None:
                logits = on_page.mention_logits(each.page, *heads[fold])
                columns = prominence([each.source], each.page, each.outline)
                columns |= on_page.page_columns(each.page, signals, logits, chances)
                features = tuple(columns)
                quoted = each.defining[each.page.mentions.groups.argmax(logits[:, on_page.DEFINES])]
                each = each._replace(defined=each.defined * np.where(quoted, 1, OTHER_SENTENCE))
                datasets.append(_dataset(columns, each.classes, each.defined, _weight(view), fold))
                appraised[-1].append((each, chances, datasets[-1].inputs))
    pages = _fit_networks(datasets, features, width=96, members=1, steps=settings.page_steps, random=random)
    logger.info("fitting the corpus network")
    scored = []
    for view, examples in zip(views, appraised, strict=True):
        alone = pages[fold_of[view.course.family]].network
        scored.append([(_record(each, chances, probabilities(alone(rows))), each) for each, chances, rows in examples])
    datasets = []
    for view, sources, ordered in corpora(views, scored, random):
        for columns, classes, defined in corpus_columns(sources, ordered, classifier):
            features = tuple(columns)
            datasets.append(_dataset(columns, classes, defined, _weight(view), fold_of[view.course.family]))
    corpus = _fit_networks(datasets, features, width=48, members=2, steps=settings.corpus_steps, random=random)
    return {fold: TeachingModel(kinds[fold], *heads[fold], pages[fold], corpus[fold]) for fold in corpus}


def _weight(view: View) -> float:
    return len(view.course.lessons) ** COURSE_POWER * LISTED_WEIGHT**view.listed * PASSAGE_WEIGHT**view.passages


def _fit_kinds(examples: Sequence[tuple[Example, int]]) -> dict[int, np.ndarray]:
    hashes, values = zip(
        *(kind_features([each.source], each.page.tokens, each.outline)[0] for each, _ in examples), strict=True
    )
    starts = np.cumsum([0, *map(len, hashes)], dtype=np.int32)
    features = sparse.csr_array(
        (np.concatenate(values), buckets(np.concatenate(hashes), KIND_BITS), starts), shape=(len(hashes), 2**KIND_BITS)
    )
    kinds = np.array([each.kind for each, _ in examples])

    def fit(rows: np.ndarray) -> np.ndarray:
        seen, ones = features[rows], np.ones(len(rows))
        each_kind = [fit_logistic(seen, kinds[rows] == kind, ones, KIND_COST) for kind in range(len(KINDS))]
        return np.column_stack(each_kind).astype(np.float16)

    return by_fold(np.array([fold for _, fold in examples]), fit)


def _fit_heads(
    examples: Sequence[tuple[Example, int]], random: np.random.Generator
) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    """For each fold, the two tables of `on_page.mention_logits`."""
    blocks = []
    for each, _ in examples:
        context = indicator_matrix(np.hstack(on_page.mention_hashes(each.page)), on_page.BITS)
        words = each.page.sentence_words(on_page.SENTENCE_BITS)[each.page.tokens.sentence[each.page.mentions.first]]
        blocks.append(sparse.hstack([context, words * np.float32(SENTENCE_VALUE)], format="csr"))
    features = sparse.vstack(blocks, format="csr")
    concepts = [each.page.mentions.concept for each, _ in examples]
    classes = np.concatenate([each.classes[concept] for (each, _), concept in zip(examples, concepts, strict=True)])
    count = np.concatenate([np.bincount(concept)[concept] for concept in concepts])
    defining = np.concatenate([each.defining for each, _ in examples])
    folds = np.repeat([fold for _, fold in examples], list(map(len, concepts)))
    term, taught = classes != NO_TERM, (classes == TEACHES) | (classes == EXPLAINS)
    # For each head: its labels, the chance that a mention is drawn, and the cost. A much-used concept counts for less.
    targets = {
        "term": (term, np.where(term, 1, 0.5) * count**-0.7, 0.02),
        "explained": (taught, term * count**-0.6, 0.01),
        "defines": (defining, np.maximum(defining, np.where(term, 0.4, 0.1)), 0.06),
        "main": (classes == TEACHES, np.where(term, 1, 0.2) * count**-0.7, 0.005),
        "needed": (classes == NEEDS, np.where(term, 1, 0.2) * count**-0.7, 0.005),
    }
    fitted = []
    for labels, chance, cost in (targets[name] for name in on_page.HEADS):
        drawn = np.flatnonzero(random.random(len(labels)) < chance)
        fitted.append(_fit_head(features[drawn], labels[drawn], folds[drawn], cost))
    tables = {}
    for fold in fitted[0]:
        context, sentence = np.split(np.column_stack([head[fold] for head in fitted]), [2**on_page.BITS])
        context, sentence = context / on_page.WEIGHT_STEP, sentence * SENTENCE_VALUE / on_page.WEIGHT_STEP
        tables[fold] = weight_table(np.rint(context)), weight_table(np.rint(sentence))
    return tables


def _fit_head(features: sparse.csr_array, labels: np.ndarray, folds: np.ndarray, cost: float) -> dict[int, np.ndarray]:
    return by_fold(folds, lambda rows: fit_logistic(features[rows], labels[rows], np.ones(len(rows)), cost))


def _dataset(
    columns: Mapping[str, ArrayLike], classes: np.ndarray, defined: np.ndarray, weight: float, fold: int
) -> Dataset:
    size = len(classes)
    return Dataset(stack(columns, size), classes, defined, np.full(size, weight), np.full(size, fold))


def _record(example: Example, kinds: np.ndarray, concepts: np.ndarray) -> Record:
    appraisal = Appraisal(kinds, concepts.astype(np.float16))
    return make_records([example.source], example.page, example.prediction, appraisal)[0]


def _fit_networks(
    parts: Sequence[Dataset],
    features: tuple[str, ...],
    width: int,
    members: int,
    steps: int,
    random: np.random.Generator,
) -> dict[int, NamedNetwork]:
    """For each fold, the mean of `members` networks with one hidden layer of `width`."""
    data = Dataset(*(np.concatenate(column) for column in zip(*parts, strict=True)))
    drawn = np.where(data.classes == NO_TERM, NO_TERM_DRAWN, 1)
    kept = random.random(len(drawn)) < drawn
    data, stands_for = Dataset(*(column[kept] for column in data)), (1 / drawn[kept]).astype(np.float32)
    targets = np.column_stack([np.eye(DEFINED, dtype=np.float32)[data.classes], data.defined])

    def fit(seen: np.ndarray) -> NamedNetwork:
        bounds = np.cumsum(data.weights[seen])

        def batches(random: np.random.Generator) -> Iterator[np.ndarray]:
            while True:
                yield bounds.searchsorted(random.random(BATCH_ROWS) * bounds[-1])

        def gradient(rows: np.ndarray, logits: np.ndarray) -> np.ndarray:
            return (probabilities(logits) - targets[seen[rows]]) * (stands_for[seen[rows], None] / len(rows))

        inputs, seeds = data.inputs[seen], random.integers(2**31, size=members).tolist()
        networks = [
            fit_network(inputs, len(OUTPUTS), gradient, batches, hidden=(width,), steps=steps, decay=1.0, seed=seed)
            for seed in seeds
        ]
        return NamedNetwork(averaged(networks), features)

    return by_fold(data.folds, fit)
