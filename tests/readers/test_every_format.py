import random

import pytest
from readers.formats import PARAGRAPHS, TITLE, WRITERS, blocks, styled

import spacy_prereq
from spacy_prereq.material import find, fingerprint, read_entry
from spacy_prereq.schema import InputError, Style

TERMS = ["convection", "dew point", "precipitation"]


@pytest.fixture(scope="module")
def lessons(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    for extension, write in WRITERS.items():
        (folder / f"lesson.{extension}").write_bytes(write(TITLE, PARAGRAPHS))
    return folder


def read(path):
    [source] = read_entry(find(path).entries[0])
    return source


@pytest.mark.parametrize("extension", WRITERS)
def test_gives_the_same_text_title_and_emphasis(lessons, extension):
    source = read(lessons / f"lesson.{extension}")
    assert source.title == TITLE
    assert [text for _, text in blocks(source)] == [TITLE, *(text.replace("**", "") for text in PARAGRAPHS)]
    assert source.blocks[0].kind == "heading"
    assert styled(source, Style.BOLD) == ([] if extension == "txt" else TERMS)
    assert fingerprint(source) == fingerprint(read(lessons / "lesson.html"))


@pytest.mark.parametrize("extension", WRITERS)
def test_gives_the_same_concepts(lessons, extension):
    def concepts(extension, listed):
        [document] = spacy_prereq.analyze(lessons / f"lesson.{extension}", concepts=listed).to_dict()["documents"]
        return {concept["name"]: (concept["count"], concept["role"]) for concept in document["concepts"]}

    listed = [*TERMS, "density"]
    found = concepts(extension, listed)
    assert {name: count for name, (count, _) in found.items()} == dict.fromkeys(listed, 2)
    if extension in ("docx", "pptx"):  # whose coloured title or bullets may tip a phrase that is barely a concept
        for given in (listed, None):
            ours, theirs = concepts(extension, given), concepts("html", given)
            assert [ours[term] for term in TERMS] == [theirs[term] for term in TERMS]
    elif extension != "txt":  # which cannot carry the emphasis
        assert found == concepts("html", listed)
        assert concepts(extension, None) == concepts("html", None)


@pytest.mark.parametrize("extension", WRITERS)
def test_a_damaged_file_is_read_soundly_or_refused_in_one_line(lessons, tmp_path, extension):
    whole, chance = (lessons / f"lesson.{extension}").read_bytes(), random.Random(0)
    for attempt in range(12):
        at = chance.randrange(len(whole))
        path = tmp_path / f"{attempt}.{extension}"
        path.write_bytes(whole[:at] if attempt % 2 else whole[:at] + chance.randbytes(5) + whole[at + 5 :])
        try:
            source = read(path)
        except InputError as error:
            assert str(error).startswith(f"{path.name}: ") and "\n" not in str(error)
        else:
            assert all(0 <= span.start < span.end <= len(source.text) for span in source.blocks + source.runs)
