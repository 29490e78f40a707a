"""HTML written so that each piece stands on the line that it has in its source."""


class AlignedHtml:
    """Lets another markup be read by the HTML reader, raw HTML and all, and still give its own line numbers."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._line = 1

    def write(self, markup: str, line: int = 0) -> None:
        """Moves down to `line` first, which adds white space: give one only where that does no harm."""
        if line > self._line:
            self._parts.append("\n" * (line - self._line))
            self._line = line
        self._parts.append(markup)
        if "\n" in markup:
            self._line += markup.count("\n")

    def __str__(self) -> str:
        return "".join(self._parts)
