"""From probabilities to roles. The thresholds were chosen by cross-validation on the model-labelled courses."""

from typing import NamedTuple

import numpy as np

from ..arrays import rank_within
from ..classifiers.protocol import EARLIER, LATER, OTHER, TAUGHT
from ..lang import get_language
from ..teaching.appraisal import DEFINED, EXPLAINS, NEEDS, NO_TERM, TEACHES, USES
from ..text.folding import key_of
from .batches import PageBatch
from .selection import placeholders, without_rivals
from .subjects import with_subjects
from .table import ConceptTable
from .teaching import Opinions
from .variants import discounted

# A term's importance is the chance that it is main or needed, plus this much of the chance of the lesser class.
EXPLAINS_WORTH, USES_WORTH = 0.25, 0.25
LEAST_MAIN, LEAST_SOLE_MAIN, LEAST_NEED = 0.25, 0.12, 0.17
ORPHAN_PAGES, LEAST_ADOPTED = 2, 0.2
MOST_DOUBTFUL, SURE_MAIN, SURE_NEED = 5, 0.5, 0.4  # After a page's first five, only the sure ones count.
# The chance of a defining sentence: for a term that the classifier would put in a glossary, and for any other.
LEAST_DEFINED, SURE_DEFINED = 0.5, 0.72
# For the first sort, where a concept list or the authors' emphasis says what is a term; and where next to no
# definition is emphasised, as the chances are then all lower: the teaching model has learned to expect emphasis.
LEAST_IF_VOUCHED = 0.08
FEW_MARKS = 0.5  # emphasised concepts of any sort, for each definition, in text that is as good as plain
MARKS_TERMS = 0.9  # Authors who emphasise this share of their definitions have said which terms they define.
LEAST_ASSUMED = 0.45  # the mean chance of being a term, for a concept that no page teaches or needs
LEAST_TERM = 0.15  # and for one use of any concept


class Decision(NamedTuple):
    """Each array has one entry for each row of the ConceptTable."""

    main: np.ndarray
    defined: np.ndarray
    needed: np.ndarray  # a prerequisite, unless it is used once or twice and either signposted or `passing`
    passing: np.ndarray
    shown: np.ndarray  # it stands as a concept of its page
    importance: np.ndarray  # within its role. Of two that are equal, the one used more comes first.
    score: np.ndarray
    focus: np.ndarray
    need: np.ndarray
    reliance: np.ndarray

    @property
    def taught(self) -> np.ndarray:
        return self.main | self.defined


def by_teaching(table: ConceptTable, batches: list[PageBatch], opinions: Opinions, forced: np.ndarray) -> Decision:
    """With the teaching model. `forced` flags the concepts that stand wherever they are used."""
    chances, by_classifier = opinions.chances, table.classes[:, TAUGHT]
    teaches, explains, needs, uses = (chances[:, name].astype(np.float32) for name in (TEACHES, EXPLAINS, NEEDS, USES))
    term, as_main, as_need = 1 - chances[:, NO_TERM], teaches + EXPLAINS_WORTH * explains, needs + USES_WORTH * uses
    furniture = np.isin(table.keys, np.array(list(map(key_of, get_language().course_parts)), np.uint64))
    as_main[(furniture & ~forced)[table.concept]] = 0
    as_outcome, defined = as_main >= as_need, _defined(table, chances[:, DEFINED])
    worth, undiscounted = np.maximum(as_main, as_need), as_main
    for batch in () if table.listed else batches:
        mentions, rows = batch.mentions(), batch.rows
        defined[rows] = without_rivals(mentions, by_classifier[rows] + chances[rows, DEFINED] / 10, defined[rows])
        text = batch.text()
        made_up = placeholders(text, mentions, defined[rows] | (worth[rows] >= LEAST_SOLE_MAIN))
        defined[rows][made_up], worth[rows][made_up], term[rows][made_up] = False, 0, 0
        for role in (as_outcome[rows], ~as_outcome[rows]):
            worth[rows][role] = discounted(text, mentions, batch.page, worth[rows] * role, LEAST_SOLE_MAIN)[role]
    as_main, as_need = np.where(as_outcome, worth, as_main), np.where(as_outcome, as_need, worth)
    main = as_outcome & (as_main >= LEAST_SOLE_MAIN)
    rank, is_lesson = _ranks(table, as_main, main), np.array([record.kind == "lesson" for record in table.records])
    main &= (as_main >= np.where(rank < MOST_DOUBTFUL, LEAST_MAIN, SURE_MAIN)) | ((rank == 0) & is_lesson[table.page])
    taught = main | defined
    needed = ~taught & (term > 0) & (as_need >= LEAST_NEED) & (needs + uses > teaches + explains)
    needed &= (_ranks(table, as_need, needed) < MOST_DOUBTFUL) | (as_need >= SURE_NEED)
    main[adopted := _teachers_of_orphans(table, undiscounted * (term > 0), taught, needed)] = True
    taught[adopted], needed[adopted] = True, False
    vocabulary = _vocabulary(table, term, taught | needed, forced)
    anywhere = forced | (np.bincount(table.concept[defined], minlength=len(table.keys)) > 0)
    in_use = (vocabulary[table.concept] & (term >= LEAST_TERM)) | anywhere[table.concept]
    return Decision(
        main=main,
        defined=defined,
        needed=needed,
        passing=np.zeros(len(main), bool),
        shown=taught | needed | in_use,
        importance=np.where(taught, as_main, as_need),
        score=(by_classifier + teaches + explains) / 2,
        focus=teaches,
        need=opinions.need,
        reliance=opinions.reliance,
    )


