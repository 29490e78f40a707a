"""Cut spaCy's million-word tables of English down to the lexicon that ships with the model."""

from pathlib import Path

import numpy as np

from ..text.lexicon import UNKNOWN, USAGE_FILE, lookup_table

SIZE = 80_000
ABSENT = -21.0


def build_lexicon(path: Path = USAGE_FILE) -> None:
    probability, cluster = lookup_table("lexeme_prob"), lookup_table("lexeme_cluster")
    usage = {}
    for word in {word.lower() for word in probability if word.isalpha()}:
        lower = probability.get(word, ABSENT)
        capital = max(probability.get(form, ABSENT) for form in (word.title(), word.upper()))
        usual = word if lower >= capital else word.title()
        rarity = min(-np.logaddexp(lower, capital), UNKNOWN.rarity)
        usage[word] = (round(rarity, 1), cluster.get(usual, 0), round(capital - lower, 1))
    words = sorted(usage, key=lambda word: (usage[word][0], word))[:SIZE]
    text = np.frombuffer(" ".join(words).encode(), np.uint8)
    np.savez_compressed(path, words=text, usage=np.array([usage[word] for word in words], np.float32))
