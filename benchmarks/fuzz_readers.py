"""Feeds a markup reader with damaged documents, and keeps those that crash it, stall it or give bad offsets.

usage: python benchmarks/fuzz_readers.py TARGET [--minutes 10] [--seed 0] [--keep FOLDER]

The documents are spliced from the strings in the readers' own tests, so each new test teaches it new syntax.
"""

import argparse
import ast
import io
import json
import random
import sys
import time
import traceback
import zipfile
from importlib import import_module
from pathlib import Path

from spacy_prereq.schema import InputError

TESTS = Path(__file__).parents[1] / "tests"
sys.path[:0] = [str(TESTS), str(TESTS / "readers")]

from markup_checks import check_offsets, resource  # noqa: E402

# A target's reader, the extension of its files, and the tests that it draws on.
TARGETS = {
    "html": ("html", "html", ["html", "html_layout"]),
    "css": ("html", "html", ["html"]),
    "markdown": ("markdown", "md", ["markdown"]),
    "mdx": ("markdown", "mdx", ["markdown"]),
    "text": ("text", "txt", ["text", "builder"]),
    "rst": ("rst", "rst", ["rst"]),
    "cnxml": ("cnxml", "cnxml", ["cnxml"]),
    "notebook": ("notebook", "ipynb", ["markdown"]),
    "mhtml": ("mhtml", "mhtml", ["mhtml"]),
    "epub": ("epub", "epub", ["epub"]),
}
ODD = [
    *"\0\t\n\r\x0b\x0c\x1c\x85\u00a0\u00ad\u200b\u2028²٣İ<>{}[]()`*_$\\:;&\"'=/#-",
    "\n\n",
    "    ",
    "9" * 400,
    "1e999",
]
SLOW_SECONDS = 2


def samples(tests: list[str]) -> list[str]:
    trees = [ast.parse((TESTS / "readers" / f"test_{name}.py").read_text(encoding="utf-8")) for name in tests]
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


def document(target: str, pool: list[str], chance: random.Random) -> bytes:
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
    module, extension, tests = TARGETS[options.target]
    read, pool = import_module(f"spacy_prereq.readers.{module}").read, samples(tests)
    chance, deadline = random.Random(options.seed), time.monotonic() + options.minutes * 60
    faults: set[str] = set()
    count = 0
    while time.monotonic() < deadline:
        count += 1
        data, fault, started = document(options.target, pool, chance), "", time.process_time()
        try:
            check_offsets(read(resource(f"case.{extension}", data)))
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
