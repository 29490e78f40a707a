"""Finds where a block ends, and takes its margin off. Lines have no tabs, and no white space at their ends."""


def indented_end(lines: list[str], start: int, margin: str = "") -> int:
    """The first line from `start` on that has text, and is not indented, or lacks that margin."""
    for at in range(start, len(lines)):
        if (line := lines[at]) and (line[0] != " " or (margin and not line.startswith(margin))):
            return at
    return len(lines)


def paragraph_end(lines: list[str], start: int) -> int:
    """The first line from `start` on that is blank or indented, or starts a directive, which may be there to hide."""
    for at in range(start, len(lines)):
        if not (line := lines[at]) or line[0] == " " or (line[0] == "." and line.startswith(".. ") and "::" in line):
            return at
    return len(lines)


def continued_end(lines: list[str], start: int) -> int:
    """The first line from `start` on that is blank or is not indented."""
    return next((at for at in range(start, len(lines)) if not lines[at].startswith(" ")), len(lines))


def blank_after(lines: list[str], start: int) -> int:
    try:
        return lines.index("", start)
    except ValueError:
        return len(lines)


def dedented(lines: list[str]) -> list[str]:
    least = max(lines, default="")  # A space sorts before every character of text.
    margin = len(least) - len(least.lstrip(" "))
    return [line[margin:] for line in lines] if margin else lines


def hanging(lines: list[str], at: int, column: int) -> list[str]:
    """The block that starts at that column of a line, and goes on in the indented lines below it."""
    return [lines[at][column:], *dedented(lines[at + 1 : indented_end(lines, at + 1)])]
