"""A page with its mentions and their features."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ..arrays import column_numbers, look_up, slices
from ..concepts.marks import find_marks
from ..concepts.mentions import Mentions
from ..text.templates import hash_features, indicator_matrix
from ..text.tokens import TITLE, Tokens

TEMPLATES = (
    # Left of the mention
    "word[-1]",
    "word[-2]",
    "word[-3]",
    "word[-2] word[-1]",
    "word[-3] word[-2]",
    "word[-3] word[-2] word[-1]",
    "class[-2] class[-1]",
    "class[-4] class[-3] class[-2] class[-1]",
    "cluster[-1]",
    "cluster[-2] class[-1]",
    "class[-1] class[first]",
    "word[-4]",
    "word[-3] class[-1]",
    "class[-3] word[-2] class[-1]",
    "class[-1] suffix[last]",
    # Right of it
    "word[+1]",
    "word[+2]",
    "word[+3]",
    "word[+1] word[+2]",
    "word[+2] word[+3]",
    "word[+1] word[+2] word[+3]",
    "class[+1] class[+2]",
    "class[+1] class[+2] class[+3]",
    "cluster[+1]",
    "class[+1] cluster[+2]",
    "class[last] class[+1]",
    "word[+1] class[+2] class[+3] class[+4]",
    # Both sides
    "word[-2] word[-1] class[+1]",
    "class[-1] word[+1] word[+2]",
    "class[-1] rarity[last] class[+1]",
    "word[-1] word[+1]",
    "class[-1] class[+1]",
    "kind[-2] class[-1] class[+1] class[+2]",
    "kind[-2] kind[-1] kind[+1] kind[+2] block[first]",
    # The mention itself
    "length class[first] class[last]",
    "length class[second] class[penultimate]",
    "length rarity[first] rarity[last]",
    "length link[second] link[last]",
    "shape[first] shape[last] proper[last] kind[-1]",
    "shape[first] proper[first] block[first]",
    "key[first]",
    "key[last]",
    "cluster[first]",
    "cluster[last]",
    "suffix[first]",
    "suffix[last]",
)


@dataclass(frozen=True)
class Page:
    """What a classifier is given. Its length is the number of its concepts.

    It is one page. Only the default classifier and the teaching model are also given several, end to end.
    """

    tokens: Tokens
    mentions: Mentions
    templates: tuple[str, ...]
    hashes: np.ndarray  # (n_mentions, n_templates)

    @classmethod
    def featurize(cls, tokens: Tokens, mentions: Mentions, templates: tuple[str, ...] = TEMPLATES) -> "Page":
        """The page, with these templates hashed for each mention."""
        return cls(tokens, mentions, templates, hash_features(tokens, mentions.first, mentions.last, templates))

    def __len__(self) -> int:
        """The number of concepts."""
        return len(self.mentions.keys)

    @cached_property
    def concept_pages(self) -> np.ndarray:
        """For each concept, the number of its page."""
        return self.tokens.page[self.mentions.first[self.mentions.groups.first]]

    @cached_property
    def concept_starts(self) -> np.ndarray:
        """The first concept of each page, then the number of concepts."""
        return self.concept_pages.searchsorted(np.arange(len(self.tokens.page_starts)))

    @cached_property
    def concepts_by_page(self) -> list[slice]:
        """Each page's share of the concepts."""
        return slices(self.concept_starts)

    def page_by_page(self, network: Callable[[np.ndarray], np.ndarray], inputs: np.ndarray) -> np.ndarray:
        """A network's outputs, with one row a concept. BLAS would round a row otherwise in a matrix of another size."""
        return np.concatenate([network(inputs[rows]) for rows in self.concepts_by_page])

    @cached_property
    def in_title(self) -> np.ndarray:
        """For each concept, whether the heading that opens the page names it."""
        return self.mentions.groups.max(self.tokens["block"][self.mentions.first] == TITLE)

    @cached_property
    def marks(self) -> np.ndarray:
        """One row of (signature, concept or -1) for each emphasised stretch."""
        marks, mentions, size = find_marks(self.tokens), self.mentions, len(self.tokens)
        mention = look_up(mentions.first * size - mentions.last, marks.first * size - marks.last)
        return np.column_stack([marks.signature, np.append(mentions.concept, [-1])[mention]])

    def hashes_of(self, templates: tuple[str, ...]) -> np.ndarray:
        """The columns of `hashes` for these templates."""
        return self.hashes if templates == self.templates else self.hashes[:, column_numbers(templates, self.templates)]

    def context(self, bits: int) -> sparse.csr_array:
        """One row a mention, with its templates hashed into 2**bits columns."""
        return indicator_matrix(self.hashes, bits)

    def sentence_words(self, bits: int) -> sparse.csr_array:
        """One row a sentence of the page, with its words hashed into 2**bits columns."""
        return indicator_matrix(self.tokens["word"], bits, self.tokens.sentence_starts)

    def aggregate(self, by_mention: sparse.csr_array) -> sparse.csr_array:
        """One row a concept: the OR of its mentions' rows."""
        groups = self.mentions.groups
        data = np.ones(len(groups.order), np.float32), groups.order, np.append(groups.starts, len(groups.order))
        merged = sparse.csr_array(data, shape=(len(self), by_mention.shape[0])) @ by_mention
        merged.data[:] = 1
        return merged
