"""What one page's text says of each of its concepts. To add a feature, add a line to COLUMNS."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import rank_within, sigmoid
from ..concepts.marks import CODE
from ..text.folding import key_of
from ..text.tokens import HEADING, TITLE
from ..text.words import Kind, Shape
from .columns import reduce_together, stack
from .page import Page

# The linear models of one mention. It: defines its phrase; is a term; and, given that it is a term: defines it,
# is on a page that teaches it, and comes before the page that does.
HEADS = ("defines", "term", "defines_term", "taught", "later")
DEFINES, TERM, DEFINES_TERM, TAUGHT_HERE, POINTS_AHEAD = range(len(HEADS))
BURST = 120  # the tokens after a definition in which its term is counted
# Added to counts that may be zero, before a division or a logarithm.
PRIOR_MENTIONS, PRIOR_DEFINITIONS, LEAST_MASS = 0.5, 0.1, 1e-4


class PageFacts:
    """What the columns share. Unless it says otherwise, an array has shape (n_concepts,).

    A concept's best mention is the one most like a definition. Its modifier and head are its first and last words.
    """

    def __init__(self, page: Page, logits: np.ndarray) -> None:
        self.page, self.tokens, self.groups = page, page.tokens, page.mentions.groups
        self.logits = logits  # (n_mentions, n_heads)
        first, defines = page.mentions.first, logits[:, DEFINES].copy()
        names, values = _by_mention(page, logits)
        # For each of `_by_mention`'s columns: over a concept's mentions, and at its first.
        self.total = reduce_together(self.groups.sum, values, names)
        self.highest = reduce_together(self.groups.max, values, names)
        self.opening = dict(zip(names, values.T.take(self.groups.first, axis=1), strict=True))
        self.count = self.groups.sizes
        self.best = self.groups.argmax(defines)
        self.best_defines, self.best_behind = defines[self.best], _behind_best(page, defines)[self.best]
        # Rows of the tokens.
        self.start, self.stop = first[self.best], page.mentions.last[self.best]
        self.earliest, self.latest = first[self.groups.first], first[self.groups.last]
        self.page_start = self.tokens.page_starts[page.concept_pages]
        self.page_size = self.tokens.page_sizes[page.concept_pages]
        self.sentence = self.tokens.sentence[self.start]
        word, introduced, _ = self.tokens.same_word
        uses, modifier, head = np.bincount(word), word[self.start], word[self.stop]
        self.modifier_uses, self.head_uses = uses[modifier], uses[head]
        self.introduced = np.maximum(introduced[modifier], introduced[head])  # the row by which both have appeared
        block = self.tokens["block"]
        heading = (block == HEADING) | (block == TITLE)
        heading[self.tokens.page_starts[:-1]] = True
        self.headings = np.flatnonzero(heading)  # their rows, and the first of each page
        headed = np.zeros(len(uses))
        headed[word[self.headings]] = 1
        headed[word[block == TITLE]] = 2
        self.modifier_headed, self.head_headed = headed[modifier], headed[head]

    def mean(self, name: str) -> np.ndarray:
        return self.total[name] / self.count

    def ends(self, column: str) -> tuple[np.ndarray, np.ndarray]:
        """A column of the tokens, at the modifier and at the head."""
        return self.tokens[column][self.start], self.tokens[column][self.stop]


def _by_mention(page: Page, logits: np.ndarray) -> tuple[tuple[str, ...], np.ndarray]:
    """Names, and a matrix of shape (n_mentions, n_names)."""
    tokens, first, last = page.tokens, page.mentions.first, page.mentions.last
    block, before, after = tokens["block"][first], tokens["kind"][first - 1], tokens["kind"][last + 1]
    whole_block = (before == Kind.BREAK.value) & (after == Kind.BREAK.value)
    behind = _behind_best(page, logits[:, TERM].copy())
    mid_sentence = (block < HEADING) & (tokens.sentence[first - 1] == tokens.sentence[first])
    columns = dict(zip(HEADS, logits.T, strict=True)) | {
        "unrivalled": behind == 0,
        "title": (block == TITLE) * (np.uint8(1) + whole_block),
        "heading": (block == HEADING) * (np.uint8(1) + whole_block),
        "code": tokens.style[first] & CODE > 0,
        "capital": mid_sentence & (tokens["shape"][last] == Shape.TITLE.value),
        "mid_sentence": mid_sentence,
        "definitions": sigmoid(logits[:, DEFINES].copy()),
        "listing": (block > HEADING) & (block < TITLE),
        "term_lead": -behind,
        "bare": (before < Kind.LETTER.value) & (after < Kind.LETTER.value),  # with no content word beside it
    }
    return tuple(columns), stack(columns, len(first))


def _behind_best(page: Page, scores: np.ndarray) -> np.ndarray:
    """How far each mention's score is below the best of those that share its first or last word."""
    first, last = page.mentions.first, page.mentions.last
    best = np.full(len(page.tokens), -np.inf, np.float32)
    np.maximum.at(best, first, scores)
    np.maximum.at(best, last, scores)
    return np.maximum(best[first], best[last]) - scores


