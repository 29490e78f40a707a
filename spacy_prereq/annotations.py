"""The only code that reads or writes what a Doc carries. All of it is plain data, so it survives DocBin."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, Token

from .schema import Block, Comment, Document, InputError, Labels, Link, Listing, Navigation, Role, Source, Style

ID, SOURCE, RUNS, MENTIONS, CONTEXT, PREDICTION, ROLES, LABELS = (
    f"prereq_{name}" for name in ("id", "source", "runs", "mentions", "context", "prediction", "roles", "labels")
)
_MAKERS = {MENTIONS: "prereq_concepts", CONTEXT: "prereq_context", PREDICTION: "prereq_roles"}
_FORMATS = {style.value: str(style.name).lower() for style in Style if style != Style.FORMULA}
_LISTS: dict[Role, str] = {"outcome": "outcomes", "prerequisite": "prerequisites", "mention": "mentions"}


class _Memoised(dict):
    """An annotation, with the object that it stands for, so that the next component need not build that again.

    The object goes when the annotation is replaced, copied or saved.
    """

    built: Any = None

    def __reduce__(self) -> tuple:
        return dict, (dict(self),)


def put(doc: Doc, key: str, value: Any, built: Any = None) -> None:
    """Store plain data. If it is a dict, `built` may be what it stands for, which `get_built` then gives."""
    if built is not None:
        value = _Memoised(value)
        value.built = built
    doc.user_data[key] = value


def get(doc: Doc, key: str, default: Any = None) -> Any:
    """The annotation as it is stored."""
    return doc.user_data.get(key, default)


def get_built(doc: Doc, key: str) -> Any:
    """What was put beside the annotation, or None if the Doc has been copied or saved since."""
    value = get(doc, key)
    return value.built if isinstance(value, _Memoised) else None


def require(doc: Doc, key: str) -> Mapping[str, Any]:
    """The annotation, or an InputError that names the component that makes it."""
    if not get(doc, key):
        raise InputError(
            f"a Doc has not been through {_MAKERS[key]}: add that component earlier in the pipeline, "
            "and give a DocBin store_user_data=True"
        )
    return {name: _tupled(value) for name, value in doc.user_data[key].items()}


def _tupled(value: Any) -> Any:
    """Serialising makes lists of tuples."""
    return tuple(map(_tupled, value)) if isinstance(value, list) else value


def put_source(doc: Doc, source: Source) -> None:
    """Store all that a reader found but the text, which the Doc has."""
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
        navigation.listing,
    )
    put(doc, SOURCE, stored, built=source.text)  # `doc.text` joins all the tokens each time.


def get_source(doc: Doc) -> Source | None:
    """A Doc cut from another loses what it copied from it."""
    if not (stored := dict(get(doc, SOURCE, {}))):
        return None
    if stored.pop("length") != (doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0):
        for key in (SOURCE, RUNS, MENTIONS, CONTEXT, PREDICTION, ROLES):
            doc.user_data.pop(key, None)
        return None
    if get_built(doc, SOURCE) is None:
        put(doc, SOURCE, get(doc, SOURCE), built=doc.text)
    stored["id"] = _get_id(doc)
    for name, record in (("blocks", Block), ("links", Link), ("listings", Listing), ("comments", Comment)):
        if stored[name] and not isinstance(stored[name][0], record):  # It has been serialised.
            stored[name] = [record(*values) for values in stored[name]]
    stored["navigation"] = Navigation(*_tupled(stored["navigation"]))
    return Source(text=get_built(doc, SOURCE), **stored)


def _get_id(doc: Doc) -> str:
    return get(doc, ID) or get(doc, SOURCE, {}).get("id", "")


def _set_id(doc: Doc, id: Any) -> None:
    put(doc, ID, str(id))


def _features(doc: Doc) -> Any:
    return get(doc, CONTEXT, {}).get("hashes")


def get_labels(doc: Doc) -> Labels | None:
    """What a labelled corpus says of the page."""
    if (stored := get(doc, LABELS)) is None:
        return None
    labels = Labels(*stored)
    if len(stored) <= Labels._fields.index("glossary"):  # Version 0.1 gave every user's corpus this name.
        labels = labels._replace(glossary=labels.book != "material")
    if len(stored) <= Labels._fields.index("cut_from"):  # Version 0.1 said it in the name alone, as in book@chapters.
        book, _, pages = labels.book.partition("@")
        return labels._replace(cut_from=book, cut_into=pages) if pages else labels
    return labels


def put_roles(doc: Doc, page: Document) -> None:
    """Store the roles that the sequencer decided."""
    scores = {concept.name: concept.score for concept in page.concepts}
    put(doc, ROLES, {name: page.named(role) for role, name in _LISTS.items()} | {"scores": scores})


def named(role: Role, doc: Doc) -> list[str]:
    """The Doc's concepts that have this role."""
    return list(get(doc, ROLES, {}).get(_LISTS[role], ()))


def _set_named(role: Role, doc: Doc, names: Iterable[str]) -> None:
    """A concept has one role, so it leaves the other lists."""
    chosen = [names] if isinstance(names, str) else list(names)
    others = {name: [each for each in named(other, doc) if each not in chosen] for other, name in _LISTS.items()}
    put(doc, ROLES, {**get(doc, ROLES, {}), **others, _LISTS[role]: chosen})


def _span_role(span: Span) -> Role | None:
    stored = get(span.doc, ROLES, {})
    return next((role for role, name in _LISTS.items() if span.label_ in stored.get(name, ())), None)


def _span_score(span: Span) -> float | None:
    return get(span.doc, ROLES, {}).get("scores", {}).get(span.label_)


def _token_format(token: Token) -> set[str]:
    runs, middle = get(token.doc, RUNS, ()), token.idx + len(token) // 2
    index = bisect_right(runs, middle, key=lambda run: run[0]) - 1
    style = runs[index][2] if index >= 0 and middle < runs[index][1] else 0
    return {name for bit, name in _FORMATS.items() if style & bit}


def register_extensions() -> None:
    """Each reads the Doc's plain data, since setting a value on every token or span would be slow."""
    # No lambdas: where processes are not forked, `nlp.pipe(n_process=2)` pickles these.
    extensions: list[tuple[Any, str, Any, Any]] = [
        (Token, "prereq_format", _token_format, None),
        (Span, "prereq_role", _span_role, None),
        (Span, "prereq_score", _span_score, None),
        (Doc, "prereq_id", _get_id, _set_id),
        (Doc, "prereq_features", _features, None),
        (Doc, "outcomes", partial(named, "outcome"), partial(_set_named, "outcome")),
        (Doc, "prerequisites", partial(named, "prerequisite"), partial(_set_named, "prerequisite")),
    ]
    for owner, name, getter, setter in extensions:
        if not owner.has_extension(name):
            owner.set_extension(name, getter=getter, setter=setter)
