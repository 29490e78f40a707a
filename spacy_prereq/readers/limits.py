"""How much input is accepted. Each limit is above real use, and docs/inputs.md states it."""

from ..schema import InputError

MB = 1_000_000

PACKAGE_BYTES = 1_000 * MB  # a PDF, EPUB, DOCX or PPTX, which is mostly pictures
PACKAGES = frozenset({"pdf", "epub", "docx", "pptx"})
FILE_BYTES = 100 * MB  # any other file, and one unpacked part of a package
UNPACKED_BYTES = 20_000 * MB  # the documents of one ZIP, with the ZIPs inside it
UNPACKED_RATIO = 200  # of a ZIP that unpacks to more than FILE_BYTES; text packs to about a fifth
ARCHIVE_MEMBERS = 1_000_000
ARCHIVE_DEPTH = 3
FOLDER_DEPTH = 100
INCLUDE_DEPTH = 20
INCLUDED_FILES = 10_000  # by one document
LONGEST_INDENT = 100  # that is given to each line of an included file
PDF_PAGES = 20_000
DOCUMENT_CHARACTERS = 30_000_000
TABLE_BATCH_ROWS = 64  # held at once
LIST_TERMS = 1_000_000


def file_bytes(extension: str) -> int:
    return PACKAGE_BYTES if extension in PACKAGES else FILE_BYTES


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{name}: {size / MB:,.0f} MB is over the limit of {limit // MB:,} MB")


def check_length(name: str, characters: int) -> None:
    if characters > DOCUMENT_CHARACTERS:
        raise InputError(f"{name}: the text is over the limit of {DOCUMENT_CHARACTERS:,} characters")


def check_includes(name: str, count: int) -> None:
    if count > INCLUDED_FILES:
        raise InputError(f"{name}: it has more than {INCLUDED_FILES:,} includes")
