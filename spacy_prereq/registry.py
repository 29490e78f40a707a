"""Plug-in points. A name loads its module on first use, so a broken plug-in breaks nothing else."""

import sys
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeVar

from .schema import PluginError

Registered = TypeVar("Registered")


@lru_cache(maxsize=1)
def _installed(path: tuple[str, ...]) -> Any:
    """The entry points of all the packages on `sys.path`. One search reads a file of each, so it serves every kind."""
    return entry_points()


class Registry:
    """The built-ins of one kind, and what other packages add under the entry point group `spacy_prereq.<kind>s`."""

    def __init__(self, kind: str, package: str, group: str = "") -> None:
        self.kind = kind
        self.group = group or f"spacy_prereq.{kind}s"
        self._package = package
        self._registered: dict[str, Any] = {}

    @cached_property
    def _entries(self) -> dict[str, EntryPoint]:
        built_in = import_module(self._package).BUILT_IN
        installed = sorted(_installed(tuple(sys.path)).select(group=self.group), key=lambda entry: entry.name)
        added = {entry.name: entry for entry in installed}
        own = {name: EntryPoint(name, f"{self._package}.{target}", self.group) for name, target in built_in.items()}
        return own | {name: entry for name, entry in added.items() if name not in own}

    def __contains__(self, name: str) -> bool:
        return name in self._registered or name in self._entries

    def is_built_in(self, name: str) -> bool:
        """Whether `get` gives this package's own."""
        return name not in self._registered and name in import_module(self._package).BUILT_IN

    def names(self) -> list[str]:
        return list(self.get_all())

    def register(self, name: str) -> Callable[[Registered], Registered]:
        """A decorator that adds a plug-in to this process alone."""

        def add(plugin: Registered) -> Registered:
            self._registered[name] = plugin
            return plugin

        return add

    def get(self, name: str) -> Any:
        if name in self._registered:
            return self._registered[name]
        if name not in self._entries:
            raise PluginError(f"unknown {self.kind} {name!r}; choose from {', '.join(self.names())}")
        entry = self._entries[name]
        try:
            return entry.load()
        except Exception as error:
            raise PluginError(f"the {self.kind} {name!r} ({entry.value}) failed to load: {error!r}") from error

    def find(self, name: str) -> dict[str, Any]:
        """With `get_all`, what `spacy package` asks of a registry to learn which packages a pipeline needs."""
        from catalogue import RegistryError

        if name not in self:
            raise RegistryError(name)
        return {"module": self.get(name).__module__}

    def get_all(self) -> dict[str, Any]:
        return self._entries | self._registered

    def faults(self) -> Iterator[PluginError]:
        """One for each plug-in of another package that does not load."""
        for name, entry in self._entries.items():
            try:
                if entry.dist is not None:
                    self.get(name)
            except PluginError as error:
                yield error


readers = Registry("reader", "spacy_prereq.readers")
classifiers = Registry("classifier", "spacy_prereq.classifiers")
orderings = Registry("ordering", "spacy_prereq.sequencing")
outputs = Registry("output", "spacy_prereq.outputs")
# What fits an ordering, under its name: from ordered books, the classifier and the sequencer, to weights by name.
ordering_trainers = Registry("trainable ordering", "spacy_prereq.training.ordering", "spacy_prereq.ordering_trainers")
ALL = (classifiers, orderings, readers, outputs)
