"""Labutov, Huang, Brusilovsky and He (2017): Figure 8, prerequisite documents by their depth in the authors' graph."""

import json
from collections.abc import Mapping
from pathlib import Path

import networkx as nx
import numpy as np
from scipy import sparse
from sklearn.metrics import roc_auc_score

from ...classifiers.papers.contexts import ContextClassifier
from ...classifiers.papers.logistic import Logistic
from ...components.examples import LabelledPage
from ...components.roles import RoleClassifier
from ...material import find, read_entry
from ...pipeline import component
from ...schema import InputError, Labels
from ...sequencing.papers.prerequisites import by_overlap, by_roles, by_similarity
from ..books import Unit
from .material import Library, documents_of
from .report import Cell, Report, line_plot
from .tagging import tagged

DEPTHS = (1, 2, 3, 4, 6, 10)
QUICK_PAGES = 60


def read_course(folder: Path, library: Library) -> list[LabelledPage]:
    """`gold.json` lists `units`, each with a `file` in `pages/`, its `outcomes`, and the files that it `requires`."""
    try:
        listed = json.loads((folder / "gold.json").read_bytes())["units"]
        gold = {unit["file"]: (tuple(unit["outcomes"] or ()), tuple(unit["requires"] or ())) for unit in listed}
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder / 'gold.json'}: it does not list units with file, outcomes and requires") from error
    entries = [entry for entry in find(folder / "pages", split=0).entries if entry.id in gold]
    sources = [source for entry in entries[: QUICK_PAGES if library.quick else None] for source in read_entry(entry)]
    # The outcomes serve only as the course's concept list.
    units = [
        Unit(source, Labels(folder.name, position, unlabelled=gold[source.id][0], requires=gold[source.id][1]))
        for position, source in enumerate(sources)
    ]
    return tagged(units, library.cache)


def depths(pages: list[LabelledPage]) -> np.ndarray:
    """At [i, j], the fewest of the authors' links from i to j, or infinity."""
    graph = nx.DiGraph((needed, page.source.id) for page in pages for needed in page.labels.requires)
    graph.add_nodes_from(ids := [page.source.id for page in pages])
    return sparse.csgraph.shortest_path(nx.to_numpy_array(graph, ids), unweighted=True)


def auc_by_depth(scores: sparse.csr_array, depth: np.ndarray) -> dict[str, Cell]:
    """Pairs within each depth, against the pairs that no path joins in that direction."""
    dense, figures = scores.toarray(), dict[str, Cell]()
    for most in DEPTHS:
        pairs = ((depth > 0) & (depth <= most)) | np.isinf(depth)
        figures[str(most)] = float(roc_auc_score(np.isfinite(depth[pairs]), dense[pairs]))
    return figures


def report_depths(
    report: Report, library: Library, courses: Mapping[str, list[LabelledPage]], models: Mapping[str, ContextClassifier]
) -> None:
    shipped, tables = component(library.nlp, RoleClassifier).classifier, {}
    for course, pages in courses.items():
        examples, depth = library.examples(pages, Logistic.templates), depths(pages)
        rows = Logistic().tabulate(examples)
        scores = {name: model.predict_rows(rows).scores for name, model in models.items()}
        scores["our default, as shipped"] = library.refined_scores(pages, shipped)
        documents = {name: documents_of(pages, examples, each) for name, each in scores.items()}
        any_roles = next(iter(documents.values()))
        matrices = {name: by_roles(each) for name, each in documents.items()}
        matrices |= {"overlap baseline": by_overlap(any_roles), "similarity baseline": by_similarity(any_roles)}
        tables[course] = {name: auc_by_depth(matrix, depth) for name, matrix in matrices.items()}
        report.table(f"Figure 8: AUC by greatest prerequisite depth, {course}", tables[course])
    report.plot("figure-8", line_plot(tables, "greatest depth", "AUC"))
