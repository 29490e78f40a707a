"""Fit the default classifier. Each step learns from scores that the step before gave to books it had not seen."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...features.in_corpus import corpus_features
from ...features.on_page import HEADS, page_features
from ...features.page import TEMPLATES
from ...folds import ALL, FOLDS, balanced_folds, by_fold
from ...linear import fit_logistic
from ...network import Network, fit_classes
from ...schema import InputError
from ...text.templates import weight_table
from ..protocol import EARLIER, LATER, NOT_OUTCOME, OTHER, OUTCOME, TAUGHT, UNLABELLED, Corpus, Example
from .augmentation import ScoredPage, selections, styled_view
from .batches import batches, live_rows
from .model import N_CLASSES, Model
from .signals import BITS, WEIGHT_STEP, mention_logits, to_signals

FitNetworks = Callable[[np.ndarray, np.ndarray, np.ndarray], dict[int, Network]]
logger = logging.getLogger(__name__)

PAGE_WIDTH, CORPUS_WIDTH = 64, 96  # of the hidden layers
ROWS_PER_OUTCOME = 4  # how many other rows a network learns from
# A mention model learns from a sample. Of discovered phrases, most define nothing and are no terms.
UNDEFINING_SHARE, NON_TERM_SHARE = 0.25, 0.3
# Of a listed term with n mentions on a page, each is drawn with a chance of n to such a power.
DEFINES_POWER, TAUGHT_POWER = -0.5, -0.75


class _Head(NamedTuple):
    """How one mention model is fitted. Both functions take each mention's allowed classes and whether it defines."""

    listed: bool  # whether it learns from listed concepts, or from discovered ones
    cost: float  # scikit-learn's C
    label: Callable[[np.ndarray, np.ndarray], np.ndarray]
    chance: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]  # of being drawn; also takes the mention count


_HEADS = {
    "defines": _Head(
        listed=False,
        cost=0.1,
        label=lambda classes, defining: defining,
        chance=lambda classes, defining, count: np.maximum(defining, UNDEFINING_SHARE),
    ),
    "term": _Head(
        listed=False,
        cost=0.03,
        label=lambda classes, defining: ~classes[:, OTHER],
        chance=lambda classes, defining, count: np.where(classes[:, OTHER], NON_TERM_SHARE, 1) / count,
    ),
    "defines_term": _Head(
        listed=True,
        cost=0.03,
        label=lambda classes, defining: defining,
        chance=lambda classes, defining, count: np.maximum(defining, count**DEFINES_POWER),
    ),
    "taught": _Head(
        listed=True,
        cost=0.01,
        label=lambda classes, defining: classes[:, TAUGHT],
        chance=lambda classes, defining, count: count**TAUGHT_POWER,
    ),
    "later": _Head(
        listed=True,
        cost=0.01,
        label=lambda classes, defining: classes[:, LATER],
        chance=lambda classes, defining, count: (classes[:, LATER] != classes[:, EARLIER]) / count,
    ),
}


def fit_model(corpus: Corpus, steps: int, seed: int, start: Model | None) -> tuple[Model, dict[tuple[str, int], Model]]:
    """The model, and for each book and position one that has not seen it."""
    listed, plain = _labelled(corpus.examples()), _labelled(corpus.examples(listed=False, styled=False))
    if not any((example.labels == OUTCOME).any() for example in listed):
        raise InputError("the training material has no concept that is labelled as an outcome")
    fold_of = _folds(listed + plain)
    random = np.random.default_rng(seed)
    logger.info("fitting the mention models")
    heads = _fit_heads(plain, listed, fold_of, random, start)
    natural = {(example.book, example.position): example.page.mentions.keys for example in plain}
    del plain
    page, refiner = {}, {}
    for mode, examples in ((True, listed), (False, _labelled(corpus.examples(listed=False)))):
        logger.info("fitting the networks for %s concepts", "listed" if mode else "discovered")
        folds = [fold_of(example) for example in examples]
        fit = partial(_fit_networks, steps=steps, random=random)
        fit_page = partial(fit, hidden=(PAGE_WIDTH,), start=start.page[mode] if start else None)
        fit_corpus = partial(fit, hidden=(CORPUS_WIDTH,), start=start.corpus[mode] if start else None)
        page[mode], scored = _fit_page(examples, folds, heads, None if mode else natural, fit_page)
        refiner[mode] = _fit_corpus(scored, folds, mode, fit_corpus, random)
    models = {
        fold: Model(
            heads[fold], {mode: page[mode][fold] for mode in page}, {mode: refiner[mode][fold] for mode in page}
        )
        for fold in heads
    }
    return models[ALL], {(example.book, example.position): models[fold_of(example)] for example in listed}


def _labelled(examples: Iterable[Example]) -> list[Example]:
    return [example for example in examples if (example.labels != UNLABELLED).any()]


def _folds(examples: list[Example]) -> Callable[[Example], int]:
    """By family of books or, where there are too few, by page."""
    sizes = Counter[str]()
    for example in examples:
        sizes[example.family] += example.page.tokens.word_count
    if len(sizes) < FOLDS:
        return lambda example: example.position % FOLDS
    fold_of = balanced_folds(sizes)
    return lambda example: fold_of[example.family]


