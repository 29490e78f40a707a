"""From a file to its documents."""

import re
from dataclasses import replace
from hashlib import blake2b

import msgspec

from ..readers import limits
from ..readers.builder import NoText, one_line
from ..readers.checks import checked_source
from ..readers.resource import Resource
from ..registry import readers
from ..schema import InputError, Source
from .entries import READ_ALREADY, Entry, input_error, is_own_output
from .language import other_language
from .splitting import split, split_book

# A download often gets the wrong name, and a reader of text would take any of these for prose.
_MISNAMED = {
    "it is a PDF; rename it to end in .pdf": re.compile(rb"%PDF-\d"),
    "it is rich text; save it as DOCX or plain text": re.compile(rb"\{\\rtf\d"),
    "it is a web archive; rename it to end in .mhtml": re.compile(
        rb"(?:(?:From|Snapshot-Content-Location|Subject|Date|MIME-Version):.*\n)*Content-Type: multipart/related"
    ),
    "it is a PGP key or signature, or a grid of numbers": re.compile(rb"-----BEGIN PGP |(?i:ncols) ++\d"),  # as .asc
    "it only points to a file in Git LFS; run `git lfs pull`": re.compile(rb"version https://git-lfs\."),
}
_SENTENCE = re.compile(r"(?: [a-z]{1,30}+){2} \S{1,40}[.!?:](?:\s|$)")
_WEB_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<(?:!doctype )?html[^<>]*+>\s*+<", re.IGNORECASE)


def read_entry(entry: Entry, resource: Resource | None = None) -> list[Source]:
    """A file's documents: one, the parts of a book, or none for a report of our own.

    Every failure is an InputError whose message starts with the entry's id.
    """
    resource = resource or entry.resource()
    kind = entry.kind
    if kind == READ_ALREADY:
        return _documents(entry, replace(msgspec.msgpack.decode(resource.data, type=Source), id=entry.id))
    if is_own_output(resource.data):
        return []
    if not resource.data or (kind in ("md", "rst") and resource.data.isspace()):
        raise InputError(f"{entry.id}: the file is empty")
    for cause, signature in _MISNAMED.items():
        if signature.match(resource.data) and f".{kind}" not in cause:
            raise InputError(f"{entry.id}: {cause}")
    if kind == "txt" and _WEB_PAGE.match(resource.data):
        kind = "html"
    try:
        source = readers.get(kind)(resource)
    except NoText:
        if entry.includes.holds_chapters:
            return []
        raise
    except RecursionError as error:
        raise InputError(f"{entry.id}: its markup is nested too deeply") from error
    except MemoryError as error:
        raise InputError(f"{entry.id}: there is not enough memory to read it") from error
    except Exception as error:
        raise input_error(entry.id, error, f"it is damaged, or is not a .{kind} file") from error
    if not readers.is_built_in(kind):
        checked_source(source, kind, entry.id)
    if entry.includes.holds_chapters and _is_outline(source):
        return []
    return _documents(entry, source)


def _documents(entry: Entry, source: Source) -> list[Source]:
    _check(source)
    if title := one_line(entry.title):
        from ..readers.markdown.front_matter import with_title

        source = replace(with_title(source, title, 1), title=title, line_unit=source.line_unit)
    if entry.split:
        return split(source, entry.split)
    if entry.split is None and (entry.sole or entry.kind == "epub"):
        return split_book(source, is_book=entry.kind == "epub")
    return [source]


def _is_outline(source: Source) -> bool:
    """Whether a book's file has headings or a title page, and not one sentence."""
    return not any(_SENTENCE.search(source.text, start, end) for start, end, _, level in source.blocks if not level)


def _check(source: Source) -> None:
    if not any(map(str.isalnum, source.text)):
        raise InputError(f"{source.id}: the page has no text")
    limits.check_length(source.id, len(source.text))
    if lost := source.text.count("\ufffd"):
        source.warnings.append(f"{lost} of its characters could not be decoded; it may declare the wrong encoding")
    if language := other_language(source.text):
        raise InputError(f"{source.id}: the text seems to be in {language}, and the model is for English")


def fingerprint(source: Source) -> str:
    """Equal for two copies of a page, whatever their names, formats, styles or white space: `prose-listings`."""
    listings = "".join(listing.text for listing in source.listings)
    contents = (text.encode(errors="replace").translate(None, b" \t\n") for text in (source.text, listings))
    return "-".join(blake2b(content, digest_size=8).hexdigest() for content in contents)
