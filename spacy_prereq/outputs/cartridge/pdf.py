"""A copy of a PDF that holds its pages, links, bookmarks and form fields, and nobody's remarks on them."""

import io
import sys
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.constants import UserAccessPermissions
from pypdf.errors import PyPdfError
from pypdf.generic import ArrayObject, DictionaryObject

from ...readers.pdf import rewritten
from ...readers.resource import Resource
from ...schema import InputError

# Wherever they stand: attached files, properties, thumbnails, and what an editing program keeps for itself.
_PRIVATE = ("/EmbeddedFiles", "/EF", "/AF", "/Collection", "/Metadata", "/PieceInfo", "/Thumb")
_REMARKS = ("/Contents", "/RC", "/T", "/Subj", "/Popup", "/IRT")
_UNSHOWN = 2 | 32  # an annotation's flags Hidden and NoView
CALLS_AN_OBJECT = 10


def shown_pdf(resource: Resource) -> bytes:
    """Earlier versions of the file go too. Limits on printing or copying stay."""
    data, permissions = rewritten(resource)
    try:
        return _cleaned(PdfReader(io.BytesIO(data)), permissions, sha256(resource.data).hexdigest())
    except (PyPdfError, RecursionError) as error:
        raise InputError(f"{resource.id} is damaged, so its remarks cannot be taken out; save it anew") from error


def _cleaned(reader: PdfReader, permissions: int | None, owner_password: str) -> bytes:
    for dictionary in _dictionaries(reader.root_object):
        if "/Annots" in dictionary and isinstance(annotations := dictionary["/Annots"], ArrayObject):
            annotations[:] = [each for each in annotations if _clean(each.get_object())]
        for name in _PRIVATE:
            dictionary.pop(name, None)
    reader.trailer.pop("/Info", None)
    reader.trailer.pop("/ID", None)  # PDFium makes one up, and the same course must give the same bytes.
    limit = sys.getrecursionlimit()  # pypdf recurses along a book's chain of bookmarks, or of links from page to page.
    sys.setrecursionlimit(limit + CALLS_AN_OBJECT * sum(map(len, reader.xref.values())))
    try:
        writer = PdfWriter(clone_from=reader)  # This takes only what is still referred to.
    finally:
        sys.setrecursionlimit(limit)
    if permissions is not None:
        writer.encrypt("", owner_password, permissions_flag=UserAccessPermissions(permissions))
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def _clean(annotation: Any) -> bool:
    """Whether it stays. One that goes is emptied, since the file's tags or its form may still refer to it."""
    if not isinstance(annotation, DictionaryObject):
        return False
    kind, flags = (annotation[name] if name in annotation else None for name in ("/Subtype", "/F"))  # noqa: SIM401
    is_shown = not (isinstance(flags, int) and flags & _UNSHOWN)
    if is_shown and kind in ("/Link", "/Widget"):
        return True
    # A filled shape may be there to cover an answer.
    is_cover = is_shown and kind in ("/Square", "/Circle", "/Polygon") and bool(annotation.get("/IC"))
    for name in _REMARKS if is_cover else list(annotation):
        annotation.pop(name, None)
    return is_cover


def _dictionaries(root: DictionaryObject) -> Iterator[DictionaryObject]:
    """Each that can be reached, before what it holds."""
    seen: set[int] = set()
    waiting: list[Any] = [root]
    while waiting:
        item = waiting.pop().get_object()
        if isinstance(item, DictionaryObject | ArrayObject) and id(item) not in seen:
            seen.add(id(item))
            if isinstance(item, DictionaryObject):
                yield item
            waiting += item.values() if isinstance(item, DictionaryObject) else item
