"""What the macros and environments of LaTeX, Beamer and the common packages mean for the text.

A shape has `{` for each argument and `[` for each option that comes last. Other options are always passed over.
"""

import re
from typing import TypeVar

from ...schema import Style

Meaning = TypeVar("Meaning")


def _table(groups: dict[str, Meaning]) -> dict[str, Meaning]:
    return {name: meaning for names, meaning in groups.items() for name in names.split()}


# The style of the last argument, and the shape.
STYLED = _table(
    {
        "textbf": (Style.BOLD, "{"),
        "emph textit textsl": (Style.ITALIC, "{"),
        "textsc": (Style.TERM, "{"),  # small capitals have no other use in a sentence than to set off a term or a name
        "texttt url nolinkurl path": (Style.CODE, "{"),
        "alert structure hl": (Style.COLORED, "{"),
        "textcolor colorbox": (Style.COLORED, "{{"),
        "textrm textsf textup textmd textnormal text mbox fbox underline uline hbox lowercase uppercase MakeUppercase "
        "MakeLowercase textsuperscript textsubscript only uncover visible action hyperref ce num": (0, "{"),
        "parbox raisebox scalebox rotatebox hyperlink hypertarget foreignlanguage glslink glsdisp": (0, "{{"),
        "resizebox multicolumn multirow fcolorbox": (0, "{{{"),
    }
)
# The style that is set and that which is cleared, to the end of the group.
DECLARATIONS = _table(
    {
        "bf bfseries": (Style.BOLD, 0),
        "it itshape em sl slshape": (Style.ITALIC, 0),
        "tt ttfamily": (Style.CODE, 0),
        "sc scshape": (Style.TERM, 0),
        "rm normalfont upshape mdseries": (0, Style.BOLD | Style.ITALIC | Style.CODE | Style.TERM),
    }
)
UNSHOWN = _table(
    {
        "footnotemark linebreak pagebreak nopagebreak toprule midrule bottomrule pause allowdisplaybreaks "
        "printbibliography tableofcontents printindex printglossary printglossaries": "[",
        "label index glossary nocite vspace hspace includegraphics includepdf includesvg includeonly pagestyle color "
        "thispagestyle pagenumbering bibliography bibliographystyle addbibresource author date institute thanks "
        "subject keywords logo titlegraphic note todo marginpar marginnote phantom hphantom vphantom invisible cline "
        "cmidrule rowcolor cellcolor pagecolor hypersetup usetheme usecolortheme usetikzlibrary tikzset lstset "
        "lstinputlisting verbatiminput AtBeginSection AtBeginSubsection theoremstyle newlength markright stepcounter "
        "refstepcounter linespread enlargethispage hyphenation captionsetup column glsadd selectlanguage "
        "deleted sout arabic roman alph Roman Alph value fancyhead fancyfoot typeout tag noalign": "{",
        "newcounter": "{[",
        "setlength addtolength setcounter addtocounter settowidth addtocontents markboth rule fontsize colorlet "
        "numberwithin setbeamercolor setbeamerfont setbeamertemplate inputminted pdfbookmark currentpdfbookmark": "{{",
        "addcontentsline definecolor": "{{{",
    }
)
FIRST_OF_TWO = {"texorpdfstring", "alt", "replaced", "SI", "qty"}
OVERLAYS = {"only", "uncover", "visible", "onslide"}  # They never show together, and so must not make one word.
FOOTNOTES = {"footnote", "footnotetext", "sidenote"}
CAPTIONS = {"caption", "subcaption", "framesubtitle", "paragraph", "subparagraph"}
BREAKS = {"par", "newpage", "clearpage", "cleardoublepage", "bigskip", "medskip", "vfill"}
TAKES_LENGTH = {"vskip", "hskip", "kern", "parindent", "parskip", "itemsep", "baselineskip", "tabcolsep", "penalty"}
CITATION = re.compile(r"(?:[a-z]*?cite[a-z]*|Cite[a-z]*)")
REFERENCE = re.compile(r"[a-zA-Z]*?refs?")
KEYED = re.compile(r"[a-zA-Z]*?(?:label|index|style|hook|Hook)")  # a package's macro whose argument never shows
ITEM = re.compile(r"[a-z]*item")

FRAME_RANK = 5
_RANKS = {"title": 0, "part": 1, "chapter": 2, "section": 3, "subsection": 4, "frametitle": FRAME_RANK}
_RANKS |= {"subsubsection": FRAME_RANK, "lecture": 2}
_OWN_HEADING = re.compile(r"(?!the)[a-z]{1,4}?(part|chapter|section|subsection)")  # as KOMA's and books' own are named

FORMULAS = re.compile(r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|IEEEeqnarray|dmath)\*?")
PICTURES = re.compile(
    r"(?:tikz|pgf|ps)?picture|tikzcd|circuitikz|forest|prooftree|\w*tableau|thebibliography|titl\w*page|textblock\*?"
)
ALGORITHMS = re.compile(r"algorithmic|algorithm2e|\w*code\w*")
TABLES = _table({"tabular longtable array tabu supertabular tblr": "{", "tabular* tabularx tabulary": "{{"})
LAYOUTS = _table(
    {
        "minipage column multicols multicols* subfigure subtable spacing overlayarea otherlanguage": "{",
        "list wrapfigure wraptable adjustwidth": "{{",
        "figure figure* table table* itemize enumerate description columns center quote quotation abstract": "[",
    }
)
BLOCKS = {"block", "alertblock", "exampleblock"}
DEFINITION = re.compile(r"\bdef|dfn", re.IGNORECASE)  # in an environment's name or title
THEOREMS = {"theorem", "lemma", "corollary", "proposition", "definition", "example", "fact", "remark", "proof"}


def heading_rank(name: str) -> int | None:
    """From 0 for a title down; None for a macro that is no heading."""
    own = name not in _RANKS and name.endswith(("t", "r", "n")) and _OWN_HEADING.fullmatch(name)
    return _RANKS.get(own[1] if own else name)


# Authors redefine these to change how they look, which leaves what they mean.
FIXED = {*_RANKS, *FOOTNOTES, *CAPTIONS, "emph", "textbf", "item", "label", "index", "cite", "ref", "maketitle", "note"}
FIXED |= {"input", "include", "begin", "end", "par", "else", "fi", "cref", "Cref", "autoref", "eqref"}
FIXED_ENVIRONMENTS = {*THEOREMS, *TABLES, "document", "frame", "itemize", "enumerate", "description"}
