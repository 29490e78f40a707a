"""Fitting what compares pages and concepts across a pile: the alternatives, and the concept map."""

import json
import logging
from pathlib import Path

from ...sequencing.weights import ALTERNATIVES, CONCEPT_MAP
from .alternatives import fit_alternatives
from .concept_map import fit_concept_map
from .material import Material

logger = logging.getLogger(__name__)


def fit_piles(assets: Path, folder: Path, metrics: Path, teaching: Path | None = None) -> None:
    """Write both sets of weights to `folder`, and their figures by cross-validation to `metrics`."""
    material, figures = Material(assets, teaching), {}
    for name, fit in ((ALTERNATIVES, fit_alternatives), (CONCEPT_MAP, fit_concept_map)):
        weights, figures[name] = fit(material)
        (folder / f"{name}.npz").write_bytes(weights)
        logger.info("%s: %s", name, figures[name])
    metrics.parent.mkdir(parents=True, exist_ok=True)
    metrics.write_text(json.dumps(figures, indent=1), encoding="utf-8")
