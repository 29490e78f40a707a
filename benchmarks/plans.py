"""Time paths and plans on generated courses, to show how their cost grows.

usage: python benchmarks/plans.py PAGES...

A course has four sources that teach much the same. Some concepts are taught and needed all through it, and each page
needs the one before, so a path is as long as it can be.
"""

import argparse
import gc
import random
import resource
import time

import numpy as np

from spacy_prereq import Course, Guide, coverage
from spacy_prereq.schema import Concept, Document, Edge, Evidence, Heading, Topic
from spacy_prereq.text.folding import key_of
from spacy_prereq.text.word_index import pack_words

SOURCES, COMMON_CONCEPTS, TOPIC_PAGES, WORDS = 4, 50, 12, 250


def generated(size: int) -> Course:
    chance, arrays, evidence = random.Random(0), np.random.default_rng(0), Evidence("A sentence.", 1)
    ids, pages = [f"s{number % SOURCES}/{number:07}.md" for number in range(size)], []
    for number, id in enumerate(ids):
        subject, (common, *basics) = number // 2, chance.sample(range(COMMON_CONCEPTS), 4)
        taught = f"term {subject}", f"detail {number if number % 3 else subject}", f"basic {common}"
        needed = f"term {subject - 1}", *(f"basic {each}" for each in basics)
        concepts = [Concept(name, "outcome", 0.9, 5, evidence, focus=0.8) for name in taught]
        concepts += [Concept(name, "prerequisite", 0.1, 5, evidence, need=0.8) for name in needed]
        keys = np.append(arrays.integers(2**32, size=WORDS).astype(np.uint32), np.uint32(key_of("word") % 2**32))
        page = Document(id, f"Page {number}", concepts, chance.randrange(200, 2000), source=id[:2])
        page.headings, page.word_index = (Heading(f"Section {number}", 1),), pack_words(keys, np.ones(len(keys)))
        page.alternatives = (ids[number ^ 1],) if subject % 5 == 0 and number ^ 1 < size else ()
        pages.append(page)
    edges = [Edge(ids[number - 2], ids[number], 0.6, (f"term {number // 2 - 1}",)) for number in range(2, size)]
    topics = [Topic(f"Topic {at}", tuple(ids[at : at + TOPIC_PAGES])) for at in range(0, size, TOPIC_PAGES)]
    return Course(sorted(pages, key=lambda page: page.id), ids, edges, topics=topics)


TASKS = {
    "path": lambda course: Guide(course).path(course.order[-1]),
    "full text": lambda course: Guide(course).path("words", depth=0),
    "plan": lambda course: Guide(course).plan(minutes=len(course.order), weeks=30).course,
    "coverage": lambda course: coverage(course, [f"{word} {n}" for word in ("term", "topic") for n in range(100)]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sizes", nargs="+", type=int)
    for size in parser.parse_args().sizes:
        course, cells = generated(size), []
        gc.freeze()  # as the commands do
        for name, task in TASKS.items():
            start = time.process_time()
            task(course)
            cells.append(f"{name} {(time.process_time() - start) / size * 1e6:.0f} µs a page")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"{size:,} pages: {', '.join(cells)}; {peak:.1f} GB at most", flush=True)


if __name__ == "__main__":
    main()
