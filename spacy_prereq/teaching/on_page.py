"""The inputs of the teaching model's first network, which sees one page."""

import numpy as np
from numpy.typing import ArrayLike

from ..features.columns import reduce_together
from ..features.in_corpus import SIGNALS
from ..features.page import TEMPLATES, Page
from ..text.templates import buckets, hash_features, summed_weights
from ..text.tokens import BLOCK_KINDS
from ..text.words import Kind
from .appraisal import KINDS

# Linear models of one mention. Its phrase: is a term; is taught or explained here; is defined by this very sentence;
# is what the page is there to teach; is needed, and not merely used.
HEADS = ("term", "explained", "defines", "main", "needed")
DEFINES = HEADS.index("defines")
# Beside the classifier's own templates.
OWN_TEMPLATES = (
    "key[first] key[last] length",
    "style[first] style[last] block[first] length",
    "style[first] class[-1] class[+1]",
    "style[-1] style[first] style[+1]",
    "block[first] word[-1]",
    "block[first] word[+1]",
    "block[first] class[-1] class[+1] length",
    "block[first] class[first] class[last] length",
    "block[first] key[first]",
    "block[first] key[last]",
)
BITS, SENTENCE_BITS = 18, 15
WEIGHT_STEP = 1 / 512
# Beside our own log odds that a mention defines: the classifier's, and the logarithms of the uses before it and of
# its sentence's length. Chosen by cross-validation.
CLASSIFIER_EVIDENCE, PER_EARLIER_USE, PER_LENGTH = 0.15, -0.6, 0.5


def mention_hashes(page: Page) -> tuple[np.ndarray, np.ndarray]:
    """For TEMPLATES and for OWN_TEMPLATES, each of shape (n_mentions, n_templates)."""
    stretches = page.tokens, page.mentions.first, page.mentions.last
    shared = page.hashes if page.templates == TEMPLATES else hash_features(*stretches, TEMPLATES)
    return shared, hash_features(*stretches, OWN_TEMPLATES)


def mention_logits(page: Page, context: np.ndarray, sentence: np.ndarray) -> np.ndarray:
    """Of shape (n_mentions, len(HEADS)). The tables hold WEIGHT_STEPs, for the templates and the sentence's words."""
    tokens = page.tokens
    words = sentence.take(buckets(tokens["word"], SENTENCE_BITS), axis=0)
    steps = np.add.reduceat(words, tokens.sentence_starts[:-1], dtype=np.int32)[tokens.sentence[page.mentions.first]]
    for hashes in mention_hashes(page):
        steps += summed_weights(hashes, context, BITS)
    return np.multiply(steps[:, : len(HEADS)], WEIGHT_STEP, dtype=np.float32)


def evidence(page: Page, logits: np.ndarray, by_classifier: np.ndarray | None) -> np.ndarray:
    """For each mention, how well its sentence would serve as a definition."""
    tokens, groups = page.tokens, page.mentions.groups
    earlier = np.empty(len(logits))
    earlier[groups.order] = np.arange(len(logits)) - groups.starts.repeat(groups.sizes)
    length = np.diff(tokens.sentence_starts)[tokens.sentence[page.mentions.first]]
    own = logits[:, DEFINES] + PER_EARLIER_USE * np.log1p(earlier) + PER_LENGTH * np.log(length)
    return own if by_classifier is None else own + CLASSIFIER_EVIDENCE * by_classifier


def page_columns(page: Page, signals: np.ndarray, logits: np.ndarray, kinds: np.ndarray) -> dict[str, ArrayLike]:
    """Beside `features.prominence`: the classifier's signals, the mention models' scores and each page's kind."""
    groups = page.mentions.groups
    tokens, best = page.tokens, page.mentions.first[groups.argmax(logits[:, DEFINES])]
    start, stop = tokens.sentence_starts[tokens.sentence[best] + [[0], [1]]]
    pooled = {"mean": groups.mean, "best": groups.max, "first": lambda values: values[groups.first]}
    return {
        **dict(zip(SIGNALS, signals.astype(np.float32).T, strict=True)),
        **{
            f"{how}_{head}": column
            for how, reduce in pooled.items()
            for head, column in reduce_together(reduce, logits, HEADS).items()
        },
        **{f"kind_{name}": chances[page.concept_pages] for name, chances in zip(KINDS, kinds.T, strict=True)},
        # Of the sentence that is most like a definition.
        "definition_length": np.log(stop - start),
        "definition_ends": tokens["kind"][stop - 1] == Kind.STOP.value,
        "into_definition": np.log1p(best - start),
        "definition_in_paragraph": tokens["block"][best] == BLOCK_KINDS["paragraph"],
        "page_tokens": np.log(tokens.page_sizes)[page.concept_pages],
        "listed": page.mentions.listed,
    }
