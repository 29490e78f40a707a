"""A slide that is revealed in steps has a page for each, and is read once."""

from .lines import Line


def without_overlays(pages: list[list[Line]], labels: list[str]) -> list[list[Line]]:
    """Keeps each slide's last step, with whatever only an earlier one showed. `labels` are the pages' own numbers."""
    slides: list[list[Line]] = []
    for number, lines in enumerate(pages):
        if number and _is_next_step(pages[number - 1], lines, labels[number - 1], labels[number]):
            slides[-1] = _merged(slides[-1], lines)
        else:
            slides.append(lines)
    return slides


def _is_next_step(before: list[Line], after: list[Line], label: str, next_label: str) -> bool:
    """Beamer gives all the steps one number. Failing that, a step adds to the one before and moves nothing."""
    if not before or not after or _place(before[0]) != _place(after[0]) or before[0].text != after[0].text:
        return False
    if label and label == next_label:
        return True
    texts = {_place(line): line.text for line in after}
    worded = [line for line in before if any(map(str.isalpha, line.text))]  # a page's number may change
    return all(texts.get(_place(line), "").startswith(line.text) for line in worded)


def _place(line: Line) -> tuple[int, int]:
    return round(line.left), round(line.y)


def _merged(earlier: list[Line], later: list[Line]) -> list[Line]:
    """A line that was replaced goes after the line that it followed."""
    places = {line.text: place for place, line in enumerate(later)}
    texts = {_place(line): line.text for line in later}
    ranked = [(float(place), line) for place, line in enumerate(later)]
    place = -1
    for line in earlier:
        if line.text in places:
            place = places[line.text]
        elif any(map(str.isalpha, line.text)) and not texts.get(_place(line), "").startswith(line.text):
            ranked.append((place + 0.5, line))
    for line in later:  # the slide's first page, to which its bookmark leads
        line.page = earlier[0].page
    return [line for _, line in sorted(ranked, key=lambda pair: pair[0])]
