"""Pages with tags and dependencies. Parsing costs more than all the rest, so it is done once and kept."""

import logging
from functools import cache
from hashlib import blake2b
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.strings import get_string_id
from spacy.tokens import DocBin

from ...annotations import put_source
from ...components.conversion import read_tokens
from ...components.examples import LabelledPage
from ...files import atomic_write
from ...schema import InputError
from ..books import Unit
from ..corpus import labelled_docs

TAGGER = "en_core_web_sm"
logger = logging.getLogger(__name__)


@cache
def _tagger() -> Language:
    if not spacy.util.is_package(TAGGER):
        raise InputError(f"the experiments need {TAGGER}; get it with `python -m spacy download {TAGGER}`")
    return spacy.load(TAGGER, exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])


def tagged(units: list[Unit], cache_folder: Path) -> list[LabelledPage]:
    nlp = _tagger()
    digest = blake2b(nlp.meta["version"].encode(), digest_size=8)
    for source, _ in units:
        digest.update(source.text.encode(errors="replace") + b"\0")
    path = cache_folder / f"{digest.hexdigest()}.spacy"
    if not path.exists():
        logger.info("parsing %s", units[0].labels.book)
        parsed = DocBin(["ORTH", "TAG", "HEAD", "DEP"], docs=nlp.pipe(labelled_docs(nlp, units), batch_size=4))
        cache_folder.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            file.write(parsed.to_bytes())
    formatting = nlp.create_pipe("prereq_formatting")
    pages = []
    for (source, labels), doc in zip(units, DocBin().from_disk(path).get_docs(nlp.vocab), strict=True):
        put_source(doc, source)
        pages.append(LabelledPage(source, read_tokens(formatting(doc), "lemma"), labels))
    return pages


def tag_names() -> dict[int, str]:
    return {get_string_id(tag): tag for tag in _tagger().pipe_labels["tagger"]}
