"""Concept lists, as people keep them."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product
from pathlib import Path
from typing import Any

from ..readers import limits
from ..readers.builder import one_line
from ..readers.decoding import decode
from ..schema import InputError, Term
from .cells import GROUP, check_alias, is_alias_heading, is_name_heading, looks_like_name
from .entries import input_error
from .storage import extension
from .tables import delimited_rows, sheet_terms, table_terms

_BULLET = re.compile(r"\s*(?:[-*+•◦▪–]|\d+[.)])\s+(?:\[[ xX]\]\s+)?")
_TABLE_RULE = re.compile(r"\|?[ :]*---+[ :]*\|[-:| ]*")
_EMPHASISED = re.compile(r"\*\*([^*]+?):?\*\*(?:\s*[-–—:=]?\s+[^|\s].*)?")
_COMMENT = re.compile(r"\s*(#+(\s|$)|[-=*_]{3,}\s*$)")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # left around a list that was copied from a chat or a page
_DEFINITION = re.compile(r":\s+|\s+[-–—=]\s+")
_TEXT_ATTRIBUTES = ("ORTH", "TEXT", "LOWER", "LEMMA", "NORM")
_MOST_SPELLINGS = 100  # of one token pattern


def read_terms(source: str | os.PathLike[str] | Iterable[str | Term]) -> list[Term]:
    """A concept list from a file, or from names, which keep their spelling. A name given twice is one term."""
    if isinstance(source, Mapping):
        return _merged(_data_terms(dict(source)), "the concept list")
    if not isinstance(source, str | os.PathLike):
        return _merged(map(_given_term, source), "the concept list")
    name = os.fspath(source)
    data = read_file(name)
    try:
        terms = list(islice(_file_terms(name, data), limits.LIST_TERMS + 1))
    except Exception as error:
        raise input_error(name, error, "it is not a valid concept list") from error
    return _merged((Term(one_line(term.name), tuple(map(one_line, term.aliases))) for term in terms), name)


def read_file(name: str) -> bytes:
    try:
        path = Path(name).expanduser()
        limits.check_size(name, path.stat().st_size, limits.FILE_BYTES)
        return path.read_bytes()
    except OSError as error:
        raise input_error(name, error, "it could not be read") from error


def _given_term(item: object) -> Term:
    if isinstance(item, Term):
        return item
    if isinstance(item, str):
        return Term(item)
    raise InputError(f"the concept list: {item!r} is neither a name nor a Term")


def _merged(terms: Iterable[Term], origin: str) -> list[Term]:
    aliases: dict[str, dict[str, None]] = {}
    for name, others in terms:
        if name.strip():
            aliases.setdefault(name, {}).update(dict.fromkeys(other for other in others if other and other != name))
    if not aliases:
        raise InputError(f"{origin}: it holds no concepts")
    if len(aliases) > limits.LIST_TERMS:
        raise InputError(f"{origin}: it holds more than {limits.LIST_TERMS:,} concepts")
    return [Term(name, tuple(others)) for name, others in aliases.items()]


def _file_terms(name: str, data: bytes) -> Iterable[Term]:
    kind = extension(name)
    if kind in ("xlsx", "xlsm"):
        return sheet_terms(data)
    if kind in ("xls", "ods", "numbers", "docx", "doc", "rtf", "pdf"):
        raise InputError(f"a concept list is not read from .{kind}; save it as XLSX, CSV or text")
    text = _FENCE.sub("", decode(data, name))
    if kind in ("csv", "tsv"):
        return table_terms(delimited_rows(text))
    if kind == "json" and not re.match(r"\s*\{.*\}\s*\n\s*\{", text):
        return _data_terms(json.loads(text))
    if kind in ("json", "jsonl", "ndjson"):
        return _data_terms(list(_json_lines(text)))
    if kind in ("yaml", "yml"):
        import yaml

        return _data_terms(yaml.load(text, yaml.BaseLoader))  # every value stays text: NO is nitric oxide
    return _text_terms(text)


def _text_terms(text: str) -> Iterable[Term]:
    if any(map(_TABLE_RULE.fullmatch, text.split("\n"))):  # Markdown
        rows = (line.replace("**", "") for line in text.split("\n") if "|" in line and not _TABLE_RULE.fullmatch(line))
        return table_terms([row.strip().strip("|").split("|") for row in rows])
    lines = [_BULLET.sub("", line, 1) if _BULLET.match(line) else line for line in text.split("\n")]
    lines = [line for line in lines if not _COMMENT.match(line) and not line.rstrip().endswith(":")]
    filled = [line for line in lines if line.strip()]
    tabbed = ["\t" in line.lstrip() for line in filled]
    if 2 * sum(tabbed) > len(filled) or (any(tabbed[:1]) and GROUP.fullmatch(filled[0].split("\t")[0])):  # from Excel
        return table_terms(delimited_rows("\n".join(lines)))
    if len(filled) == 1 and "|" not in filled[0]:
        filled = re.split(r";|(?<!\d),|,(?!\d)", filled[0])
    if len(filled) > 1 and is_name_heading(filled[0], alone=True):
        del filled[0]
    return map(_line_term, filled)


def _line_term(line: str) -> Term:
    if emphasised := _EMPHASISED.fullmatch(line.strip()):
        line = emphasised[1]
    head, *definition = _DEFINITION.split(line.strip(), 1)
    if definition and not looks_like_name(definition[0]):
        line = head
    line = re.sub(r"^(\*\*|`|\")(.+)\1$", r"\2", line.strip().rstrip(",;"))
    line, *cells = line.split("\t")
    name, *aliases = re.split(r"(?<=[^|\s])\s*\|\s*(?=[^|\s])", line)
    for cell in filter(looks_like_name, cells):
        check_alias(name, cell.strip())
        aliases.append(cell)
    return Term(name, tuple(aliases))


def _json_lines(text: str) -> Iterator[Any]:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            yield from [json.loads(line)] if line.strip() else []
        except json.JSONDecodeError as error:
            raise InputError(f"line {number} is not JSON ({error.msg})") from error


def _data_terms(data: Any) -> Iterator[Term]:
    """A list of names or records, or a mapping from each name to its aliases, either of them under `concepts`."""
    if isinstance(data, dict):
        lists = [value for key, value in data.items() if is_name_heading(key, alone=True) and not _is_scalar(value)]
        data = lists[0] if lists else data
    if isinstance(data, dict) and all(GROUP.fullmatch(str(key)) for key in data):
        data = [item for group in data.values() for item in (group if isinstance(group, list) else [group])]
    if isinstance(data, dict):
        data = [[name, *_aliases(value)] for name, value in data.items()]
    if not isinstance(data, list):
        raise InputError("expected a list of names, or a mapping from each name to its aliases")
    by_id: dict[str, list[str]] = {}
    for number, item in enumerate(data, 1):
        if isinstance(item, dict) and "pattern" in item:
            spellings = _spellings(item["pattern"], number)
            by_id.setdefault(str(item.get("id") or spellings[0]), []).extend(spellings)
        elif item is not None:
            yield _item_term(item, number)
    for id, spellings in by_id.items():
        yield Term(id if id.lower() in map(str.lower, spellings) else spellings[0], tuple(spellings))


def _is_scalar(value: Any) -> bool:
    return isinstance(value, str | int | float)


def _item_term(item: Any, number: int) -> Term:
    if _is_scalar(item):
        return Term(str(item))
    if isinstance(item, list) and item and all(map(_is_scalar, item)):
        return Term(str(item[0]), tuple(map(str, item[1:])))
    if isinstance(item, dict):
        if names := [value for key, value in item.items() if is_name_heading(key) and _is_scalar(value)]:
            return Term(str(names[0]), _aliases(item))
        if len(item) == 1 and not is_alias_heading(*item):
            [(name, value)] = item.items()
            return Term(name, _aliases(value))
    raise InputError(f"entry {number} has no name")


def _aliases(value: Any) -> tuple[str, ...]:
    if isinstance(value, dict):
        values = [inner for key, inner in value.items() if is_alias_heading(key)]
        value = [alias for inner in values for alias in (inner if isinstance(inner, list) else [inner])]
    if isinstance(value, list):
        if not all(alias is None or _is_scalar(alias) for alias in value):
            raise InputError("an alias must be text, and not a list or a mapping")
        return tuple(str(alias) for alias in value if alias is not None)
    return (value,) if isinstance(value, str) and looks_like_name(value) else ()  # anything longer is a definition


def _spellings(pattern: Any, number: int) -> list[str]:
    """The phrases that an EntityRuler pattern matches."""
    if isinstance(pattern, str):
        return [pattern]
    choices = []
    for token in pattern:
        token = {key.upper(): value for key, value in token.items()}
        value = next((token[key] for key in _TEXT_ATTRIBUTES if key in token), "-" if token.get("IS_PUNCT") else None)
        words = [value] if isinstance(value, str) else (value or {}).get("IN")
        if not words or token.get("OP") == "!":
            raise InputError(f"pattern {number} names no words; match tokens by {', '.join(_TEXT_ATTRIBUTES)}")
        choices.append(["", *words] if token.get("OP") in ("?", "*") else words)
    phrases = (" ".join(filter(None, words)) for words in islice(product(*choices), _MOST_SPELLINGS))
    return [re.sub(r" ([-/]) | (?=['’]s\b)", lambda match: match[1] or "", phrase) for phrase in phrases if phrase]
