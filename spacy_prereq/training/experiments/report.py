"""An experiment's results, as Markdown, JSON and plots."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

Cell = float | int | str | list[float] | None  # a list has a value for each fold or topic
Table = Mapping[str, Mapping[str, Cell]]  # by row, then by column
logger = logging.getLogger(__name__)


class Report:
    def __init__(self, folder: Path, title: str) -> None:
        self.folder = folder
        self._lines, self._tables = [f"# {title}", ""], dict[str, Any]()

    def note(self, text: str) -> None:
        self._lines += [text, ""]

    def table(self, title: str, rows: Table) -> None:
        logger.info("%s", title)
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
        lines = [["", *columns], ["---"] * (len(columns) + 1)]
        lines += [[name, *(_shown(row.get(column)) for column in columns)] for name, row in rows.items()]
        self._lines += [f"## {title}", "", *(f"| {' | '.join(cells)} |" for cells in lines), ""]
        self._tables[title] = rows
        self.save()  # A long run that is stopped keeps what it has.

    def plot(self, name: str, figure: Figure) -> None:
        figure.savefig(self.folder / f"{name}.png", dpi=80)
        self.note(f"![{name}]({name}.png)")

    def save(self) -> None:
        (self.folder / "results.md").write_text("\n".join(self._lines), encoding="utf-8")
        (self.folder / "results.json").write_text(json.dumps(self._tables, indent=1), encoding="utf-8")


def _shown(cell: Cell) -> str:
    if isinstance(cell, list):
        return f"{np.mean(cell):.3f} ± {np.std(cell):.3f}" if cell else ""
    return f"{cell:.3f}" if isinstance(cell, float) else "" if cell is None else str(cell)


def _mean(cell: Cell) -> float:
    return float(np.mean(cell)) if isinstance(cell, list | float) and cell != [] else np.nan


def _panels(count: int) -> tuple[Figure, list[Any]]:
    across = min(count, 3)
    down = -(-count // across)
    figure = Figure((max(4 * across, 5), 3.2 * down), layout="constrained")
    return figure, [figure.add_subplot(down, across, index + 1) for index in range(count)]


def line_plot(panels: Mapping[str, Table], across: str, up: str) -> Figure:
    """A panel for each table, with a line for each of its rows."""
    figure, all_axes = _panels(len(panels))
    for axes, (title, rows) in zip(all_axes, panels.items(), strict=True):
        for name, row in rows.items():
            axes.plot(list(row), [_mean(cell) for cell in row.values()], marker="o", markersize=3, label=name)
        axes.set(title=title, xlabel=across, ylabel=up)
    all_axes[0].legend(fontsize="x-small")
    return figure


def bar_plot(panels: Mapping[str, Table], up: str) -> Figure:
    """A panel for each table, with a group of bars for each of its columns."""
    figure, all_axes = _panels(len(panels))
    for axes, (title, rows) in zip(all_axes, panels.items(), strict=True):
        columns, width = list(next(iter(rows.values()))), 0.8 / len(rows)
        for index, (name, row) in enumerate(rows.items()):
            places = np.arange(len(columns)) - 0.4 + (index + 0.5) * width
            axes.bar(places, [_mean(cell) for cell in row.values()], width, label=name)
        axes.set(title=title, ylabel=up, ylim=(0, 1), xticks=range(len(columns)), xticklabels=columns)
    all_axes[-1].legend(fontsize="x-small")
    return figure


def posterior_plot(
    posteriors: Mapping[str, Mapping[str, float]], order: Sequence[str], taught_on: Mapping[str, str] | None = None
) -> Figure:
    """For each concept, its posterior over the documents in `order`. The one that truly teaches it is red."""
    figure, all_axes = _panels(len(posteriors))
    place = {id: index + 1 for index, id in enumerate(order)}
    for axes, (concept, shares) in zip(all_axes, posteriors.items(), strict=True):
        places = [place[id] for id in shares]
        colours = ["tab:red" if id == (taught_on or {}).get(concept) else "tab:blue" for id in shares]
        axes.vlines(places, 0, list(shares.values()), colours)
        axes.scatter(places, list(shares.values()), 12, colours)
        axes.set(xlabel="unit", ylabel="posterior", xlim=(0, len(order) + 1), ylim=(0, None))
        axes.set_title(concept, parse_math=False)
    return figure
