"""How much a page makes of each of its concepts: in its title, its headings, its emphasis and its code."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import look_up, numbered, opens_run, rank_within
from ..concepts.code import code_of, declared_keys, word_keys
from ..concepts.marks import CODE
from ..schema import Link, Source, Style
from ..text.tokens import BLOCK_KINDS, HEADING, TITLE, Tokens, shifted
from ..text.words import Kind, Shape, hashed
from .columns import reduce_together, stack
from .outline import SECTIONS, Outline, file_name, words_of
from .page import Page

ROOT_LETTERS, LETTER_BITS = 4, 5  # Words that start alike, as `merge` and `merging` do, have one root.
ROOT_BITS = ROOT_LETTERS * LETTER_BITS
OPENING_TOKENS = 80
LONGEST_HOLDER = 5  # in tokens after the first
_BOLD, _ITALIC = int(Style.BOLD | Style.TERM), int(Style.ITALIC)
_BRACKET = hashed("(")


def prominence(sources: Sequence[Source], page: Page, outline: Outline) -> dict[str, ArrayLike]:
    """Named columns, each of shape (n_concepts,)."""
    tokens = page.tokens
    code = tokens.style & CODE > 0
    content = (tokens["kind"] > Kind.LETTER.value) | (code & (tokens["kind"] >= Kind.NUMBER.value))
    return {
        **_in_titles(sources, page, outline, content),
        **_settings(sources, page, outline, content, code),
        **_frequency(page, outline),
        **_in_listings(sources, page),
        "page_sections": np.log1p(outline.headings)[page.concept_pages],
    }


def _in_listings(sources: Sequence[Source], page: Page) -> dict[str, ArrayLike]:
    language, keys = page.tokens.language, page.mentions.keys
    codes, (used, declared) = [code_of(source.listings, language) for source in sources], np.zeros((2, len(page)))
    for code, rows in zip(codes, page.concepts_by_page, strict=True):
        if code.text:
            for times, found in ((used, code.phrases), (declared, np.sort(declared_keys(code.text, language)))):
                times[rows] = found.searchsorted(keys[rows], side="right") - found.searchsorted(keys[rows])
    return {
        "in_listings": np.log1p(used),
        "declared_in_listings": np.log1p(declared),
        "page_listings": np.log1p([len(code.text) for code in codes] / page.tokens.page_sizes)[page.concept_pages],
    }


def _in_titles(sources: Sequence[Source], page: Page, outline: Outline, content: np.ndarray) -> dict[str, ArrayLike]:
    """A phrase is `in` a title by the share of its words that are there, and `covers` a share of the title's."""
    tokens, mentions, language = page.tokens, page.mentions, page.tokens.language
    first, last, own_page = mentions.first, mentions.last, tokens.page[mentions.first]
    titles, names = (
        [[word for word in words_of(text) if word not in language.function_words] for text in texts]
        for texts in ([source.title for source in sources], [file_name(source.id) for source in sources])
    )
    title_words, name_words = (np.array([*map(len, words)]) for words in (titles, names))
    word, word_rows, _ = tokens.same_word
    word_codes = tokens.page[word_rows] << 32 | tokens["key"][word_rows].astype(np.uint32)
    key = word_keys(language)
    title_codes = [number << 32 | key(each) % 2**32 for number, title in enumerate(titles) for each in title]
    headed = tokens["block"] == HEADING
    roots, same_root = numbered(_roots(tokens))
    root_uses = np.bincount(same_root)
    flags = [
        content,
        _among(word_codes, np.array(title_codes, np.int64)).take(word),
        _among(roots, _roots_of(titles)).take(same_root),
        _among(roots, _roots_of(names)).take(same_root),
        (np.bincount(same_root, headed & content) > 0).take(same_root),
    ]
    running = np.cumsum(np.array(flags) & content, axis=1, dtype=np.int32)  # Row 0 is a break, and has no flag.
    size, exact, in_title, in_name, in_heading = running.take(last, axis=1) - running.take(first - 1, axis=1)
    size = np.maximum(size, 1)
    block, heads = outline.block[first], headed[first]
    cover = heads * np.minimum(size / np.maximum(np.bincount(outline.block, content)[block], 1), 1)
    share = np.bincount(outline.section[outline.block])[outline.section[block]] / tokens.page_sizes[own_page]
    columns = {
        "in_title": exact / size,
        "root_in_title": in_title / size,
        "covers_title": np.minimum((in_title == size) * size / np.maximum(title_words, 1)[own_page], 1),
        "root_in_file_name": in_name / size,
        "covers_file_name": np.minimum((in_name == size) * size / np.maximum(name_words, 1)[own_page], 1),
        "root_in_heading": in_heading / size,
        "covers_heading": cover,
        "in_top_heading": heads & (outline.level[block] == outline.top_level[own_page]),
        "heads_share_of_page": cover * np.sqrt(share),
        "root_uses": np.log(root_uses[same_root[last]]),
        "first_root_uses": np.log(root_uses[same_root[first]]),
        "ends_title": (tokens["block"][last] == TITLE) & ~content[last + 1],
        "opens_title": (tokens["block"][first] == TITLE) & ~content[first - 1],
        "identifier": tokens["shape"][last] >= Shape.MIXED.value,
        "modifier": tokens["kind"][last] == Kind.MODIFIER.value,
        "termhood": mentions.termhood,
    }
    highest = reduce_together(mentions.groups.max, stack(columns, len(first)), tuple(columns))
    return {**highest, "title_words": np.log1p(title_words)[page.concept_pages]}


