"""A course that follows its lessons and its corrections file, and the edits that are made to that file."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import count
from threading import RLock

from ..course import Course
from ..course.corrections import Corrections
from ..course.corrections.amending import amended, retracted
from ..course.corrections.statements import MOVES, correction_line, parse, split_comment
from ..course.names import Concepts, key
from ..schema import InputError
from .analysis import Analysis, Result
from .history import Edit
from .store import CorrectionsFile, encoded_like, text_of

ATTEMPTS = 3  # at an edit, while something else goes on writing to the file
RESULTS_KEPT = 8  # So many edits can be undone with no analysis.


class Workspace:
    """An edit that raises InputError or OSError has changed nothing. Hold `lock` for all but `settle`."""

    def __init__(self, analysis: Analysis, file: CorrectionsFile) -> None:
        self._analysis, self.file, self.lock = analysis, file, RLock()
        self._numbers = count(1)
        self.done: list[Edit] = []
        self.undone: list[Edit] = []
        self.version = 0  # It rises whenever there is something new to show.
        self.problem = ""  # why the course is no longer that of the files
        self.content = file.read()
        self._tried: bytes | None = self.content  # None if a fault that may pass kept it from being read
        self.shown = analysis(file.corrections(self.content))
        self._results = {self.content: self.shown}  # by the file's content, for the material as it now is

    @property
    def course(self) -> Course:
        return self.shown.course

    def refresh(self) -> None:
        """Take in what has changed on disk. If that cannot be read, the last good course stays, with a `problem`."""
        try:
            if self._analysis.notice_changes():
                self._results, self._tried = {}, None
            if (content := self.file.read()) != self._tried:
                if self._tried is not None:  # The file has changed, and is listed even if it cannot be read.
                    self.version += 1
                self.content = self._tried = content
                self._show(self._result(content))
        except (InputError, OSError) as error:
            self._fail(error)

    def settle(self) -> None:
        """Replace a preview by the full analysis. Unless the caller holds `lock`, edits go on meanwhile."""
        with self.lock:
            preview, content = self.shown, self.content
            if not preview.is_preview or self.problem:
                return
        try:
            result = self._analysis(self.file.corrections(content))
        except (InputError, OSError) as error:
            with self.lock:
                if self.shown is preview:
                    self._fail(error)
            return
        with self.lock:
            if self.shown is preview and not self.problem:
                self._show(result, is_new=result.course != preview.course)

    def add(self, lines: list[str], summary: str) -> None:
        """Add statements, in place of any that they contradict."""
        self._check_readable()
        self._record(summary, lambda text: self._without_strays(text, reduce(_with_line, lines, text)), lines)

    def retract(self, lines: list[str], summary: str) -> None:
        """Take back what these statements say."""
        self._check_readable()
        self._record(summary, lambda text: reduce(retracted, lines, text))

    def remove(self, number: int, line: str) -> None:
        """Take out the line of this number, if it still says `line`. A comment on it stays."""

        def without(text: str) -> str:
            lines = text.split("\n")
            found = [at for at, each in enumerate(lines) if each.strip() == line.strip()]
            if not found:
                raise InputError("that line is no longer in the file")
            at = min(found, key=lambda at: abs(at + 1 - number))
            comment = split_comment(lines[at])[1]
            lines[at : at + 1] = [comment + "\r" * lines[at].endswith("\r")] if comment else []
            return "\n".join(lines)

        self._record(f"Removed “{split_comment(line)[0]}”", without)

    def undo(self, number: int) -> None:
        """Reverse the last edit, from whichever tab, if it is the one of this number."""
        self._replay(number, self.done, self.undone)

    def redo(self, number: int) -> None:
        """Reverse the last undo, if it was of the edit of this number."""
        self._replay(number, self.undone, self.done)

    def _without_strays(self, before: str, after: str) -> str:
        """A dropped name that only the file had made a concept goes with the lines that did, and needs no `drop`."""
        listed = {key(name) for term in Corrections(before).terms for name in (term.name, *term.aliases)}
        drops = (each for each in parse(after, self.file.name) if each.verb == "drop")
        if not (names := [name for each in drops for name in each.names if key(name) in listed]):
            return after
        undropped = Corrections(retracted(after, correction_line("drop", *names)), self.file.name)
        found = Concepts(self._analysis(undropped).course.documents, {})
        strays = [name for name in names if not found.find(name)]
        return retracted(after, correction_line("drop", *strays)) if strays else after

    def _check_readable(self) -> None:
        self.file.corrections(self.file.read())

    def _record(self, summary: str, change: Callable[[str], str], added: Sequence[str] = ()) -> None:
        edit = Edit(next(self._numbers), summary, *self._save(change, added))
        if edit.before != edit.after:
            self.done.append(edit)
            self.undone.clear()

    def _replay(self, number: int, source: list[Edit], target: list[Edit]) -> None:
        if not source or source[-1].number != number:
            raise InputError("another tab has made an edit since; look again")
        self._check_readable()
        edit = source[-1]
        try:
            texts = self._save(edit.reversed_in)
        except InputError:  # It never can be, and must not bar the way to the edits before it.
            source.pop()
            self.version += 1
            raise
        source.pop()
        target.append(Edit(edit.number, edit.summary, *texts))

    def _save(self, change: Callable[[str], str], added: Sequence[str] = ()) -> tuple[str, str]:
        """The file's text before and after. The course comes first, so that no line is saved that it refuses."""
        for _ in range(ATTEMPTS):
            old = self.file.read()
            before = text_of(old)
            new = encoded_like(old, after := change(before))
            result = self._result(new, added if self._results.get(old) is self.shown else ())
            if self.file.replace(old, new):
                self.content = self._tried = new
                self._show(result)
                return before, after
        raise OSError(f"{self.file.name}: another program keeps changing this file")

    def _result(self, content: bytes, added: Sequence[str] = ()) -> Result:
        """`added` are the lines by which `content` differs from what is shown, if that is all."""
        if content in self._results:
            return self._results[content]
        corrections = self.file.corrections(content)
        return self.shown.preview(added, corrections) if added and self.shown.is_large else self._analysis(corrections)

    def _show(self, result: Result, is_new: bool = True) -> None:
        others = [each for each in self._results.items() if each[0] != self.content]
        self._results = dict([*others[-RESULTS_KEPT:], (self.content, result)])
        self.shown, self.problem = result, ""
        self.version += is_new

    def _fail(self, error: InputError | OSError) -> None:
        self.version += str(error) != self.problem
        self.problem = str(error)
        if isinstance(error, OSError):
            self._tried = None


def _with_line(text: str, line: str) -> str:
    """A page that is moved step by step leaves one line, and so does one whose kind is set twice."""
    rest, _, last = text.removesuffix("\n").rpartition("\n")
    statement, comment = split_comment(last)
    if rest and statement and not comment and _purpose(statement) == _purpose(line) is not None:
        text = rest + "\n"
    return amended(text, line)


def _purpose(line: str) -> tuple[str, str] | None:
    """What a line settles, if the next line that settles the same makes it needless."""
    _, verb, subject, _ = parse(line, "corrections")[0]
    if verb in MOVES:
        return subject, "topic's place" if verb.startswith("topic-") else "place"
    return (subject, verb) if verb == "kind" else None
