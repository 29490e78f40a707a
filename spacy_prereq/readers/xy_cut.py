"""The order in which to read boxes of text, by a recursive XY-cut."""

from typing import Generic, NamedTuple, TypeVar

Content = TypeVar("Content")

_MOST_BOXES = 200  # beyond this it is a drawing, with no order to find
_OVERLAP = 0.15  # of a box's width or height, at each side; boxes are drawn larger than their text
_LONGEST_LABEL = 40  # characters
_X, _Y = 0, 1


class Box(NamedTuple, Generic[Content]):
    start: tuple[float, float]  # left and top
    size: tuple[float, float]
    length: int  # of its text
    content: Content


def reading_order(boxes: list[Box[Content]]) -> list[Box[Content]]:
    """Columns are read one after another, but for a grid with labels down its left side, which is read by rows."""
    if 1 < len(boxes) <= _MOST_BOXES:
        rows, columns = _bands(boxes, _Y), _bands(boxes, _X)
        parts = _joined(rows) if len(columns) == 1 else rows if _reads_by_rows(rows, columns) else columns
        if len(parts) > 1:
            return [box for part in parts for box in reading_order(part)]
    return sorted(boxes, key=lambda box: box.start[::-1])


def _bands(boxes: list[Box[Content]], axis: int) -> list[list[Box[Content]]]:
    """The groups that clear gaps along this axis part."""
    bands: list[list[Box[Content]]] = []
    reach = float("-inf")
    for box in sorted(boxes, key=lambda box: box.start[axis] + _OVERLAP * box.size[axis]):
        if box.start[axis] + _OVERLAP * box.size[axis] > reach:
            bands.append([])
        bands[-1].append(box)
        reach = max(reach, box.start[axis] + (1 - _OVERLAP) * box.size[axis])
    return bands


def _joined(rows: list[list[Box[Content]]]) -> list[list[Box[Content]]]:
    """Rows that stand in the same columns stay together, between the boxes that span them."""
    parts = rows[:1]
    for row in rows[1:]:
        if len(_bands(parts[-1], _X)) > 1 and len(_bands(parts[-1] + row, _X)) > 1:
            parts[-1] = parts[-1] + row
        else:
            parts.append(row)
    return parts


def _reads_by_rows(rows: list[list[Box[Content]]], columns: list[list[Box[Content]]]) -> bool:
    if len(rows) == 1 or all(len(row) == 1 for row in rows):
        return len(rows) > 1
    top, left = (all(box.length <= _LONGEST_LABEL for box in band[0]) for band in (rows, columns))
    if top == left:  # then the labels are the shorter texts
        top_length, left_length = (sum(box.length for box in band[0]) / len(band[0]) for band in (rows, columns))
        return left and left_length < top_length
    return left
