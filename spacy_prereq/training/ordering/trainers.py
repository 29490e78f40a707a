"""What fits each ordering to a user's books. Each gives the weights that it changed, by name."""

from collections.abc import Sequence

import numpy as np

from ...classifiers.protocol import Classifier
from ...components.scoring import OrderedBook
from ...folds import ALL
from ...schema import InputError
from ...sequencing.default.model import OrderModel
from ...sequencing.papers.pairwise import Preference
from ...sequencing.sequencer import Sequencer
from ...sequencing.weights import ORDERING, PAIRWISE
from .samples import FEWEST_PAGES, Book, make_samples
from .stages import StagedFit

STEPS = 300


def fit_default(books: Sequence[OrderedBook], classifier: Classifier, sequencer: Sequencer) -> dict[str, bytes]:
    """Adjusts the sequencer's own networks, which have seen many books."""
    random = np.random.default_rng(0)
    samples = [
        sample for book in books for sample in make_samples(Book("tutorial", book, sequencer), classifier, random)
    ]
    if not samples:
        raise InputError(f"an ordering cannot be learnt from fewer than {FEWEST_PAGES} pages")
    start = OrderModel.from_bytes(sequencer.weights[ORDERING])
    return {ORDERING: StagedFit(samples, [ALL] * len(samples), STEPS, start=start).models[ALL].to_bytes()}


def fit_pairwise(books: Sequence[OrderedBook], classifier: Classifier, sequencer: Sequencer) -> dict[str, bytes]:
    """Fits the paper's ranker from nothing."""
    sequences = [sequencer.decide([record for record, _ in book], classifier).documents for book in books]
    return {PAIRWISE: Preference.fit(sequences).to_bytes()}
