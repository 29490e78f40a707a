"""`spacy-prereq cache`, and the options that say where an analysis runs."""

from argparse import ArgumentParser, Namespace
from typing import Any


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("show", "clear"), default="show")
    parser.add_argument("--cache", metavar="DIR", help="the cache's folder, if it is not the usual one")


def run(arguments: Namespace) -> int:
    from ..running.cache import Cache

    cache = Cache(arguments.cache)
    files, size = cache.usage()
    if arguments.action == "clear":
        cache.clear()
        print(f"{cache.folder}: removed the records of {files:,} files ({size / 1e6:,.1f} MB)")
    else:
        print(f"{cache.folder}: the records of {files:,} files, {size / 1e6:,.1f} MB of {cache.limit / 1e6:,.0f} MB")
    return 0


def add_running_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("where it runs")
    where = group.add_mutually_exclusive_group()
    where.add_argument("-j", "--jobs", type=int, metavar="N", help="processes; by default, as many as gain time")
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at this address")
    cache = group.add_mutually_exclusive_group()
    cache.add_argument("--cache", metavar="DIR", help="keep the cache of annotated pages in this folder")
    cache.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    group.add_argument("--records", metavar="DIR", help="also write each page's record, as Parquet shards")


def running_options(arguments: Namespace) -> dict[str, Any]:
    """The keywords for `analyze`."""
    cache = not arguments.no_cache and (arguments.cache or True)
    return {"jobs": arguments.jobs, "cache": cache, "client": arguments.scheduler, "records_to": arguments.records}
