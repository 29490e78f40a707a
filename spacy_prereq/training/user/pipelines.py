"""The same steps as `spacy train` and `spacy evaluate`, on a config that is built for the job."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.training import Corpus
from spacy.training.initialize import init_nlp
from thinc.api import Config, ConfigValidationError

from ... import registry
from ...components.concepts import ConceptRuler, finder_of
from ...components.examples import LabelledPages
from ...components.roles import RoleClassifier
from ...components.scoring import ordered_books, score_ordering
from ...course.ownership import FOLDER_CHECKSUM, check_folder_replaceable, sign_folder
from ...pipeline import COMPONENTS, Recipe, component
from ...schema import InputError, Term

TAGGING = ("tok2vec", "transformer", "tagger", "parser")
SAVED = {"config.cfg", "meta.json", "tokenizer", "vocab", FOLDER_CHECKSUM, *COMPONENTS, *TAGGING}


def build_config(
    classifier: str = "default",
    settings: Mapping[str, Any] | None = None,
    matching: str | None = None,
    tagger: str | None = None,
    method: str | None = None,
    fit_classifier: bool = True,
) -> Config:
    """`tagger` names a spaCy pipeline whose tagger and parser go first, and are saved with the result.

    `method` names an ordering to fit as well or, without `fit_classifier`, alone.
    """
    settings = dict(settings or {})
    try:
        registry.classifiers.get(classifier)
        spacy.registry.resolve({"classifier": {"@prereq_classifiers": classifier, **settings}})
    except ConfigValidationError as error:
        causes = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors)
        raise InputError(f"the classifier {classifier!r} cannot take these settings: {causes}") from error
    config = Recipe(classifier=classifier, matching=matching).build().config.copy()
    config["components"]["prereq_roles"]["classifier"] |= settings
    config["initialize"]["components"]["prereq_concepts"] = {
        "fit": fit_classifier and classifier == "default",
        "afresh": bool(settings.get("afresh")),
    }
    if method is not None:
        registry.ordering_trainers.get(method)
        config["components"]["prereq_roles"]["sequencer"]["method"] = method
        config["initialize"]["components"]["prereq_roles"] = {"fit_classifier": fit_classifier, "fit_ordering": True}
    if tagger:
        try:
            source = spacy.load(tagger)
        except OSError as error:
            raise InputError(f"{tagger}: no such spaCy pipeline; try `python -m spacy download {tagger}`") from error
        names = [name for name in source.pipe_names if name in TAGGING]
        if "tagger" not in names:
            raise InputError(f"{tagger}: this pipeline has no tagger")
        config["components"] |= {name: {"source": tagger} for name in names}
        config["nlp"] |= {"pipeline": names + config["nlp"]["pipeline"], "tokenizer": source.config["nlp"]["tokenizer"]}
        config["training"]["frozen_components"] = names
        config["initialize"]["vectors"] = tagger if len(source.vocab.vectors) else None
    return config


def train(config: Config, corpus: Path, terms: Sequence[Term] = (), listed: bool = True) -> Language:
    """`terms` give the labels' aliases. The result does not keep them, so that it works on other material.

    Unless they are `listed` by the user, it is judged as it will be used: with no list.
    """
    config = config.copy()
    config["paths"] |= {"train": str(corpus), "dev": str(corpus)}
    with tempfile.TemporaryDirectory() as scratch:
        if terms:
            listing = Path(scratch, "terms.json")
            listing.write_text(json.dumps([term._asdict() for term in terms]), encoding="utf-8")
            config["initialize"]["components"]["prereq_concepts"] |= {"terms": str(listing), "discover": not listed}
        nlp = init_nlp(config)
    ruler = component(nlp, ConceptRuler)
    ruler.finder = ruler.finder.for_discovery()
    for setting in ("terms", "discover"):
        nlp.config["initialize"]["components"]["prereq_concepts"].pop(setting, None)
    nlp.config["paths"] |= {"train": None, "dev": None}
    return nlp


def evaluate(nlp: Language, corpus: Path) -> dict[str, Any]:
    """The scores of the roles, under spaCy's names for them."""
    scores = nlp.evaluate(Corpus(corpus)(nlp))
    if scores["prereq_f"] is None:
        raise InputError(f"{corpus}: it holds no labelled pages")
    return {name: value for name, value in scores.items() if name.startswith("prereq_")}


def evaluate_ordering(nlp: Language, corpus: Path, method: str) -> dict[str, Any]:
    """How far the order that `method` gives from content alone is from the corpus's own."""
    roles, finder = component(nlp, RoleClassifier), finder_of(nlp)
    pages = LabelledPages.from_examples(Corpus(corpus)(nlp), nlp, finder.matching, roles.spans_key)
    sequencer = replace(roles.sequencer, method=method)
    books = ordered_books(pages, finder, roles.classifier, sequencer)
    return {"prereq_order_distance": score_ordering(books, roles.classifier, sequencer)}


def check_folder(folder: Path, force: bool = False) -> None:
    """A saved pipeline may be replaced, a changed one only with `force`, and never a folder that holds other files."""
    if not folder.resolve().parent.is_dir():
        raise InputError(f"{folder}: the folder that should hold it does not exist")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file, and a model is saved as a folder")
    names = {path.name for path in folder.iterdir()} if folder.exists() else set()
    if names and ("prereq_roles" not in names or names - SAVED):
        raise InputError(f"{folder}: it holds other files than a saved model's; choose a new folder")
    if not force:
        check_folder_replaceable(folder)


def save_pipeline(nlp: Language, folder: Path, force: bool = False) -> None:
    """An earlier model stays until the new one is whole."""
    check_folder(folder, force)
    target = folder.resolve()
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        nlp.to_disk(Path(scratch, "new"))
        sign_folder(Path(scratch, "new"))
        if target.exists():
            target.rename(Path(scratch, "old"))
        Path(scratch, "new").rename(target)
