"""What the outputs call a course and its parts, and how they point at its files."""

import os
import re
from itertools import groupby
from pathlib import Path, PurePath
from urllib.parse import quote

from ..addresses import joined
from ..schema import Document, Topic
from . import Course, file_of, is_address
from .roots import DIGEST

_BLAND_NAMES = {"", "pages", "src", "source", "html", "content", "tmp", "root", "desktop", "documents", "downloads"}
_NOT_TEXT = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """One line that XML can hold. Control characters are spelled out, so two ids never become one."""
    return _NOT_TEXT.sub(lambda match: ascii(match[0])[1:-1], text)


def shorten(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def position(unit: str, line: int) -> str:
    """Where in a document something stands, such as `page 3`, or `at 12:05` in a recording."""
    if unit != "second":
        return f"{unit} {line}"
    hours, minutes, seconds = line // 3600, line // 60 % 60, line % 60
    return f"at {hours}:{minutes:02}:{seconds:02}" if hours else f"at {minutes}:{seconds:02}"


def kind_note(page: Document, ending: str = "") -> str:
    """What stands beside the title of a page that is no lesson, such as `exercise`; nothing for a lesson."""
    return "" if page.kind == "lesson" else ("no lesson" if page.kind == "other" else page.kind) + ending


def titled(page: Document) -> str:
    """A page's title, with its kind if it is no lesson."""
    return (page.title or page.id) + (f" ({kind})" if (kind := kind_note(page)) else "")


def course_title(course: Course) -> str:
    """The material's folder names it, or the one above, as in `rust-book/pages`, unless that is someone's home."""
    root = PurePath(course.root or "")
    for folder in (root, root.parent):
        name = re.sub(r"[\s_-]+", " ", folder.name).strip()
        is_private = folder.parent.name in ("home", "Users") or DIGEST.fullmatch(name)
        if name.lower() not in _BLAND_NAMES and not is_private:
            return name[0].upper() + name[1:]
    return "Course"


def sections(course: Course) -> list[Topic]:
    """The reading order, cut wherever the topic changes. A course with no topics is one section with no name."""
    topic_of = {id: topic.name for topic in course.topics for id in topic.documents}
    return [Topic(name, tuple(ids)) for name, ids in groupby(course.order, lambda id: topic_of.get(id, ""))]


def material_paths(course: Course) -> list[str]:
    """The folders that bounded the material when it was analysed."""
    if course.root is None:
        return []
    return [joined(course.root, folder) for folder in course.folders] or [course.root]


def is_remote(target: Path) -> bool:
    """An address reaches an output as a Path, such as `s3:/bucket/course.json`."""
    return bool(re.match(r"[A-Za-z][\w+]+:/", target.as_posix()))


def relative_root(root: str, target: Path) -> str:
    """Relative, so that an output and the material can move together."""
    if is_remote(target):
        return Path(root).as_posix()
    try:
        return Path(os.path.relpath(Path(root).resolve(), target.resolve().parent)).as_posix()
    except ValueError:  # On another Windows drive.
        return Path(root).as_posix()


def is_distant(course: Course, target: Path) -> bool:
    """Whether a link from `target` to material on this disk would spell out the user's folders.

    It may name the material's folder, one more where both lie below `target`, and any within their repository.
    """
    if course.root is None or is_address(course.root) or is_remote(target):
        return False
    way = PurePath(relative_root(course.root, target))
    names = [part for part in way.parts if part != ".."]
    root, home = Path(course.root).resolve(), Path(os.path.expanduser("~")).resolve()  # noqa: PTH111 - never raises
    if way.is_absolute():
        return True
    shared = root.parents[len(names) - 1] if names else root
    if root.is_relative_to(home) and not shared.is_relative_to(home):
        return True
    in_repository = any((each / ".git").exists() for each in (shared, *shared.parents) if not home.is_relative_to(each))
    return len(names) > (1 if ".." in way.parts else 2) and not in_repository


def page_links(course: Course, target: Path) -> dict[str, str]:
    """A link from `target` to each page whose file lies near it on this disk, and not in an archive."""
    if course.root is None or is_address(course.root) or is_remote(target) or is_distant(course, target):
        return {}
    root = relative_root(course.root, target)
    base = "" if root == "." else quote(os.fsencode(root)) + "/"
    files = {id: file_of(id) for id in course.order if not id.startswith("/")}
    exists = os.path.isfile  # Unlike Path's, it is false for a name that no file can have.
    return {id: base + quote(os.fsencode(file)) for id, file in files.items() if exists(f"{course.root}/{file}")}