def _allowed(example: Example) -> np.ndarray:
    """Flags of shape (n_concepts, N_CLASSES): the classes that the labels leave open."""
    taught_at = np.full(len(example.page), -1) if example.taught_at is None else example.taught_at
    unplaced = (taught_at < 0) & example.page.mentions.listed
    allowed = np.zeros((len(example.page), N_CLASSES), bool)
    allowed[:, OTHER] = (taught_at < 0) & ~unplaced
    allowed[:, EARLIER] = (taught_at >= 0) & (taught_at <= example.position) | unplaced
    allowed[:, LATER] = (taught_at > example.position) | unplaced
    allowed[example.labels == OUTCOME] = False
    allowed[:, TAUGHT] = example.labels != NOT_OUTCOME
    return allowed


def _fit_heads(
    discovered: list[Example],
    listed: list[Example],
    fold_of: Callable[[Example], int],
    random: np.random.Generator,
    start: Model | None,
) -> dict[int, np.ndarray]:
    def fit(column: int, head: _Head) -> dict[int, np.ndarray]:
        blocks, labels, folds = [], [], []
        for example in listed if head.listed else discovered:
            page, concept = example.page, example.page.mentions.concept
            classes = _allowed(example)[concept]
            defining = classes[:, TAUGHT] if example.defining is None else example.defining
            label = head.label(classes, defining)
            chance = head.chance(classes, defining, page.mentions.groups.sizes[concept])
            drawn = np.flatnonzero((random.random(len(label)) < chance) & (example.labels[concept] != UNLABELLED))
            sentences = page.tokens.sentence[page.mentions.first[drawn]]
            blocks.append(page.context(BITS)[drawn] + page.sentence_words(BITS)[sentences])
            labels.append(label[drawn])
            folds.append(np.full(len(drawn), fold_of(example)))
        features, label = sparse.vstack(blocks, format="csr"), np.concatenate(labels)
        given = start.heads[:, column] * np.float32(WEIGHT_STEP) if start else None
        return by_fold(
            np.concatenate(folds),
            lambda rows: fit_logistic(features[rows], label[rows], np.ones(len(rows)), head.cost, given),
        )

    # A book cut into other units repeats its mentions.
    discovered, listed = ([each for each in examples if not each.cut_into] for examples in (discovered, listed))
    fitted = [fit(column, _HEADS[name]) for column, name in enumerate(HEADS)]
    stacked = {fold: np.column_stack([head[fold] for head in fitted]) for fold in fitted[0]}
    return {fold: weight_table(np.rint(weights / WEIGHT_STEP)) for fold, weights in stacked.items()}


def _fit_page(
    examples: list[Example],
    folds: list[int],
    heads: dict[int, np.ndarray],
    natural: dict[tuple[str, int], np.ndarray] | None,
    fit: FitNetworks,
) -> tuple[dict[int, Network], list[ScoredPage]]:
    features = [
        page_features(example.page, mention_logits(example.page, heads[fold], TEMPLATES))
        for example, fold in zip(examples, folds, strict=True)
    ]
    allowed = [_allowed(example) for example in examples]
    needs_mark = [
        np.zeros(len(each.page), bool)
        if natural is None
        else ~np.isin(each.page.mentions.keys, natural.get((each.book, each.position), []))
        for each in examples
    ]
    row_folds = np.repeat(folds, list(map(len, features)))
    usable = ~np.concatenate(needs_mark)
    networks = fit(np.vstack(features)[usable], np.vstack(allowed)[usable], row_folds[usable])
    scored = []
    for example, fold, inputs, classes, marked in zip(examples, folds, features, allowed, needs_mark, strict=True):
        page, signals = example.page, to_signals(inputs, networks[fold](inputs))
        keys, words = page.mentions.keys, page.tokens.word_count
        scored.append(
            ScoredPage(
                example.book, example.family, words, keys, classes, signals, page.marks, marked, example.cut_into
            )
        )
    return networks, scored


def _fit_corpus(
    pages: list[ScoredPage], folds: list[int], listed: bool, fit: FitNetworks, random: np.random.Generator
) -> dict[int, Network]:
    features, allowed, row_folds = [], [], []
    for fold in sorted(set(folds)):
        members = [page for page, each in zip(pages, folds, strict=True) if each == fold]
        for selection in (*selections(members, random), *selections(members, random)):
            rows, classes = styled_view(selection, listed, random)
            if len(live := live_rows(rows)):
                features.append(corpus_features(next(batches(rows, [live]))))
                allowed.append(classes[live])
                row_folds.append(np.full(len(live), fold))
    return fit(np.vstack(features), np.vstack(allowed), np.concatenate(row_folds))


def _fit_networks(
    features: np.ndarray,
    allowed: np.ndarray,
    folds: np.ndarray,
    hidden: tuple[int, ...],
    steps: int,
    random: np.random.Generator,
    start: Network | None,
) -> dict[int, Network]:
    """Most rows are not outcomes, so a sample of those stands for them all."""
    share = min(1, ROWS_PER_OUTCOME * allowed[:, TAUGHT].mean())
    weights = np.where(allowed[:, TAUGHT], 1, 1 / share)
    drawn = random.random(len(weights)) * weights < 1
    features, allowed, weights, seed = features[drawn], allowed[drawn], weights[drawn], int(random.integers(2**31))
    return by_fold(
        folds[drawn],
        lambda rows: fit_classes(
            features[rows], allowed[rows], weights[rows], hidden=hidden, steps=steps, seed=seed, start=start
        ),
    )
