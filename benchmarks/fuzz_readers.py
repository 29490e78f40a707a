"""Feeds a reader with damaged documents, and keeps those that crash it, stall it or give bad offsets.

usage: python benchmarks/fuzz_readers.py TARGET [--minutes 10] [--seed 0] [--keep FOLDER]

The documents are spliced from the strings in the readers' own tests, so each new test teaches it new syntax.
"""

import argparse
import ast
import io
import json
import random
import re
import sys
import tempfile
import time
import traceback
import zipfile
from copy import deepcopy
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from lxml import etree
from reportlab.pdfgen.canvas import Canvas

from spacy_prereq.material import read_terms
from spacy_prereq.readers.resource import Resource
from spacy_prereq.schema import InputError

TESTS = Path(__file__).parents[1] / "tests"
sys.path[:1] = [str(TESTS), str(TESTS / "readers")]  # in place of this folder, where `readers` is a script

from markup_checks import check_offsets  # noqa: E402
from readers.formats import PARAGRAPHS, TITLE, WRITERS, zipped  # noqa: E402

# A target's reader, the extension of its files, and the tests that it draws on.
TARGETS = {
    "html": ("html", "html", ["html", "html_layout"]),
    "css": ("html", "html", ["html"]),
    "markdown": ("markdown", "md", ["markdown"]),
    "mdx": ("markdown", "mdx", ["markdown"]),
    "text": ("text", "txt", ["text", "builder"]),
    "rst": ("rst", "rst", ["rst"]),
    "subtitles": ("subtitles", "vtt", ["subtitles"]),
    "latex": ("latex", "tex", ["latex"]),
    "asciidoc": ("asciidoc", "adoc", ["asciidoc"]),
    "markdown-includes": ("markdown", "md", ["includes"]),
    "rst-includes": ("rst", "rst", ["includes"]),
    "cnxml": ("cnxml", "cnxml", ["cnxml"]),
    "notebook": ("notebook", "ipynb", ["markdown"]),
    "mhtml": ("mhtml", "mhtml", ["mhtml"]),
    "epub": ("epub", "epub", ["epub"]),
    "docx": ("docx", "docx", ["office"]),
    "pptx": ("pptx", "pptx", ["office"]),
    "pdf": ("pdf", "pdf", ["pdf"]),
    "csv": ("", "csv", ["lists"]),
    "list": ("", "txt", ["lists"]),
}
ODD = [
    *"\0\t\n\r\x0b\x0c\x1c\x85\u00a0\u00ad\u200b\u2028²٣İ<>{}[]()`*_$\\:;&\"'=/#-",
    "\n\n",
    "    ",
    "9" * 400,
    "1e999",
]
SLOW_SECONDS = 2
INCLUDED_BYTES = 2000


