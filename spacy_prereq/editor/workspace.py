"""A course that follows its lessons and its corrections file, and the edits that are made to that file."""

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import count

from ..course import Course
from ..course.corrections import Corrections
from ..course.corrections.amending import amended, retracted
from ..course.corrections.statements import MOVES, parse, split_comment
from ..passes import Steps
from ..schema import InputError
from .history import Edit
from .steps import KeptSteps
from .store import CorrectionsFile, encoded_like, text_of
from .watching import Watcher

Analysis = Callable[[Corrections, Steps], Course]
ATTEMPTS = 3  # at an edit, while something else goes on writing to the file


class Workspace:
    """Not for two threads at once. An edit that raises InputError or OSError has changed nothing.

    `analysis` is `analyze` with the user's options, and `inputs` are the files and folders that it reads.
    """

    def __init__(self, analysis: Analysis, inputs: Iterable[str], file: CorrectionsFile) -> None:
        self._analysis, self.file, self.steps = analysis, file, KeptSteps()
        self._watcher = Watcher(inputs, but=file.path)
        self._numbers = count(1)
        self.done: list[Edit] = []
        self.undone: list[Edit] = []
        self.version = 0  # It rises whenever there is something new to show.
        self.problem = ""  # why the course is no longer that of the files
        self.content = file.read()
        self._tried: bytes | None = self.content  # None if a fault that may pass kept it from being read
        self.course = self._course(self.content)
        self.pages = self.steps.pages.by_id  # those of `course`, even after an analysis has failed

    def refresh(self) -> None:
        """Take in what has changed on disk. If that cannot be read, the last good course stays, with a `problem`."""
        earlier = self.problem
        try:
            if is_changed := self._watcher.has_changed(self.steps.pages.linked_files()):
                self.steps.forget_files()
            content = self.file.read()
            if is_changed or content != self._tried:
                self.content = self._tried = content
                self.version += 1
                self._show(self._course(content))
        except (InputError, OSError) as error:
            self._tried = None if isinstance(error, OSError) else self._tried
            self.problem = str(error)
            self.version += self.problem != earlier

    def add(self, lines: list[str], summary: str) -> None:
        """Add statements, in place of any that they contradict."""
        self._check_readable()
        self._record(summary, lambda text: reduce(_with_line, lines, text))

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

    def _check_readable(self) -> None:
        self.file.corrections(self.file.read())

    def _record(self, summary: str, change: Callable[[str], str]) -> None:
        edit = Edit(next(self._numbers), summary, *self._save(change))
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

    def _save(self, change: Callable[[str], str]) -> tuple[str, str]:
        """The file's text before and after. The course comes first, so that no line is saved that `analyze` refuses."""
        for _ in range(ATTEMPTS):
            old = self.file.read()
            before = text_of(old)
            new = encoded_like(old, after := change(before))
            course = self._course(new)
            if self.file.replace(old, new):
                self.content = self._tried = new
                self.version += 1
                self._show(course)
                return before, after
        raise OSError(f"{self.file.name}: another program keeps changing this file")

    def _course(self, content: bytes) -> Course:
        return self._analysis(self.file.corrections(content), self.steps)

    def _show(self, course: Course) -> None:
        self.course, self.pages, self.problem = course, self.steps.pages.by_id, ""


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
