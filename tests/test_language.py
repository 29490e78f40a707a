"""The tokenizer, and what it takes to add a language."""

import pickle
import random
import re
import sys

import numpy as np
import pytest
import spacy
from spacy.tokenizer import Tokenizer

from spacy_prereq import InputError, Term, lang
from spacy_prereq.concepts.finder import ConceptFinder
from spacy_prereq.text.tokenizer import LONG_RUN, Splitter, create_tokenizer, token_pattern
from spacy_prereq.text.tokens import Tokenised, tabulate

FRENCH = """
from dataclasses import replace
from spacy_prereq.lang import get_language

LANGUAGE = replace(
    get_language("en"), code="fr", function_words=frozenset({"le", "les", "de", "des"}), described_words=None,
    lemma=lambda word: word.removesuffix("s").replace("aux", "al"),
)
"""


def test_a_language_is_a_folder(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no rules or weights for the language 'fr'; it has en"):
        lang.get_language("fr")
    (tmp_path / "fr").mkdir()
    (tmp_path / "fr" / "__init__.py").write_text(FRENCH)
    monkeypatch.setattr(lang, "__path__", [*lang.__path__, str(tmp_path)])
    french = lang.get_language.__wrapped__("fr")  # not through the cache, which later tests share
    del sys.modules["spacy_prereq.lang.fr"]
    doc = spacy.blank("fr")("Les signaux numériques passent.")
    attributes = doc.to_array(["ORTH", "IDX", "LENGTH", "TAG", "DEP"])
    for language, expected in ((french, 1), (lang.get_language("en"), 0)):
        finder = ConceptFinder(np.zeros(0), language=language).for_list([Term("signal numérique")])
        tokens = tabulate([Tokenised(doc.text, attributes, [], [])], doc.vocab.strings, language=language)
        assert len(finder(tokens).first) == expected


def test_another_process_gets_its_own_copy_of_a_language():
    assert pickle.loads(pickle.dumps(lang.get_language())) is lang.get_language()


def unbounded(nlp):
    """The tokenizer that version 0.1 saved."""
    prefix = re.compile(r"^(?!['’´‘`]s$|\.[A-Z]{2})[^\w\s]")
    suffix = re.compile(r"(?:['’´‘`][sS]|[^\w\s])$")
    infix = re.compile(r"['’´‘`]s\b|[^\w\s.'’\u00ad\u0300-\u036f]|\.\.+")
    return Tokenizer(nlp.vocab, None, prefix.search, suffix.search, infix.finditer)


def saved_by_0_1(nlp):
    return create_tokenizer(nlp).from_bytes(unbounded(nlp).to_bytes(exclude=["vocab"]), exclude=["vocab"])


@pytest.mark.parametrize("unit", ["=", "-", ".", "*", "'", "()", "'s", "'s)", "a.", "=a", "…", "_", "🙂"])
def test_a_saved_tokenizer_searches_a_long_run_a_bounded_number_of_times(nlp, unit):
    tokenizer, searches = saved_by_0_1(nlp), []
    search = tokenizer.suffix_search
    tokenizer.suffix_search = lambda text: searches.append(len(text)) or search(text)
    for text in (unit * 1000, f"word{unit * 1000}", f"{unit * 1000}word", f"(word{unit * 1000}word)."):
        searches.clear()
        assert tokenizer(text).text == text
        assert len(searches) <= 2 * LONG_RUN


@pytest.mark.parametrize("seed", range(3))
def test_a_saved_tokenizer_cuts_shorter_runs_as_it_did(nlp, seed):
    rng, parts = random.Random(seed), ["word", "A", "'s", ".", "...", "-", "(", ")", "=", "1", '"']
    text = " ".join("".join(rng.choices(parts, k=rng.randint(1, 7))) for _ in range(300))
    assert [token.text for token in saved_by_0_1(nlp)(text)] == [token.text for token in unbounded(nlp)(text)]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("(Newton's laws, e.g., don't.)", "( Newton 's laws , e.g . , don't . )"),
        ("Use .NET or uv.lock: 1..10...", "Use .NET or uv.lock : 1 .. 10 . . ."),
        ("See <https://a.org/b?c=d>.", "See < https://a.org/b?c=d > ."),
        ("well-known C++ 's' cafe\u0301", "well - known C + + ' s ' cafe\u0301"),
    ],
)
def test_tokens(nlp, text, tokens):
    assert [token.text for token in create_tokenizer(nlp)(text)] == tokens.split()


@pytest.mark.parametrize("seed", range(3))
def test_the_splitter_gives_the_tokens_of_a_doc(nlp, seed):
    rng, split = random.Random(seed), Splitter(token_pattern(nlp))
    parts = ["word", "AB", "case", "'s", "’", "s", ".", "..", "-", "(", "1", "http://", "é", "\u0301", "🙂"]
    parts += [" ", " ", " ", "\n", "\u00a0", "\x1c"]
    for size in range(200):
        doc = nlp.tokenizer(text := "".join(rng.choices(parts, k=size % 40)))
        assert split(text).tolist() == doc.to_array(["ORTH", "IDX", "LENGTH"]).tolist(), text
        assert [split.strings[token.orth] for token in doc] == [token.text for token in doc]


def test_a_tokenizer_with_other_rules_is_not_taken_for_the_pattern(nlp):
    other = spacy.blank("en")
    assert token_pattern(other) is None
    other.tokenizer = saved_by_0_1(other)
    assert token_pattern(other) is None
    other.tokenizer = create_tokenizer(other)
    other.tokenizer.add_special_case("cannot", [{"ORTH": "can"}, {"ORTH": "not"}])
    assert token_pattern(other) is None
