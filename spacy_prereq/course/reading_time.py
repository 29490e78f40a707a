"""How long pages take to read. The rates are rules of thumb, and were not measured on readers."""

from collections.abc import Iterable

from ..schema import Document

WORDS_PER_MINUTE = 200
SECONDS_PER_CODE_LINE, SECONDS_PER_FORMULA, SECONDS_PER_INLINE_FORMULA = 2, 10, 1


def seconds_of(page: Document) -> int:
    """For its prose, code and formulas."""
    return max(
        round(page.words * 60 / WORDS_PER_MINUTE)
        + page.code_lines * SECONDS_PER_CODE_LINE
        + page.formulas * SECONDS_PER_FORMULA
        + page.inline_formulas * SECONDS_PER_INLINE_FORMULA,
        1,
    )


def in_minutes(seconds: int) -> int:
    """To the nearest, a half upwards; anything at all takes one."""
    return max((seconds + 30) // 60, min(seconds, 1))


def minutes_of(pages: Iterable[Document]) -> int:
    """Summed before it is rounded, or many short pages would each count for a minute."""
    return in_minutes(sum(map(seconds_of, pages)))


def duration(minutes: int) -> str:
    return f"{minutes} min" if minutes < 60 else f"{minutes // 60:,} h {minutes % 60} min"
