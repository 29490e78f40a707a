"""Whether an edit has taken from a page an explanation that other pages rely on.

The roles alone do not tell. A page that loses a definition often still passes for the term's teacher, and many a term
is explained with no role to show for it.
"""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from ...lang import get_language
from ...schema import Concept, Document
from ..index import Index
from ..names import key
from .models import log_chance
from .reliance import explains, need_of

LEAST_SCORE = 0.08  # for a page to have explained a term at all
LEAST_RIVAL = 0.05
WORDS_PER_OWN = 2  # the fewest in a passage, for each that the rest of its page lacks
PARAGRAPH = 100  # words. A longer cut is no surer a sign, since one sentence can hold a definition.


class Loss(NamedTuple):
    """The signs that a page no longer explains a term, and that this matters. Chances are logarithms."""

    score: float  # from here on, as the page was
    taught: float
    defined: float
    own_need: float
    is_lesson: float
    sentence_stays: float  # from here on, as it is now
    absent: float
    uses_kept: float  # as shares
    score_kept: float
    still_named: float  # in its title or a heading
    cut: float  # the words that it has lost
    unused: float  # from here on, of the other pages
    need: float  # the highest
    needs: float  # and the sum
    earlier_score: float
    taught_elsewhere: float


def losses(before: Index, page: str, now: Document | None, is_book: bool = True) -> Iterator[tuple[str, Loss]]:
    """Each term that the page may have explained, and that it now uses less. `now` is None if the page has gone.

    In a book only later pages can miss a term, and on a docs site any page can.
    """
    old = before.documents[page]
    concepts = {each.name: each for each in now.concepts} if now else {}
    sentences = {each.evidence.text for each in concepts.values()}
    headings = [now.title, *(each.text for each in now.headings)] if now else []
    cut = math.log1p(min(_words_cut(old, now) if now else old.words, PARAGRAPH))
    for was in old.concepts:
        new = concepts.get(was.name)
        if (was.role != "outcome" and was.score < LEAST_SCORE) or (new and _still_explains(was, new)):
            continue
        if now and not new and keeps_words(old, now, f"{was.name} {was.evidence.text}"):
            continue  # Only the model has let the term go.
        others = {other: each for other, each in before.occurrences[was.name].items() if other != page}
        users = (each for other, each in others.items() if not is_book or before.rank[other] > before.rank[page])
        needs = [need_of(before, each) for each in users if not explains(each)]
        earlier = (each.score for other, each in others.items() if before.rank[other] < before.rank[page])
        yield (
            was.name,
            Loss(
                score=log_chance(was.score),
                taught=was.role == "outcome",
                defined=was.defined,
                own_need=log_chance(was.need),
                is_lesson=old.kind == "lesson",
                sentence_stays=was.evidence.text in sentences,
                absent=new is None,
                uses_kept=new.count / was.count if new else 0,
                score_kept=_share(new, was),
                still_named=any(get_language().title_names(each, was.name) for each in headings),
                cut=cut,
                unused=not needs,
                need=log_chance(max(needs, default=0)),
                needs=log_chance(sum(needs)),
                earlier_score=log_chance(max(earlier, default=0), LEAST_RIVAL),
                taught_elsewhere=any(map(explains, others.values())),
            ),
        )


def _words_cut(old: Document, new: Document) -> int:
    """Where other text has taken their place, the words that are now nowhere on the page show about how many."""
    from ...text.word_index import unpack_words  # which loads NumPy

    then, now = (set(unpack_words([page.word_index])[0].tolist()) for page in (old, new))
    return max(old.words - new.words, WORDS_PER_OWN * len(then - now))


def _still_explains(was: Concept, new: Concept) -> bool:
    is_same = explains(new) and new.evidence.text == was.evidence.text
    is_reworded = new.defined and get_language().defines(new.evidence.text, new.name)
    return new.corrected or new.count >= was.count or is_same or is_reworded


def _share(new: Concept | None, was: Concept) -> float:
    return min(new.score / max(was.score, LEAST_SCORE), 1) if new else 0


def keeps_words(old: Document, new: Document, text: str) -> bool:
    """Whether the page has the words of this text about as often as before."""
    from ...text.word_index import count_words  # which loads NumPy

    counts = count_words([old.word_index, new.word_index], list(map(key, re.findall(r"[^\s,;:()]+\b", text))))
    return any(counts) and all(each.get(1, 0) >= each.get(0, 0) for each in counts)
