"""Time every classifier and ordering beside the default, in one process.

usage: python benchmarks/methods.py PATH [PATH ...]

Each path is a course or a book. An ordering is timed on Docs that are already annotated.
"""

import sys
import time
from collections.abc import Callable
from functools import partial

import spacy_prereq
from spacy_prereq import registry
from spacy_prereq.classifiers import BUILT_IN
from spacy_prereq.concepts.measures import MEASURES


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def compare(title: str, jobs: dict[str, Callable[[], object]]) -> None:
    """The first job is the default."""
    print(f"  {title}")
    times = {name: seconds(job) for name, job in jobs.items()}
    for name, taken in times.items():
        print(f"    {name:<24}{taken:7.2f} s {taken / times['default']:6.1f} x", flush=True)


def main(paths: list[str]) -> None:
    for path in paths:
        analyze = partial(spacy_prereq.analyze, path)
        course = analyze()  # This also warms the caches that every method shares.
        print(f"{path}: {len(course.order):,} pages, {sum(page.words for page in course.documents):,} words")
        jobs = {name: partial(analyze, classifier=name, order=course.order) for name in BUILT_IN}
        jobs |= {f"{name} --self-fit": partial(jobs[name], self_fit=True) for name in ("seqmodel", "titlemodel")}
        jobs |= {f"--discover {name}": partial(analyze, discover=name) for name in MEASURES}
        compare("the whole job", {**jobs})
        nlp = spacy_prereq.load()
        sequence = partial(spacy_prereq.sequence, list(nlp.pipe(spacy_prereq.read(nlp, path))), nlp=nlp)
        compare("the corpus step", {name: partial(sequence, method=name) for name in registry.orderings.names()})


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
