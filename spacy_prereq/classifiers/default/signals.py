"""What one page's text says of each concept, as a row of numbers."""

import numpy as np

from ...arrays import rank_within, sigmoid
from ...concepts.marks import CODE
from ...features.page import Page
from ...text.folding import key_of
from ...text.templates import buckets
from ...text.tokens import HEADING, TITLE
from ...text.words import Kind, Shape

BITS = 18
WEIGHT_STEP = 1 / 256
BURST = 120  # tokens
# Linear models of one mention. The last three assume that it is a term.
HEADS = ("defines", "term", "defines_term", "taught", "later")
DEFINES, TERM, DEFINES_TERM, TAUGHT_HERE, POINTS_AHEAD = range(len(HEADS))

# The first of the features go on to the corpus step, after the page network's own opinion.
CARRIED = (
    *("count", "alone", "term", "defines", "defines_term", "later", "later_first", "position", "title", "heading"),
    *("length", "rarity", "proper", "code", "abbreviated", "rival", "bare", "cohesion", "burst", "defining_page"),
)
SIGNALS = ("taught_odds", "term_odds", "later_odds", *CARRIED)
SIGNAL = {name: index for index, name in enumerate(SIGNALS)}


def taught_alone(signals: np.ndarray) -> np.ndarray:
    """For each concept, the page network's probability that the page teaches it."""
    return sigmoid(signals[:, SIGNAL["taught_odds"]].astype(np.float32))


def head_table(steps: np.ndarray) -> np.ndarray:
    """Weights in WEIGHT_STEPs, padded to rows of 16 bytes, which NumPy gathers three times as fast as SciPy would."""
    table = np.zeros((len(steps), 8), np.int16)
    table[:, : len(HEADS)] = steps
    return table


def mention_logits(page: Page, table: np.ndarray) -> np.ndarray:
    """`page.context` and `page.sentence_words`, times the weights."""
    tokens = page.tokens
    context = table.take(buckets(page.hashes.T, BITS), axis=0).sum(axis=0, dtype=np.int16)
    words = table.take(buckets(tokens["word"], BITS), axis=0)
    sentences = np.add.reduceat(words, tokens.sentence_starts[:-1], dtype=np.int32)
    steps = context + sentences.take(tokens.sentence[page.mentions.first], axis=0)
    return steps[:, : len(HEADS)].astype(np.float32) * WEIGHT_STEP


def _behind_best(page: Page, scores: np.ndarray) -> np.ndarray:
    """How far each mention's score is below the best of those that share its first or last word."""
    first, last = page.mentions.first, page.mentions.last
    best = np.full(len(page.tokens), -np.inf, np.float32)
    np.maximum.at(best, first, scores)
    np.maximum.at(best, last, scores)
    return np.maximum(best[first], best[last]) - scores