def _abbreviated(f: PageFacts) -> ArrayLike:
    """1 for a long form that the page abbreviates, and -1 for the abbreviation."""
    signs = np.zeros(len(f.page), np.int8)
    for page, pairs in f.page.mentions.abbreviations_by_page.items():
        rows = f.page.concepts_by_page[page]
        long, short = {key for _, key in pairs}, {key_of(text, language=f.tokens.language) for text, _ in pairs}
        signs[rows] = [(key in long) - (key in short) for key in f.page.mentions.keys[rows].tolist()]
    return signs


def _defining_page(f: PageFacts) -> np.ndarray:
    pages = f.page.concept_pages
    return np.log((np.bincount(pages, f.total["definitions"])[pages] + PRIOR_DEFINITIONS) / f.page_size)


def _burst(f: PageFacts) -> np.ndarray:
    mentions = f.page.mentions
    since = mentions.first - f.start[mentions.concept]
    return np.log(np.bincount(mentions.concept, (since >= 0) & (since < BURST)))


def _into_block(f: PageFacts) -> np.ndarray:
    breaks = np.flatnonzero(f.tokens["kind"] == Kind.BREAK.value)
    return np.log(f.start - breaks[np.searchsorted(breaks, f.start) - 1])


def _behind_in_sentence(f: PageFacts) -> np.ndarray:
    best = np.full(f.tokens.sentence[-1] + 1, -np.inf, np.float32)
    np.maximum.at(best, f.sentence, f.best_defines)
    return best[f.sentence] - f.best_defines


COLUMNS: dict[str, Callable[[PageFacts], ArrayLike]] = {
    "count": lambda f: np.log(f.count),
    "alone": lambda f: np.log1p(f.total["unrivalled"]),
    "term": lambda f: f.mean("term"),
    "defines": lambda f: f.highest["defines"],
    "defines_term": lambda f: f.highest["defines_term"],
    "later": lambda f: f.mean("later"),
    "later_first": lambda f: f.opening["later"],
    "position": lambda f: (f.earliest - f.page_start) / f.page_size,
    "title": lambda f: f.highest["title"],
    "heading": lambda f: f.highest["heading"],
    "length": lambda f: f.stop - f.start,
    "rarity": lambda f: np.maximum(*f.ends("rarity")),
    "proper": lambda f: f.total["capital"] / (f.total["mid_sentence"] + PRIOR_MENTIONS),
    "code": lambda f: f.mean("code"),
    "abbreviated": _abbreviated,
    "rival": lambda f: f.best_behind,
    "bare": lambda f: f.mean("bare"),
    "cohesion": lambda f: np.log(f.count / np.minimum(f.modifier_uses, f.head_uses)).clip(max=0),
    "burst": _burst,
    "defining_page": _defining_page,
    "head_uses": lambda f: np.log(f.head_uses),
    "modifier_uses": lambda f: np.log(f.modifier_uses),
    "head_in_heading": lambda f: f.head_headed,
    "modifier_in_heading": lambda f: f.modifier_headed,
    "words_are_new": lambda f: np.log1p(f.start - f.introduced.clip(max=f.start)),
    "into_block": _into_block,
    "into_section": lambda f: np.log1p(f.start - f.headings[np.searchsorted(f.headings, f.start, side="right") - 1]),
    "into_sentence": lambda f: np.log1p(f.start - f.tokens.sentence_starts[f.sentence]),
    "behind_in_sentence": _behind_in_sentence,
    "term_highest": lambda f: f.highest["term"],
    "term_first": lambda f: f.opening["term"],
    "defines_mean": lambda f: f.mean("defines"),
    "defines_first": lambda f: f.opening["defines"],
    "defines_mass": lambda f: np.log(f.total["definitions"] + LEAST_MASS),
    "defines_rank": lambda f: np.log1p(rank_within(f.page.concept_pages, f.highest["defines"])),
    "defines_term_first": lambda f: f.opening["defines_term"],
    "defines_term_mean": lambda f: f.mean("defines_term"),
    "defines_term_best": lambda f: f.logits[f.best, DEFINES_TERM],
    "taught_mean": lambda f: f.mean("taught"),
    "taught_highest": lambda f: f.highest["taught"],
    "later_highest": lambda f: f.highest["later"],
    "term_lead": lambda f: f.mean("term_lead"),
    "listing": lambda f: f.mean("listing"),
    "headings": lambda f: np.log1p(f.total["heading"]),
    "words_before": lambda f: np.log(f.earliest - f.page_start),
    "best_position": lambda f: (f.start - f.page_start) / f.page_size,
    "best_is_late": lambda f: np.log1p(f.start - f.earliest),
    "last_position": lambda f: (f.latest - f.page_start) / f.page_size,
    "spread": lambda f: np.log1p(f.latest - f.earliest),
    "least_rarity": lambda f: np.minimum(*f.ends("rarity")),
    "usually_capitalised": lambda f: np.maximum(*f.ends("proper")),
    "page_tokens": lambda f: np.log(f.page_size),
}


def page_features(page: Page, logits: np.ndarray) -> np.ndarray:
    """Of shape (n_concepts, len(COLUMNS)), from `logits` of shape (n_mentions, len(HEADS))."""
    facts = PageFacts(page, logits)
    return stack({name: column(facts) for name, column in COLUMNS.items()}, len(page))
