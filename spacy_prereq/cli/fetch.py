"""`spacy-prereq fetch`."""

import argparse
import sys
from collections import Counter

from ..fetching import MOST_PAGES, Settings, fetch
from ..material.terms import read_file
from ..readers.decoding import decode
from ..readers.limits import MB
from ..schema import InputError

_LARGEST = 1e8  # It keeps out infinity, and times that no timer can hold.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    usual = Settings()
    add = parser.add_argument
    add("urls", nargs="*", metavar="URL", help="the pages to save")
    add("-o", "--output", required=True, metavar="DIR", help="the folder to save to; run again to resume")
    add("--list", metavar="FILE", help="a file of addresses, one a line")
    add("--follow", action="store_true", help="also save the pages that next links lead to, on the same site")
    add("--max-pages", type=int, default=MOST_PAGES, metavar="N", help="to follow from each URL (default: %(default)s)")
    add("--delay", type=float, default=usual.delay, metavar="SECONDS", help="between requests (default: %(default)s)")
    add("--timeout", type=float, default=usual.timeout, metavar="SECONDS", help="of silence (default: %(default)s)")
    add("--max-size", type=float, default=usual.max_bytes / MB, metavar="MB", help="of a file (default: %(default)g)")
    add("--allow-private", action="store_true", help="let a public page lead to an address on a private network")


def run(arguments: argparse.Namespace) -> int:
    """The status is 1 if some pages could not be saved."""
    urls = list(arguments.urls)
    if arguments.list:
        lines = map(str.strip, decode(read_file(arguments.list), arguments.list).split("\n"))
        urls += [line for line in lines if line and not line.startswith("#")]
    if not urls:
        raise InputError("no address was given")
    amounts = (arguments.max_pages, arguments.timeout, arguments.max_size)
    if not (all(0 < amount < _LARGEST for amount in amounts) and 0 <= arguments.delay < _LARGEST):
        raise InputError("--max-pages, --timeout and --max-size must be above 0, and --delay must not be below it")
    settings = Settings(arguments.delay, arguments.timeout, int(arguments.max_size * MB), arguments.allow_private)
    counts: Counter[str] = Counter()
    for url, status, detail in fetch(
        urls, arguments.output, follow=arguments.follow, max_pages=arguments.max_pages, settings=settings
    ):
        counts[status] += 1
        is_problem = status in ("failed", "warning")
        line = f"{status}: {url}: {detail}" if is_problem else f"{status} {detail}"
        # A page chooses its own links, and must not be able to send commands to the terminal.
        print("".join(filter(str.isprintable, line)), file=sys.stderr if is_problem else sys.stdout, flush=True)
    if not counts["saved"] + counts["kept"]:
        raise InputError("no page could be saved")
    print(f"{counts['saved']} saved, {counts['kept']} already there, {counts['failed']} failed")
    return int(counts["failed"] > 0)
