"""Our process pool, cache and language check, each beside a library that might replace it.

Why they are not used, besides their time:
- loky: each worker imports spaCy anew, and the pool hangs if one is killed halfway through an answer.
- diskcache: it unpickles an entry that says it is a pickle, so a cache shared in CI could run code.
- py3langid: it refuses some English reference pages, and is slow to start.
- pycld2: it knows more languages, but has no wheel for ARM Linux or Python 3.14, and takes anatomy for Latin.

uv pip install loky diskcache py3langid pycld2
python benchmarks/plumbing.py ENGLISH_PAGES [OTHER_LANGUAGE_PAGES]
"""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from functools import partial

import diskcache
import loky
import pycld2
from py3langid import classify

import spacy_prereq
from spacy_prereq.material import find
from spacy_prereq.material.language import SAMPLE, other_language
from spacy_prereq.registry import readers
from spacy_prereq.running import processes
from spacy_prereq.running.cache import Cache

PATIENCE = 15  # seconds, after which a pool is taken to hang


def cpu_seconds(work):
    """Of this process and of the children that it has waited for."""
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def with_loky(function, items):
    with loky.ProcessPoolExecutor(2) as pool:
        return list(pool.map(function, items))


def with_ours(function, items):
    return list(processes.spread(2, "fork", function, items))


def annotate(text):
    """Each process loads one pipeline. It is kept on the package, as loky sends this file's globals with each task."""
    if not hasattr(spacy_prereq, "benchmarked"):
        spacy_prereq.benchmarked = spacy_prereq.load()
    return len(spacy_prereq.benchmarked(text))


def die_while_answering(_):
    """The kill comes once the answer has begun to go down the pipe, as one for lack of memory may."""
    from multiprocessing.connection import Connection

    def send_half(self, data):
        if len(data) > 2**20:
            os.write(self.fileno(), data[:1000])
            os.kill(os.getpid(), signal.SIGKILL)
        send(self, data)

    send, Connection._send = Connection._send, send_half
    return bytes(2**21)


def survives(pool):
    def attempt():
        os.setsid()
        threading.excepthook = lambda _: None
        try:
            pool(die_while_answering, [0])
        finally:
            os._exit(0)

    process = multiprocessing.get_context("fork").Process(target=attempt)
    process.start()
    process.join(PATIENCE)
    if hung := process.is_alive():
        os.killpg(process.pid, signal.SIGKILL)
    return f"still waits after {PATIENCE} s" if hung else "reports it"


def pools(texts):
    annotate("Both pools start from a process that has its pipeline.")
    for name, pool in (("ours", with_ours), ("loky", with_loky)):
        seconds = cpu_seconds(partial(pool, annotate, texts))
        print(f"pool, {name}: {seconds:.2f} s; when a worker dies halfway through an answer, it {survives(pool)}")


def caches():
    entries = [(os.urandom(16), os.urandom(40_000)) for _ in range(3000)]  # about a page's record
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        ours, theirs = Cache(first), diskcache.Cache(second, eviction_policy="least-recently-used")
        for name, put, get in (("ours", ours.put, ours.get), ("diskcache", theirs.set, theirs.get)):
            write = cpu_seconds(lambda put=put: [put(*entry) for entry in entries])
            read = cpu_seconds(lambda get=get: [len(get(key)) for key, _ in entries])
            print(f"cache, {name}: {write:.2f} s to write {len(entries)} entries, {read:.2f} s to read them")


def sampled(text):
    """As much as our own check looks at."""
    step = max((len(text) - SAMPLE) // 4, SAMPLE)
    return "".join(filter(str.isprintable, " ".join(text[at : at + SAMPLE] for at in range(0, 5 * step, step))))


def by_cld2(text):
    reliable, _, ((_, code, *_), *_) = pycld2.detect(sampled(text), isPlainText=True)
    return reliable and code != "en"


def languages(corpora):
    checks = {"ours": other_language, "py3langid": lambda text: classify(sampled(text))[0] != "en", "pycld2": by_cld2}
    for name, check in checks.items():
        print(f"language, {name}: {cpu_seconds(partial(check, 'The first call loads a model.')):.2f} s to start")
        for kind, texts in corpora.items():
            start = time.process_time()
            refused = sum(map(bool, map(check, texts)))
            print(f"  {kind}: refuses {refused} of {len(texts)} in {time.process_time() - start:.2f} s")


def texts_of(folder):
    """Straight from the readers, since the product would refuse those in another language."""
    texts = []
    for entry in find(folder).entries:
        try:
            texts.append(readers.get(entry.id.rpartition(".")[2].lower())(entry.resource()).text)
        except spacy_prereq.InputError:
            continue
    return [text for text in texts if text.strip()]


if __name__ == "__main__":
    corpora = {folder: texts_of(folder) for folder in sys.argv[1:]}
    pools(corpora[sys.argv[1]][:150])
    caches()
    languages(corpora)
