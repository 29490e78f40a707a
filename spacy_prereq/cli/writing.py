"""The files that `-o` names. One's failure never costs another."""

from collections.abc import Iterable
from pathlib import Path

from ..course import Course
from ..course.naming import is_distant
from ..course.saving import check_targets, save
from ..outputs.limits import check_size
from ..schema import InputError
from . import say

_LINKING = (".html", ".md", ".jsonld")


class Outputs:
    """Refuses a bad target as it is made. `has_others` says that the run has a result besides these files."""

    def __init__(self, names: Iterable[str], inputs: Iterable[str], force: bool, has_others: bool = False) -> None:
        # The course file comes first, since the rest can be made from it.
        self._names = sorted(dict.fromkeys(names), key=lambda name: not name.lower().endswith(".json"))
        self._force, self._has_others, self._is_counted = force, has_others, False
        check_targets(self._names, inputs, force)

    def expect(self, files: int) -> None:
        """Says at once which outputs cannot hold so many pages, and ends the run if none can."""
        if self._is_counted:
            return
        self._is_counted, refusals = True, []
        for name in self._names:
            try:
                check_size(Path(name), files)
            except InputError as error:
                refusals.append(error)
        if refusals and len(refusals) == len(self._names) and not self._has_others:
            raise refusals[0]
        for refusal in refusals:
            say(f"warning: {refusal}. The other outputs will be written")

    def save(self, course: Course) -> bool:
        """Whether every file was written. Each failure is reported."""
        is_whole = True
        for name in self._names:
            try:
                backup = save(course, name, self._force)
            except Exception as error:  # A plug-in may raise anything.
                say(str(error) if isinstance(error, InputError | OSError) else f"{name}: not written: {error!r}")
                is_whole = False
            else:
                if backup:
                    say(f"{name}: the earlier file had no checksum to show an edit, so it is kept as {backup}")
                if name.lower().endswith(_LINKING) and is_distant(course, Path(name)):
                    say(f"{name}: links to the pages would spell out your folders; save it beside them to have links")
        return is_whole
