"""`spacy-prereq cache`."""

from argparse import ArgumentParser, Namespace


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