def _settings(sources: Sequence[Source], page: Page, outline: Outline, content: np.ndarray, code: np.ndarray) -> dict:
    """How often, or for what share of its mentions, a concept is set off or stands in some kind of place."""
    tokens, groups = page.tokens, page.mentions.groups
    first, last, block = page.mentions.first, page.mentions.last, tokens["block"][page.mentions.first]
    in_prose, purpose = (block != HEADING) & (block != TITLE), outline.purpose[outline.block[first]]

    def wholly(flag: np.ndarray) -> np.ndarray:
        beside = flag & content
        return flag[first] & flag[last] & ~beside[first - 1] & ~beside[last + 1]

    counted = {
        "bold": wholly(tokens.style & _BOLD > 0) & in_prose,
        "italic": wholly(tokens.style & _ITALIC > 0) & in_prose,
        "links_out": _linked(shifted([source.links for source in sources], tokens.page_offsets), tokens.start[first]),
        "in_item": block == BLOCK_KINDS["item"],
        "opens_block": tokens["kind"][first - 1] == Kind.BREAK.value,
        "in_opening": (first - tokens.page_starts[tokens.page[first]] < OPENING_TOKENS) & in_prose,
        "in_headings": block == HEADING,
        "in_prose": in_prose,
        "in_cell": block == BLOCK_KINDS["cell"],
        "under_own_heading": _under_own_heading(page, outline) & in_prose,
        **{f"in_{name}": purpose >> bit & 1 for bit, name in enumerate(SECTIONS)},
    }
    shared = {
        "whole_code": wholly(code),
        "part_code": code[first] != code[last],
        "called": tokens["word"][last + 1] == _BRACKET,
        "free_on_left": ~content[first - 1],
        "free_on_right": ~content[last + 1],
    }
    sums = groups.sum(stack(counted | shared, len(first))).T
    values = *np.log1p(sums[: len(counted)]), *(sums[len(counted) :] / groups.sizes)
    return dict(zip(counted | shared, values, strict=True))


def _under_own_heading(page: Page, outline: Outline) -> np.ndarray:
    """For each mention, whether the heading of its section names its concept."""
    first = page.mentions.first
    pairs = page.mentions.concept.astype(np.int64) << 32 | outline.section[outline.block[first]]
    return _among(pairs, pairs[page.tokens["block"][first] == HEADING])


def _frequency(page: Page, outline: Outline) -> dict[str, ArrayLike]:
    mentions, groups = page.mentions, page.mentions.groups
    count, block = groups.sizes, outline.block[mentions.first][groups.order]

    def distinct(values: np.ndarray) -> np.ndarray:
        """`values` rise within each concept's mentions."""
        new = opens_run(values)
        new[groups.starts] = True
        return np.add.reduceat(new, groups.starts, dtype=np.int32)

    return {
        "count_rank": np.log1p(rank_within(page.concept_pages, count.astype(np.float32))),
        "density": np.log(count / page.tokens.page_sizes[page.concept_pages]),
        "blocks": np.log(distinct(block)),
        "share_of_sections": distinct(outline.section[block]) / (outline.headings[page.concept_pages] + 1),
        "held": np.minimum(groups.max(_holder_counts(page)) / count, 1.5),
    }


def _holder_counts(page: Page) -> np.ndarray:
    """For each mention, the count of the commonest longer phrase that starts or ends where it does."""
    first, last = page.mentions.first, page.mentions.last
    count, extra = page.mentions.groups.sizes[page.mentions.concept], last - first
    starting, ending = np.zeros((2, len(page.tokens)), np.intp)
    holder = np.zeros(len(first), np.intp)
    for size in range(min(extra.max(), LONGEST_HOLDER), -1, -1):
        rows = np.flatnonzero(extra == size)
        start, end = first[rows], last[rows]
        holder[rows] = np.maximum(starting[start], ending[end])
        starting[start], ending[end] = np.maximum(starting[start], count[rows]), np.maximum(ending[end], count[rows])
    return holder


def _linked(links: Sequence[Link], offsets: np.ndarray) -> ArrayLike:
    """Whether each offset is in the text of a link to another page."""
    bounds = [bound for start, end, target in links if target[:1] != "#" for bound in (start, end)]
    return np.searchsorted(bounds, offsets, side="right") % 2 if bounds else 0


def _among(values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return look_up(np.sort(wanted), values) >= 0


def _roots(tokens: Tokens) -> np.ndarray:
    """With the number of the page above them. The low bits of a letter are the same in either case."""
    letters = np.frombuffer((tokens.text + " " * ROOT_LETTERS).encode("ascii", "replace"), np.uint8)
    root, size = (tokens.page << ROOT_BITS).astype(np.uint32), tokens.end - tokens.start
    for place in range(ROOT_LETTERS):
        letter = letters[place:].take(tokens.start) % 2**LETTER_BITS * (size > place)
        root |= letter.astype(np.uint32) << np.uint32(LETTER_BITS * place)
    return root


def _roots_of(by_page: list[list[str]]) -> np.ndarray:
    """As `_roots` gives them, of each page's words."""
    return np.array(
        [page << ROOT_BITS | _root(word) for page, words in enumerate(by_page) for word in words], np.uint32
    )


@lru_cache(maxsize=2**12)
def _root(word: str) -> int:
    opening = word[:ROOT_LETTERS].encode("ascii", "replace")
    return sum(letter % 2**LETTER_BITS << LETTER_BITS * place for place, letter in enumerate(opening))
