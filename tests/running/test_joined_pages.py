"""Pages that are annotated together get the records that each would get from the pipeline by itself."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

import spacy_prereq
from spacy_prereq.components.conversion import to_doc
from spacy_prereq.material import find, read_entry
from spacy_prereq.pipeline import Recipe
from spacy_prereq.readers.html import read_markup
from spacy_prereq.running.annotating import SourceAnnotator
from spacy_prereq.running.packing import pack
from spacy_prereq.running.slices import annotate_source
from spacy_prereq.schema import Source, Term

ROOT = Path(__file__).parents[2]
# What could reach across the end of a page: a style, a formula, a hyphen, a heading, an abbreviation, a listing.
PARTS = (
    "<h1>Net force</h1>",
    "<h2>Summary</h2>",
    "<h3>Net force and <code>git rebase</code></h3>",
    "<p>The <b>net force</b> (NF) is the sum of the forces.</p>",
    "<p>Natural frequency (NF) is covered in a later chapter.</p>",
    "<p>An NF acts on the <a href='other.html'>mass</a></p>",
    "<p><b>momentum</b></p>",
    "<p>a well-</p>",
    "<p>Newton's</p>",
    "<p><math><mi>x</mi></math> or <math><mi>y</mi></math></p>",
    "<p>You will learn:</p><ul><li>Velocity</li><li>NET FORCE</li></ul>",
    "<pre>let velocity = net_force(mass)\ngit rebase main</pre>",
    "<p>See notes.txt (the <i>mass</i></p>",
    "<p>?</p>",
)


def pages(seed):
    chance = random.Random(seed)
    real = [source for entry in find(ROOT / "assets/example-course").entries for source in read_entry(entry)]
    markups = ("".join(chance.choices(PARTS, k=chance.randint(1, 5))) for _ in range(90))
    made = [read_markup(each, f"page-{number}.html") for number, each in enumerate(markups) if "<p>" in each]
    every = [*chance.sample(real, 4), *made, Source("empty", "", ""), Source("bare", "", "Mass is inertia.")]
    return chance.sample(every, len(every))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("listed", "discover"), [(False, False), (True, False), (True, True)])
def test_a_record_does_not_depend_on_the_pages_beside_it(seed, listed, discover):
    terms = (Term("net force"), Term("natural frequency"), Term("mass", ("inertia",))) if listed else None
    nlp, sources = Recipe(terms=terms, discover=discover, spans=False).build(), pages(seed)
    for source, record in zip(sources, SourceAnnotator(nlp)(sources), strict=True):
        assert pack(record) == pack(annotate_source(nlp, replace(source))), source.text


@pytest.mark.parametrize("concepts", [None, ["net force", "natural frequency", "mass"]])
def test_a_doc_does_not_depend_on_its_batch(concepts):
    nlp, sources = spacy_prereq.load(concepts=concepts), pages(2)[:30]
    roles = nlp.get_pipe("prereq_roles")
    together = list(nlp.pipe(to_doc(nlp, source) for source in sources))
    for source, doc, record in zip(sources, together, roles.records(together), strict=True):
        alone = nlp(to_doc(nlp, source))
        assert (doc._.outcomes, doc._.prerequisites) == (alone._.outcomes, alone._.prerequisites)
        assert pack(record) == pack(roles.record(alone)), source.text
