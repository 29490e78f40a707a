"""Fits the definition scorer that ships with this plug-in. `fit_reader.py` then adds the reader.

usage: python fit_weights.py PIPELINE CORPUS

PIPELINE and CORPUS are `training/model-best` and `corpus/train`, from the spaCy project's `train` and `corpus` steps.
"""

import logging
import sys
from pathlib import Path

from spacy_prereq_encoder import EncoderClassifier

from spacy_prereq import load
from spacy_prereq.components.concepts import finder_of
from spacy_prereq.components.examples import LabelledCorpus, LabelledPages
from spacy_prereq.training.corpus import read_corpus

if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("spacy_prereq").setLevel(logging.INFO)
    nlp, classifier = load(sys.argv[1]), EncoderClassifier(afresh=True)
    pages = LabelledPages.from_docs(read_corpus(nlp, Path(sys.argv[2])), nlp)
    classifier.fit(LabelledCorpus(pages, finder_of(nlp), classifier.templates))
    classifier.weights_file.write_bytes(classifier.to_bytes())