def samples(tests: list[str]) -> list[str]:
    trees = [ast.parse(next(TESTS.glob(f"*/test_{name}.py")).read_text(encoding="utf-8")) for name in tests]
    constants = [node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    return [value for value in constants if isinstance(value, str) and len(value) > 6]


def damage(text: str, pool: list[str], chance: random.Random) -> str:
    for _ in range(chance.choice((0, 1, 1, 2, 4, 8))):
        start = chance.randint(0, len(text))
        end = min(start + chance.choice((0, 1, 3, 10, 40)), len(text))
        repeats = 3000 if chance.random() < 0.02 else 2  # long runs find what takes quadratic time
        middle = chance.choice(("", chance.choice(ODD), chance.choice(pool), text[start:end] * repeats))
        text = (text[:start] + middle + text[end:])[:200_000]
    return text


@cache
def office_parts(extension: str) -> dict[str, bytes]:
    package = zipfile.ZipFile(io.BytesIO(WRITERS[extension](TITLE, PARAGRAPHS)))
    wanted = re.compile(r"_rels/\.rels|.*/(document|presentation|slide\d+)\.xml.*")
    return {name: package.read(name) for name in package.namelist() if wanted.fullmatch(name)}


def office_file(extension: str, pool: list[str], chance: random.Random) -> bytes:
    """Elements are moved, dropped and given odd values, which leaves the XML well formed."""
    parts = office_parts(extension)
    name = chance.choice(list(parts))
    root = etree.fromstring(parts[name])
    for _ in range(chance.randint(1, 6)):
        node, other = chance.choices(list(root.iter()), k=2)
        odd = "".join(filter(str.isprintable, chance.choice((*ODD, chance.choice(pool)))))
        if node.attrib and chance.random() < 0.4:
            node.set(chance.choice(node.keys()), odd)
        elif chance.random() < 0.3:
            node.clear()
            node.text = odd
        else:
            node.append(deepcopy(other))
    return zipped(parts | {name: etree.tostring(root)})


def pdf_file(pool: list[str], chance: random.Random) -> bytes:
    """Text in any font, size and place, with bookmarks."""
    data = io.BytesIO()
    canvas = Canvas(data)
    for page in range(chance.randint(1, 4)):
        for line in range(chance.randint(0, 25)):
            canvas.setFont(chance.choice(canvas.getAvailableFonts()), chance.choice((0, 6, 11, 11, 11, 11, 24)))
            words = chance.choice((*pool, *ODD, "•", "12", "Chapter 3", "bro-"))[: chance.randint(1, 80)]
            canvas.drawString(chance.choice((72, 72, 90, 300, -50)), 750 - 13 * line * chance.choice((1, 1, 2)), words)
        canvas.bookmarkHorizontalAbsolute(str(page), chance.randrange(800))
        canvas.addOutlineEntry(chance.choice(pool), str(page))
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def included_file(data: bytes, extension: str, path: str) -> bytes | None:
    """Whatever a document includes in its own markup is a stretch of itself, and so may include more."""
    return (
        data[len(path) * 7 % (len(data) + 1) :][:INCLUDED_BYTES]
        if path.endswith((f".{extension}", ".txt", ".py"))
        else None
    )


def check(target: str, data: bytes) -> None:
    module, extension, _ = TARGETS[target]
    if module:
        read = import_module(f"spacy_prereq.readers.{module}").read
        return check_offsets(read(Resource(f"case.{extension}", data, partial(included_file, data, extension))))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"case.{extension}")
        path.write_bytes(data)
        try:
            assert all(term.name == " ".join(term.name.split()) != "" for term in read_terms(path))
        except InputError as error:  # any failure is given as one, so look at its cause
            raise error.__cause__ if isinstance(error.__cause__, LookupError | TypeError) else error from None
    return None


def document(target: str, pool: list[str], chance: random.Random) -> bytes:
    if target in ("docx", "pptx"):
        return office_file(target, pool, chance)
    if target == "pdf":
        return pdf_file(pool, chance)
    if target == "epub":
        book = import_module("test_epub").book
        version = chance.choice((2, 3))
        archive = zipfile.ZipFile(io.BytesIO(book(version)))
        name = chance.choice(archive.namelist())
        data = bytearray(book(version, **{name: damage(archive.read(name).decode(), pool, chance)}))
        if chance.random() < 0.3:
            data[chance.randrange(len(data))] = chance.randrange(256)
        return bytes(data)
    if target in ("cnxml", "mhtml"):
        text = max(pool, key=len)
    else:
        text = chance.choice(("", "\n", "\n\n")).join(chance.choices(pool, k=chance.randint(1, 6)))
    text = damage(text, pool, chance)
    if target == "css":
        text = f"<style>{text}</style><p>It is <span id=t class=k style='{text.partition('{')[2]}'>torque</span>."
    elif target == "notebook":
        cells = [{"cell_type": kind, "source": text.splitlines(True)} for kind in ("markdown", "code", "markdown")]
        text = json.dumps({"cells": cells}, indent=1)
        text = damage(text, pool, chance) if chance.random() < 0.3 else text
    return text.encode(errors="replace")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, default=Path("fuzz-failures"))
    options = parser.parse_args()
    _, extension, tests = TARGETS[options.target]
    pool = samples(tests)
    chance, deadline = random.Random(options.seed), time.monotonic() + options.minutes * 60
    faults: set[str] = set()
    count = 0
    while time.monotonic() < deadline:
        count += 1
        data, fault, started = document(options.target, pool, chance), "", time.process_time()
        try:
            check(options.target, data)
        except InputError:
            pass
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a panic in a Rust library is no Exception
            place = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
        if (seconds := time.process_time() - started) > SLOW_SECONDS:
            fault = f"{seconds:.0f} s"
        if fault and fault not in faults:
            faults.add(fault)
            options.keep.mkdir(parents=True, exist_ok=True)
            kept = options.keep / f"{options.target}-{options.seed}-{count}.{extension}"
            kept.write_bytes(data)
            print(f"{kept}: {fault}", flush=True)
    print(f"{options.target}: {count:,} documents, {len(faults)} kinds of fault")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