def page_features(page: Page, logits: np.ndarray) -> np.ndarray:
    tokens, mentions = page.tokens, page.mentions
    first, last, groups = mentions.first, mentions.last, mentions.groups
    kind, block = tokens["kind"], tokens["block"][first]
    whole = (kind[first - 1] == Kind.BREAK.value) & (kind[last + 1] == Kind.BREAK.value)
    defines = logits[:, DEFINES].copy()
    term_rival, defines_rival = _behind_best(page, logits[:, TERM].copy()), _behind_best(page, defines)
    inside = (block < HEADING) & (tokens.sentence[first - 1] == tokens.sentence[first])
    by_mention = np.empty((len(first), len(HEADS) + 10), np.float32)
    by_mention[:, : len(HEADS)] = logits
    by_mention[:, len(HEADS) :] = np.array(
        [
            term_rival == 0,
            (block == TITLE) * (1 + whole),
            (block == HEADING) * (1 + whole),
            tokens.style[first] & CODE > 0,
            inside & (tokens["shape"][last] == Shape.TITLE.value),
            inside,
            sigmoid(defines),
            (block > HEADING) & (block < TITLE),
            -term_rival,
            (kind[first - 1] < Kind.LETTER.value) & (kind[last + 1] < Kind.LETTER.value),
        ]
    ).T
    sums, highest, opening = groups.sum(by_mention).T, groups.max(by_mention).T, by_mention[groups.first].T
    means = sums / groups.sizes
    alone, title, heading, code, capital, prose, mass, listing, rival, bare = range(len(HEADS), len(HEADS) + 10)
    best = groups.argmax(defines)
    start, stop, size = first[best], last[best], len(tokens)
    word, introduced, _ = tokens.same_word
    uses, since, sentence = np.bincount(word), first - start[mentions.concept], tokens.sentence[start]
    breaks = np.flatnonzero(kind == Kind.BREAK.value)
    headings = np.append(0, np.flatnonzero((tokens["block"] == HEADING) | (tokens["block"] == TITLE)))
    headed = np.zeros(len(uses))
    headed[word[headings]] = 1
    headed[word[tokens["block"] == TITLE]] = 2
    sentence_best = np.full(tokens.sentence[-1] + 1, -np.inf, np.float32)
    np.maximum.at(sentence_best, sentence, defines[best])
    abbreviated = {key for _, key in mentions.abbreviations}
    shortened = {key_of(short) for short, _ in mentions.abbreviations}
    keys = mentions.keys.tolist()
    columns = {
        "count": np.log(groups.sizes),
        "alone": np.log1p(sums[alone]),
        "term": means[TERM],
        "defines": highest[DEFINES],
        "defines_term": highest[DEFINES_TERM],
        "later": means[POINTS_AHEAD],
        "later_first": opening[POINTS_AHEAD],
        "position": first[groups.first] / size,
        "title": highest[title],
        "heading": highest[heading],
        "length": stop - start,
        "rarity": np.maximum(tokens["rarity"][start], tokens["rarity"][stop]),
        "proper": sums[capital] / (sums[prose] + 0.5),
        "code": means[code],
        "abbreviated": [(key in abbreviated) - (key in shortened) for key in keys] if abbreviated else 0,
        "rival": defines_rival[best],
        "bare": means[bare],
        "cohesion": np.log(groups.sizes / np.minimum(uses[word[start]], uses[word[stop]])).clip(max=0),
        "burst": np.log(np.bincount(mentions.concept, (since >= 0) & (since < BURST))),
        "defining_page": np.log((sums[mass].sum() + 0.1) / size),
        "head_uses": np.log(uses[word[stop]]),
        "modifier_uses": np.log(uses[word[start]]),
        "head_in_heading": headed[word[stop]],
        "modifier_in_heading": headed[word[start]],
        "words_are_new": np.log1p(start - np.maximum(introduced[word[start]], introduced[word[stop]]).clip(max=start)),
        "into_block": np.log(start - breaks[np.searchsorted(breaks, start) - 1]),
        "into_section": np.log1p(start - headings[np.searchsorted(headings, start, side="right") - 1]),
        "into_sentence": np.log1p(start - tokens.sentence_starts[sentence]),
        "sentence_best": sentence_best[sentence] - defines[best],
        "term_highest": highest[TERM],
        "term_first": opening[TERM],
        "defines_mean": means[DEFINES],
        "defines_first": opening[DEFINES],
        "defines_mass": np.log(sums[mass] + 1e-4),
        "defines_rank": np.log1p(rank_within(np.zeros(len(page), np.intp), highest[DEFINES])),
        "defines_term_first": opening[DEFINES_TERM],
        "defines_term_mean": means[DEFINES_TERM],
        "defines_term_best": logits[best, DEFINES_TERM],
        "taught_mean": means[TAUGHT_HERE],
        "taught_highest": highest[TAUGHT_HERE],
        "later_highest": highest[POINTS_AHEAD],
        "term_rival": means[rival],
        "listing": means[listing],
        "headings": np.log1p(sums[heading]),
        "words_before": np.log(first[groups.first]),
        "best_position": start / size,
        "best_is_late": np.log1p(start - first[groups.first]),
        "last_position": first[groups.last] / size,
        "spread": np.log1p(first[groups.last] - first[groups.first]),
        "commonness": np.minimum(tokens["rarity"][start], tokens["rarity"][stop]),
        "name": np.maximum(tokens["proper"][start], tokens["proper"][stop]),
        "words": np.log(size),
    }
    features = np.empty((len(columns), len(page)), np.float32)
    for row, values in zip(features, columns.values(), strict=True):
        row[:] = values
    return features.T


def to_signals(features: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """`outputs` are the page network's logits for the four classes."""
    other, taught, earlier, later = outputs.T
    used = np.logaddexp(earlier, later)
    odds = [taught - np.logaddexp(other, used), np.logaddexp(taught, used) - other, later - earlier]
    return np.column_stack([np.clip(odds, -12, 12).T, features[:, : len(CARRIED)]]).astype(np.float16)