def by_classifier(table: ConceptTable, batches: list[PageBatch], forced: np.ndarray) -> Decision:
    """For a classifier that the teaching model cannot build on. What it takes for taught is main and defined."""
    other, scores, earlier, later = (table.classes[:, name] for name in (OTHER, TAUGHT, EARLIER, LATER))
    taught, zeros = scores >= table.threshold, np.zeros(len(scores), np.float32)
    if not table.listed:
        taught = with_subjects(table, batches, taught)
        for batch in batches:
            taught[batch.rows] = without_rivals(batch.mentions(), scores[batch.rows], taught[batch.rows])
    passing = (other > 1 - LEAST_TERM) | (later > 3 * earlier)
    shown = _vocabulary(table, 1 - other, taught, forced)[table.concept]
    return Decision(taught, taught, ~taught, passing, shown, scores * taught, scores, zeros, zeros, earlier)


def _teachers_of_orphans(table: ConceptTable, worth: np.ndarray, taught: np.ndarray, needed: np.ndarray) -> np.ndarray:
    """For each concept that several pages need and none teaches, the row that comes nearest to it, if any is near."""
    orphan = np.bincount(table.concept[needed], minlength=len(table.keys)) >= ORPHAN_PAGES
    orphan[table.concept[taught]] = False
    rows = np.flatnonzero(orphan[table.concept] & (worth >= LEAST_ADOPTED))
    return rows[rank_within(table.concept[rows], worth[rows]) == 0]


def _ranks(table: ConceptTable, worth: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Of each chosen row among those of its page."""
    ranks = np.zeros(len(worth), np.int32)
    ranks[chosen] = rank_within(table.page[chosen], worth[chosen])
    return ranks


def _vocabulary(table: ConceptTable, term: np.ndarray, decided: np.ndarray, forced: np.ndarray) -> np.ndarray:
    """For each concept: whether it has a role on some page, or is plainly a term."""
    pages = np.bincount(table.concept, minlength=len(table.keys))
    vocabulary = forced | (np.bincount(table.concept, term, len(table.keys)) >= LEAST_ASSUMED * pages)
    vocabulary[table.concept[decided]] = True
    return vocabulary


def _defined(table: ConceptTable, chance: np.ndarray) -> np.ndarray:
    marked = np.zeros(len(chance), bool)
    for start, record in zip(table.starts.tolist(), table.records, strict=False):
        concepts = record.marks[:, 1]
        marked[start + concepts[concepts >= 0]] = True
    by_classifier, sure = table.classes[:, TAUGHT] >= table.threshold, chance >= SURE_DEFINED
    clear = sure | (by_classifier & (chance >= LEAST_DEFINED))
    if np.count_nonzero(clear & marked) > MARKS_TERMS * np.count_nonzero(clear):
        return (sure & marked) | (by_classifier & (chance >= LEAST_IF_VOUCHED))
    definitions, emphasised = np.count_nonzero(by_classifier), np.count_nonzero(by_classifier & marked)
    is_plain = emphasised <= (1 - MARKS_TERMS) * definitions or np.count_nonzero(marked) <= FEW_MARKS * definitions
    return sure | (by_classifier & (chance >= LEAST_IF_VOUCHED)) if table.listed or is_plain else clear
