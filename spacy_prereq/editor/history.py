"""Undo and redo, which still work after others have changed the rest of the file."""

from difflib import SequenceMatcher
from typing import NamedTuple

from ..schema import InputError


class Edit(NamedTuple):
    number: int  # by which a tab says which edit it means
    summary: str
    before: str  # the file's text
    after: str

    def reversed_in(self, text: str) -> str:
        """`text` without this edit. Lines that have moved are followed; one that is gone raises InputError."""
        if text == self.after:
            return self.before
        before, after, lines = (each.splitlines() for each in (self.before, self.after, text))
        changes = SequenceMatcher(None, after, before, autojunk=False).get_opcodes()
        for _, start, end, first, last in reversed([change for change in changes if change[0] != "equal"]):
            added = after[start:end]
            places = [at for at in range(len(lines) + 1) if lines[at : at + len(added)] == added]
            if not places:
                raise InputError(f"the file was changed since, at the line {added[0].strip()!r}")
            at = min(places, key=lambda at: abs(at - start))
            lines[at : at + len(added)] = before[first:last]
        return "".join(line + ("\r\n" if "\r\n" in text else "\n") for line in lines)
