from dataclasses import replace

import pytest
from markup_checks import blocks, kinds, line_of, links, listings, resource, styled

from spacy_prereq.readers import latex
from spacy_prereq.schema import InputError, Style

NOTES = r"""\documentclass[11pt]{article}
\usepackage{amsmath,mine}
\newtheorem{dfn}{Definition}[section]
\title{Groups\thanks{Draft}} \author{The Department}
\begin{document}
\maketitle
\section{Cosets}\label{sec:cosets}
% tidy this
\begin{dfn}[Left coset]
A \emph{coset}\index{coset} is a shifted
copy of a \term{subgroup}\footnote{Of any size.}~\cite[p.~3]{alg}. % spacy-prereq: ignore group
\end{dfn}
\input{parts/order}
\begin{description}
\item[Index] The number of cosets.
\end{description}
\end{document}
Old text.
"""
FILES = {
    "mine.sty": r"\newcommand{\term}[1]{\textbf{#1}} Stray words.",
    "parts/order.tex": "\\subsection*{Order}\nIt divides $|G|$.\n\\input{main}\\input{parts/order}\\endinput X",
}
SLIDES = r"""\documentclass{beamer}
\AtBeginSection[]{\begin{frame}{Outline}\tableofcontents\end{frame}}
\begin{document}
\begin{frame}[fragile]{Stacks}{Last in}
\begin{itemize}[<+->]
\item<1-> A \alert<2>{stack} grows \pause on top. \note[item]{Tell the joke.}
\item \only<2>{Push adds.} \alt<3>{Pop takes.}{Wait.}
\end{itemize}
\begin{block}{Cost} It is constant. \end{block}
\begin{lstlisting}[language=C]
push(s, 50 % 7); }
\end{lstlisting}
\end{frame}
\begin{frame}\frametitle{Queues}
\begin{columns}[t]\begin{column}{0.5\textwidth}A queue is fair.\end{column}\end{columns}
\end{frame}
\end{document}
"""


def read(text, files=None):
    return latex.read(resource("main.tex", text, files))


def test_notes_are_read_with_their_inputs_and_macros():
    source = read(NOTES, FILES | {"main.tex": NOTES})
    assert blocks(source) == [
        *("Groups", "Cosets", "Left coset", "A coset is a shifted copy of a subgroup.", "Of any size."),
        *("Order", "It divides |G|.", "Index", "The number of cosets."),
    ]
    assert (source.title, [kind for kind in kinds(source) if isinstance(kind, int)]) == ("Groups", [1, 2, 3])
    assert styled(source, Style.TERM) == ["Left coset", "coset", "subgroup", "Index"]
    assert [line_of(source, words) for words in ("A coset", "copy", "It div", "The number")] == [10, 11, 13, 15]
    assert (source.comments, source.warnings) == ([(11, "ignore group")], [])


def test_slides_are_read_once_without_their_notes():
    source = read(SLIDES)
    assert blocks(source) == [
        *("Stacks", "Last in", "A stack grows on top.", "Push adds. Pop takes.", "Cost", "It is constant."),
        *("Queues", "A queue is fair."),
    ]
    assert styled(source, Style.COLORED) == ["stack"]
    assert listings(source) == [("code", "push(s, 50 % 7); }")]
    assert blocks(latex.read(replace(resource("a.tex", SLIDES), notes=True)))[6] == "Tell the joke."


