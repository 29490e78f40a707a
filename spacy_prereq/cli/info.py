"""`spacy-prereq info`."""

from argparse import ArgumentParser, Namespace
from importlib.metadata import version

from .. import __version__, model, registry


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(arguments: Namespace) -> int:
    size = sum(path.stat().st_size for path in model.FOLDER.glob("*.npz"))
    print(f"spacy-prereq {__version__}, with spaCy {version('spacy')}")
    print(f"model: {model.NAME}, {size / 1e6:.1f} MB; its card is {model.FOLDER / 'README.md'}")
    for plugins in registry.ALL:
        print(f"{plugins.kind}s: {', '.join(plugins.names())}")
        for fault in plugins.faults():
            print(f"  broken: {fault}")
    return 0
