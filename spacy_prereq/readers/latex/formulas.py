"""A formula's tokens as one line of text."""

from .expansion import Expander
from .symbols import SYMBOLS
from .tokens import Kind, Token
from .vocabulary import UNSHOWN

_OPERATORS = frozenset("∧∨→↔⟺⟹∈∉⊂⊆⊃⊇∪∩∖×·∘±≤≥≠≈≡∼|")
_CLOSINGS = {"\\(": "\\)", "\\[": "\\]"}


def take_formula(expander: Expander, opening: str) -> str:
    """Reads to the formula's end. No formula holds a paragraph's end, so one that is left open stops there."""
    closing = "}" + opening[1:] if opening[0] == "{" else _CLOSINGS.get(opening, opening)
    pieces: list[str] = []
    depth, expander.in_math = 0, True
    while token := expander.next():
        if token.kind == Kind.MATH and token.text == "$$" and closing == "$" and not depth:  # as in $a$$b$
            expander.stream.push([token._replace(text="$")])
            break
        if token.kind in (Kind.MATH, Kind.MACRO) and token.text == closing and (depth <= 0 or closing != "$"):
            break
        depth += (token.kind == Kind.OPEN) - (token.kind == Kind.CLOSE)
        if token.kind in (Kind.PARAGRAPH, Kind.ACTION) or depth < 0:
            expander.stream.push([token])
            break
        if token.kind == Kind.MACRO and token.text in UNSHOWN:
            expander.stream.arguments(UNSHOWN[token.text])
        elif token.kind == Kind.MACRO and token.text.endswith("frac"):
            over, under = expander.stream.arguments("{{")
            expander.stream.push([*over, Token(Kind.TEXT, "/"), *under])
        else:
            text = characters(token)  # TeX drops the space after a macro's name, and spaces operators itself
            is_operator = token.kind == Kind.MACRO and (
                text[1:].isalpha() or (pieces[-1:] == [" "] and text in _OPERATORS)
            )
            pieces += [text, " "] if is_operator else [text[:-1], text[-1:]]
    expander.in_math = False
    return "".join(pieces).replace("~", " ")


def characters(token: Token) -> str:
    if token.kind == Kind.MACRO:
        return SYMBOLS.get(token.text, "")
    return token.text if token.kind in (Kind.TEXT, Kind.CODE) else " " * (token.kind == Kind.CELL)