@pytest.mark.parametrize(
    "written, shown",
    [
        (r"Poincar\'e, G\"{o}del, Erd\H os, na\"\i ve, \c{c}a, Gau\ss.", "Poincaré, Gödel, Erdős, naïve, ça, Gauß."),
        (r"50\% of ``it''---or 1--2 \& \$3\ldots", "50% of “it”—or 1–2 & $3…"),
        (r"\only<1>{One.}\only<2>{Two.} \part[2] Give \SI{5}{\metre}.", "One. Two.\n\nGive 5."),
        (r"\begin{bigpicture}Keep the whole in view.\end{bigpicture}", "Keep the whole in view."),
        (r"A \url{}\NewDocumentCommand{\e}{O{}}{\textbf#1}\e{b}", "A b"),
        ("un%\n  broken \\LaTeX\\ text", "unbroken LaTeX text"),
        (r"\newcommand{\hi}[2][Dear]{#1 #2}\hi{you} and \hi[Oh]{me}", "Dear you and Oh me"),
        (r"\def\pair#1#2{#2 #1}\pair ab \let\old\pair \def\pair{x}\old{c}{d}", "b a d c"),
        (r"\let\old\foo \newcommand\foo{\old{some words}}\foo", "some words"),
        (r"\newcommand{\make}[1]{\newcommand{#1}[1]{(##1)}}\make{\p}\p{x}", "(x)"),
        (r"\NewDocumentCommand{\n}{s o m}{#3\IfBooleanT{#1}{!}\IfNoValueTF{#2}{}{ #2}}\n*{a} \n[c]{b}", "a! b c"),
        (r"\newcommand{\os}{system\xspace}The \os runs the \os.", "The system runs the system."),
        (r"\newenvironment{key}[1]{#1: }{ Done.}\begin{key}{Idea}Sort them.\end{key}", "Idea: Sort them. Done."),
        (r"\newif\ifans \ifans A \ifx ab c\fi \else B \fi\anstrue\ifans C\else D\fi \iffalse E\fi", "B C"),
        (r"\newtoggle{t}\iftoggle{t}{A}{B} \ifthenelse{\equal{a}{a}}{C}{D}", "B C"),
        (r"\excludecomment{answer}A\begin{answer}the key\end{answer}\begin{comment}b{\end{comment}\todo{c}", "A"),
        (r"\newacronym{os}{OS}{operating system}An \gls{os}, two \glspl{os}.", "An operating system (OS), two OSs."),
        (r"\newcommand{\R}{\mathbb{R}}If $x \in \R$ then $\frac{a}{b}$$\log n$", "If x ∈ R then a/blog n"),
        (r"Use \verb|a{%| or \lstinline{b_c} or #get(i)#.", "Use a{% or b_c or get(i)."),
        (r"\fileid{a}{b}" "\n" r"\boxed{A set} has !!a{element}, see \secref{s:a}.", "A set has an element, see …."),
        (
            r"An {unclosed \textbf{brace and $sign" "\n\nlose nothing else.",
            "An unclosed brace and sign\n\nlose nothing else.",
        ),
    ],
)
def test_text_is_what_tex_would_show(written, shown):
    assert read(written).text == shown


def test_formulas_and_pictures_are_kept_out_of_the_prose():
    source = read(
        r"\newcommand{\be}{\begin{equation}}\newcommand{\ee}{\end{equation}}So \[a^2\] and \be b \label{e}\ee hold."
        r"\begin{tikzpicture}\node{Some words here};\end{tikzpicture}\begin{nd}\have{1}{A}\end{nd}"
        r"\begin{table}[htb]\caption[s]{Sizes}\begin{tabular}{l|r} a & \multicolumn{1}{c}{b}\\[2pt] c\end{tabular}"
        r"\end{table}See \href{next.pdf#a%20b}{the rest}."
    )
    assert blocks(source) == ["So and hold.", "Sizes", "a", "b", "c", "See the rest."]
    assert listings(source) == [("formula", "a^2"), ("formula", "b"), ("formula", "1A")]
    assert links(source) == [("the rest", "next.pdf#a%20b")]


def test_an_input_is_never_read_from_outside_or_from_a_hidden_file():
    source = read(r"A \input{../b}\input{/etc/hostname}\input .secret \include{gone}", {".secret": "password"})
    causes = [warning.rpartition(": ")[2] for warning in source.warnings]
    assert source.text == "A"
    assert causes == [*["it lies outside the material"] * 2, "it is hidden, unpublished or excluded", "it is missing"]


@pytest.mark.parametrize("text", [r"\def\a{\b\b}\def\b{\a\a}\a", r"\def\a#1{#1#1}\a\a"])
def test_macros_that_never_end_are_refused(text):
    with pytest.raises(InputError, match=r"main\.tex: its macros expand without end"):
        read(text)
