"""Each reader beside its library's bare extraction of text, and its time and memory at ten times the size.

usage: python benchmarks/readers.py [EXTENSION ...] [--memory] [--write ROOT]
"""

import email
import gc
import io
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import docutils.core
import pypdfium2
import pyromark
from lxml import etree
from pylatexenc.latex2text import LatexNodes2Text
from selectolax.lexbor import LexborHTMLParser
from tables import markdown_table, publish, table_parser

from spacy_prereq.material import declared_chains, find, read_entry
from spacy_prereq.readers.resource import Resource
from spacy_prereq.registry import readers
from spacy_prereq.schema import Navigation, Source

sys.path[0] = str(Path(__file__).parents[1] / "tests")  # in place of this folder, where `readers` is this file
from readers.formats import PARAGRAPHS, TITLE, WRITERS, srt  # noqa: E402

REPEATS = 200  # of the lesson: 18,000 words


def plain_text(data):
    return " ".join(data.decode().split())


def html_text(data):
    return LexborHTMLParser(data).text()


def markdown_text(text):
    return html_text(pyromark.html(text))


def xml_text(data):
    return "".join(etree.fromstring(data).itertext())


def parts_text(data, prefix, extract):
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return " ".join(extract(package.read(name)) for name in package.namelist() if name.startswith(prefix))


BARE = {
    "html": ("lexbor", html_text),
    "mhtml": (
        "email, lexbor",
        lambda data: html_text(email.message_from_bytes(data).get_payload(0).get_payload(decode=True)),
    ),
    "epub": ("zipfile, lexbor", lambda data: parts_text(data, "a.xhtml", html_text)),
    "md": ("pyromark, lexbor", lambda data: markdown_text(data.decode())),
    "ipynb": (
        "json, pyromark, lexbor",
        lambda data: markdown_text("\n\n".join("".join(cell["source"]) for cell in json.loads(data)["cells"])),
    ),
    "rst": ("docutils", lambda data: docutils.core.publish_doctree(data.decode()).astext()),
    "adoc": ("decode, split", plain_text),
    "tex": ("pylatexenc", lambda data: LatexNodes2Text().latex_to_text(data.decode())),
    "srt": ("decode, split", plain_text),
    "txt": ("decode, split", plain_text),
    "cnxml": ("lxml", xml_text),
    "docx": ("zipfile, lxml", lambda data: parts_text(data, "word/document", xml_text)),
    "pptx": ("zipfile, lxml", lambda data: parts_text(data, "ppt/slides/slide", xml_text)),
    "pdf": (
        "PDFium",
        lambda data: " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)),
    ),
}


def seconds(function, *arguments, runs=3):
    best = float("inf")
    for _ in range(runs):
        gc.collect()
        start = time.process_time()
        function(*arguments)
        best = min(best, time.process_time() - start)
    return best


def added_memory(warm_up, path):
    """In megabytes, measured in a fresh process so that the libraries' native memory counts too."""
    return float(subprocess.check_output([sys.executable, __file__, "--memory-of", warm_up, path]))


def report_memory(warm_up, path):
    read_entry(find(warm_up, split=0).entries[0])
    if os.fork():  # a child's peak starts from what is resident now, and not from the peak of the imports
        os.wait()
        return
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    read_entry(find(path, split=0).entries[0])
    print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / (1e6 if sys.platform == "darwin" else 1e3))


def compare_readers(extensions, folder, memory):
    rows = []
    for extension in extensions:
        tiny, usual, large = (Path(folder, f"{repeats}.{extension}") for repeats in (1, REPEATS, 10 * REPEATS))
        for path in (tiny, usual, large):
            path.write_bytes((WRITERS | {"srt": srt})[extension](TITLE, PARAGRAPHS * int(path.stem)))
        read, (library, bare) = readers.get(extension), BARE[extension]
        small, big = (Resource(path.name, path.read_bytes()) for path in (usual, large))
        words, ours = len(read(small).text.split()), seconds(read, small)
        rows.append([extension, f"{round(words / ours, -3):,.0f}", f"{seconds(read, big) / ours:.1f}"])
        print(f"{extension}: {ours / seconds(bare, small.data):.1f} times the time of {library}", flush=True)
        if memory:
            print(
                f"  adds {added_memory(tiny, usual):.1f} MB, and {added_memory(tiny, large):.1f} at ten times the size"
            )
    return markdown_table(["Format", "Words a second", "Times as long, for ten times the text"], rows)


def site(count):
    """Numbered and linked pages in chapters of twenty, each with its chapter's sidebar. Every third is missing."""
    pages = []
    for chapter in range(count // 20):
        menu = tuple(f"{section}-topic.html" for section in range(20))
        for section, name in enumerate(menu):
            if section % 3 != 2:
                links = Navigation(f"{section + 1}-topic.html", f"{section - 1}-topic.html", (menu,))
                pages.append(Source(f"{chapter}-unit/{name}", f"{chapter}.{section} Topic", "", navigation=links))
    return pages


def main():
    if sys.argv[1:2] == ["--memory-of"]:
        return report_memory(*sys.argv[2:])
    parser = table_parser(__doc__)
    parser.add_argument("extensions", nargs="*", help="by default, all; and then the declared order of a large site")
    parser.add_argument("--memory", action="store_true", help="also measure the memory that reading adds")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table = compare_readers(arguments.extensions or BARE, folder, arguments.memory)
    publish(table, arguments.write, "docs/inputs.md", "speed")
    for count in () if arguments.extensions else (28_580, 285_720):
        pages = site(count)
        print(f"declared order of {len(pages):,} pages: {seconds(declared_chains, None, pages, runs=1):.1f} s")
    return None


if __name__ == "__main__":
    main()
