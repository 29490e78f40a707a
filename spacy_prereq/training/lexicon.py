"""Cut spaCy's million-word tables of English down to the lexicon that ships with the model."""

import json
from typing import Any

import numpy as np
import srsly
from spacy.strings import get_string_id

from ..lang import Usage, word_hash
from ..lang.en import lexicon
from ..lang.en.lexicon import STEPS, UNKNOWN
from ..text import words

SIZE, DESCRIBED = 80_000, 60_000
ABSENT = -21.0
ENTRY = np.dtype([("hash", "u8"), ("cluster", "u4"), ("rarity", "u1"), ("proper", "i1"), ("classes", "u2")])
CLASSES = {"noun": lexicon.NOUN, "verb": lexicon.VERB, "adj": lexicon.ADJECTIVE, "adv": lexicon.ADVERB}


def lookup_table(name: str) -> Any:
    """One of spaCy's tables for English."""
    import spacy_lookups_data

    return srsly.read_gzip_json(f"{spacy_lookups_data.en[name]}.gz")


def build_lexicon() -> None:
    """No file is compressed, since every run reads them all."""
    forms = lookup_table("lemma_exc")
    irregular = {"nouns": forms["noun"], "verbs": sorted(forms["verb"])}
    lexicon.IRREGULAR_FILE.write_text(json.dumps(irregular, separators=(",", ":")) + "\n", encoding="ascii")
    probability = lookup_table("lexeme_prob")
    usage = _commonest(probability, lookup_table("lexeme_cluster"))
    for name, lemmas in lookup_table("lemma_index").items():
        for word in lemmas:
            known = usage.get(word, UNKNOWN)
            usage[word] = known._replace(classes=known.classes | CLASSES[name])
    entries = sorted(usage, key=word_hash)
    rarity, cluster, proper, classes = np.array([usage[word] for word in entries]).T
    table = np.zeros(len(entries), ENTRY)
    table["hash"], table["cluster"], table["classes"] = (
        np.array([*map(word_hash, entries)], np.uint64),
        cluster,
        classes,
    )
    table["rarity"], table["proper"] = np.rint(STEPS * rarity), np.rint(STEPS * proper)
    np.save(lexicon.LEXICON_FILE, table)
    _describe(sorted(probability, key=lambda spelling: (-probability[spelling], spelling))[:DESCRIBED])


def _commonest(probability: dict[str, float], cluster: dict[str, int]) -> dict[str, Usage]:
    usage = {}
    for word in {word.lower() for word in probability if word.isalpha()}:
        lower = probability.get(word, ABSENT)
        capital = max(probability.get(form, ABSENT) for form in (word.title(), word.upper()))
        usual = word if lower >= capital else word.title()
        rarity = min(-np.logaddexp(lower, capital), UNKNOWN.rarity)
        usage[word] = Usage(round(rarity, 1), cluster.get(usual, 0), round(capital - lower, 1))
    return {word: usage[word] for word in sorted(usage, key=lambda word: (usage[word].rarity, word))[:SIZE]}


def _describe(spellings: list[str]) -> None:
    spellings = sorted(spellings, key=get_string_id)
    table = np.array([(get_string_id(text), *words.describe(text, "lemma")) for text in spellings], np.uint64)
    np.save(lexicon.DESCRIBED_FILE, np.ascontiguousarray(table.T))
