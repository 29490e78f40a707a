"""docutils' parser, with states that are made only when they are entered.

For every list and every run of directives, docutils makes a new state machine with all its fifteen states, of which
it enters one or two. That is a fifth of its time on a tree of docs.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any

from docutils.parsers.rst import Parser, states


def parser_with(inliner: states.Inliner) -> Parser:
    """One that gives the same tree as `Parser(inliner=inliner)`."""
    parser = Parser(inliner=inliner)
    parser.state_classes = tuple(map(_nesting_lazily, parser.state_classes))
    return parser


class _LazyMachine(states.NestedStateMachine):
    def add_states(self, state_classes: Iterable[type]) -> None:
        self.states = _LazyStates(self, state_classes)


class _LazyStates(dict[str, Any]):
    def __init__(self, machine: _LazyMachine, state_classes: Iterable[type]) -> None:
        self._machine, self._classes = machine, {each.__name__: each for each in state_classes}

    def __missing__(self, name: str) -> Any:
        self[name] = state = _nesting_lazily(self._classes[name])(self._machine)
        if hasattr(self._machine, "memo"):  # It is running, and so has already started the states that it had.
            state.runtime_init()
        return state


@cache
def _nesting_lazily(state: type) -> type:
    """A subclass of the same name, so that other users of docutils are not affected."""
    return type(state.__name__, (state,), {"nested_sm": _LazyMachine, "nested_sm_cache": []})
