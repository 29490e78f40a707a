"""The only code that reads or writes what a Doc carries. All of it is plain data, so it survives DocBin."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc, Token

from .schema import Block, Comment, InputError, Labels, Link, Listing, Navigation, Source, Style

SOURCE, RUNS, MENTIONS, CONTEXT, PREDICTION, ROLES, LABELS = (
    f"prereq_{name}" for name in ("source", "runs", "mentions", "context", "prediction", "roles", "labels")
)
_MAKERS = {MENTIONS: "prereq_concepts", CONTEXT: "prereq_context", PREDICTION: "prereq_roles"}
_FORMATS = {style.value: str(style.name).lower() for style in Style if style != Style.FORMULA}


def put(doc: Doc, key: str, value: Any) -> None:
    doc.user_data[key] = value


def get(doc: Doc, key: str, default: Any = None) -> Any:
    return doc.user_data.get(key, default)


def require(doc: Doc, key: str) -> Mapping[str, Any]:
    if key not in doc.user_data:
        raise InputError(
            f"a Doc has not been through {_MAKERS[key]}: add that component earlier in the pipeline, "
            "and give a DocBin store_user_data=True"
        )
    return {name: _tupled(value) for name, value in doc.user_data[key].items()}


def _tupled(value: Any) -> Any:
    """Serialising makes lists of tuples."""
    return tuple(map(_tupled, value)) if isinstance(value, list) else value


def put_source(doc: Doc, source: Source) -> None:
    navigation = source.navigation
    fields = ("id", "title", "blocks", "runs", "links", "listings", "lines", "line_unit", "comments", "warnings")
    stored = {name: getattr(source, name) for name in fields}
    stored["navigation"] = (
        navigation.next,
        navigation.previous,
        navigation.menus,
        navigation.position,
        navigation.address,
    )
    put(doc, SOURCE, stored)


def get_source(doc: Doc, text: str) -> Source:
    """`text` is the Doc's, which is slow to ask for twice."""
    stored = dict(doc.user_data[SOURCE])
    for name, record in (("blocks", Block), ("links", Link), ("listings", Listing), ("comments", Comment)):
        if stored[name] and not isinstance(stored[name][0], record):  # It has been serialised.
            stored[name] = [record(*values) for values in stored[name]]
    stored["navigation"] = Navigation(*_tupled(stored["navigation"]))
    return Source(text=text, **stored)


def get_labels(doc: Doc) -> Labels | None:
    return Labels(*doc.user_data[LABELS]) if LABELS in doc.user_data else None


def _token_format(token: Token) -> set[str]:
    runs, middle = get(token.doc, RUNS, ()), token.idx + len(token) // 2
    index = bisect_right(runs, middle, key=lambda run: run[0]) - 1
    style = runs[index][2] if index >= 0 and middle < runs[index][1] else 0
    return {name for bit, name in _FORMATS.items() if style & bit}


def register_extensions() -> None:
    if not Token.has_extension("prereq_format"):
        Token.set_extension("prereq_format", getter=_token_format)
    for name in ("outcomes", "prerequisites"):
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=lambda doc, name=name: list(get(doc, ROLES, {}).get(name, ())))
