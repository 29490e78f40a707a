import pytest
from editor.editing import Editor

from spacy_prereq.editor import watching


@pytest.fixture(autouse=True)
def no_rest(monkeypatch):
    monkeypatch.setattr(watching, "REST", 0)


@pytest.fixture
def editor(lessons, tmp_path):
    return Editor(lessons, tmp_path / "corrections.txt")
