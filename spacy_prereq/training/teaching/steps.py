"""The teaching model's steps in project.yml."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from random import Random

from ...classifiers.protocol import Classifier
from ...components.concepts import finder_of
from ...components.roles import RoleClassifier
from ...folds import ALL
from ...pipeline import component, load
from .examples import View, views_of
from .fitting import Settings, fit_models, folds_of
from .labels import read_courses
from .validation import held_out, mean_figures

CURVE_SHARES = (1 / 8, 1 / 4, 1 / 2)  # of the courses
logger = logging.getLogger(__name__)


def fit_teaching(
    assets: Path, weights: Path, metrics: Path, unseen: Path | None = None, plot: Path | None = None
) -> None:
    """Fit it on the shipped classifier's scores, and cross-validate it.

    `unseen` gets FAMILY.npz, a model that has not seen that family, for later steps. `plot` gets the learning curve.
    """
    nlp = load()
    classifier = component(nlp, RoleClassifier).classifier
    views = [view for course in read_courses(assets, nlp) for view in views_of(course, finder_of(nlp), classifier)]
    fold_of = folds_of(views)
    models = fit_models(views, classifier, fold_of, Settings())
    weights.write_bytes(models[ALL].to_bytes())
    if unseen:
        unseen.mkdir(parents=True, exist_ok=True)
        for family, fold in fold_of.items():
            (unseen / f"{family}.npz").write_bytes(models[fold].to_bytes())
    decided = list(held_out(views, classifier, models, fold_of))
    mean = {"pages": _pages(views), **mean_figures(decided)}
    logger.info("%s", mean)
    curve = [*(_with_fewer(views, classifier, share) for share in CURVE_SHARES if plot), mean]
    figures = {"mean": mean, "curve": curve, "courses": {each[0].course.name: mean_figures([each]) for each in decided}}
    metrics.parent.mkdir(parents=True, exist_ok=True)
    metrics.write_text(json.dumps(figures, indent=1), encoding="utf-8")
    if plot:
        _plot(curve, plot)


def _pages(views: Sequence[View]) -> int:
    return sum(len(view.examples) for view in views if view.as_published)


def _with_fewer(views: Sequence[View], classifier: Classifier, share: float) -> dict[str, float]:
    """Every course's figures, by models that learned from only this share of the others."""
    names = sorted({view.course.name for view in views})
    Random(0).shuffle(names)
    kept = [view for view in views if names.index(view.course.name) < share * len(names)]
    fold_of, usual = folds_of(views), Settings()
    settings = Settings(round(usual.page_steps * share**0.5), round(usual.corpus_steps * share**0.5))
    models = fit_models(kept, classifier, fold_of, settings)
    return {"pages": _pages(kept), **mean_figures(list(held_out(views, classifier, models, fold_of)))}


def _plot(curve: Sequence[dict[str, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 3), layout="constrained")
    axes, pages = figure.subplots(), [point["pages"] for point in curve]
    for name, label in (("teaches_f1", "What a page teaches"), ("needs_f1", "What it needs")):
        axes.semilogx(pages, [point[name] for point in curve], marker="o", label=label)
    axes.set(xlabel="Model-labelled pages", ylabel="F1, cross-validated")
    axes.set_xticks(pages, [f"{each:,}" for each in pages])
    axes.minorticks_off()
    axes.legend(frameon=False)
    figure.savefig(path, dpi=130)
