"""A command that one page teaches is also found where another shows it only in a listing."""

import re
from functools import lru_cache

import numpy as np

from ..arrays import distinct, look_up
from ..features.in_corpus import SIGNAL
from ..schema import Concept, Document, Evidence
from .table import ConceptTable

MOSTLY_CODE = 0.5  # of a concept's mentions on a page that teaches it
LONGEST_LINE = 160
# One plain word, such as `list`, is too easily something else.
_DISTINCTIVE = re.compile(r"\w[ _.:-]+\w|[a-z][A-Z]|^[A-Z]{3}")
_WORD = re.compile(r"\w+")


def add_uses_in_listings(
    table: ConceptTable, taught: np.ndarray, names: dict[int, str], documents: list[Document]
) -> None:
    """Each becomes a mention, with its line of code as evidence. `taught` has one entry a row of the table."""
    commands = {}
    for page in distinct(table.page[taught]).tolist():
        rows, signals = table.rows(page), table.records[page].signals
        assert signals is not None
        for concept in table.concept[rows][taught[rows] & (signals[:, SIGNAL["code"]] >= MOSTLY_CODE)].tolist():
            if _DISTINCTIVE.search(name := names.get(concept, "")):
                commands[int(table.keys[concept]) % 2**32] = name
    keys = np.array(sorted(commands), np.uint32)
    for record, document in zip(table.records, documents, strict=True) if commands else ():
        found = look_up(keys, record.code_keys)
        if not (used := {commands[key] for key in keys[found[found >= 0]].tolist()}):
            continue
        code = record.code.decode()
        for name in sorted(used - {concept.name for concept in document.concepts}):
            if matches := list(_pattern(name).finditer(code)):
                at = matches[0].start()
                opening = max(code.rfind("\n", 0, at) + 1, at - LONGEST_LINE // 2)
                text = code[opening : opening + LONGEST_LINE].partition("\n")[0].strip()
                offset = record.listings[record.listings[:, 0].searchsorted(at, side="right") - 1, 1]
                line = record.lines[max(record.lines[:, 0].searchsorted(offset, side="right") - 1, 0), 1]
                document.concepts.append(Concept(name, "mention", 0.0, len(matches), Evidence(text, int(line))))


@lru_cache(maxsize=2**12)
def _pattern(name: str) -> re.Pattern[str]:
    """The boundary is checked after the first word, since `re` looks for a literal opening far more quickly."""
    first, *rest = _WORD.findall(name)
    return re.compile(r"[ .:-]{1,2}".join([rf"{first}(?<=\b{first})", *rest]) + r"\b")
