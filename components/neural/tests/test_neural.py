"""These need the plug-in to be installed."""

import pytest

import spacy_prereq
from spacy_prereq.cli import main


def train(tmp_path, name):
    pages, labels = tmp_path / "seen", str(tmp_path / "seen.csv")
    options = ["--labels", labels, "--complete", "--classifier", "neural", "--set", "window=2"]
    assert main(["train", str(pages), *options, "-o", str(tmp_path / name)]) == 0
    return tmp_path / name


def test_info_lists_it(capsys):
    main(["info"])
    assert "neural" in capsys.readouterr().out


def test_with_no_weights_it_names_the_training_command(tmp_path, write_book):
    write_book(tmp_path / "pages", 0, pages=12)
    with pytest.raises(spacy_prereq.InputError, match="spacy-prereq train --classifier neural"):
        spacy_prereq.analyze(tmp_path / "pages", classifier="neural")


def test_it_learns_a_defining_context_and_trains_repeatably(tmp_path, write_book):
    write_book(tmp_path / "seen", 0, pages=12)
    terms = write_book(tmp_path / "unseen", 1, pages=12)
    first, second = (spacy_prereq.analyze(tmp_path / "unseen", concepts=terms, model=train(tmp_path, n)) for n in "ab")
    assert {page.id: page.named("outcome") for page in first.documents} == {f"{term}.md": [term] for term in terms}
    assert first.to_dict() == second.to_dict()
