"""The only code that reads or writes what a Doc carries. All of it is plain data, so it survives DocBin."""

from bisect import bisect_right
from collections.abc import Mapping
from functools import partial
from typing import Any

from spacy.tokens import Doc, Token

from .schema import Block, Comment, InputError, Labels, Link, Listing, Navigation, Source, Style

ID, SOURCE, RUNS, MENTIONS, CONTEXT, PREDICTION, ROLES, LABELS = (
    f"prereq_{name}" for name in ("id", "source", "runs", "mentions", "context", "prediction", "roles", "labels")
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
    stored["length"] = len(source.text)
    stored["navigation"] = (
        navigation.next,
        navigation.previous,
        navigation.menus,
        navigation.position,
        navigation.address,
    )
    put(doc, SOURCE, stored)


def get_source(doc: Doc, text: str) -> Source | None:
    """`text` is the Doc's, which is slow to ask for twice. A Doc cut from another loses what it copied from it."""
    stored = dict(get(doc, SOURCE, {}))
    if stored.pop("length", len(text)) != len(text):
        for key in (SOURCE, RUNS, MENTIONS, CONTEXT, PREDICTION, ROLES):
            doc.user_data.pop(key, None)
        return None
    if not stored:
        return None
    stored["id"] = _get_id(doc)
    for name, record in (("blocks", Block), ("links", Link), ("listings", Listing), ("comments", Comment)):
        if stored[name] and not isinstance(stored[name][0], record):  # It has been serialised.
            stored[name] = [record(*values) for values in stored[name]]
    stored["navigation"] = Navigation(*_tupled(stored["navigation"]))
    return Source(text=text, **stored)


def _get_id(doc: Doc) -> str:
    return get(doc, ID) or get(doc, SOURCE, {}).get("id", "")


def get_labels(doc: Doc) -> Labels | None:
    return Labels(*doc.user_data[LABELS]) if LABELS in doc.user_data else None


def _token_format(token: Token) -> set[str]:
    runs, middle = get(token.doc, RUNS, ()), token.idx + len(token) // 2
    index = bisect_right(runs, middle, key=lambda run: run[0]) - 1
    style = runs[index][2] if index >= 0 and middle < runs[index][1] else 0
    return {name for bit, name in _FORMATS.items() if style & bit}


def _named(role: str, doc: Doc) -> list[str]:
    return list(get(doc, ROLES, {}).get(role, ()))


def register_extensions() -> None:
    if not Token.has_extension("prereq_format"):
        Token.set_extension("prereq_format", getter=_token_format)
    if not Doc.has_extension("prereq_id"):
        Doc.set_extension("prereq_id", getter=_get_id, setter=lambda doc, id: put(doc, ID, str(id)))
    for name in ("outcomes", "prerequisites"):
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=partial(_named, name))
