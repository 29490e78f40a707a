"""Made-up courses whose right answers are known."""

import csv
import random
from pathlib import Path

from spacy_prereq.components.concepts import finder_of
from spacy_prereq.components.examples import LabelledCorpus, LabelledPages
from spacy_prereq.pipeline import load
from spacy_prereq.training.corpus import labelled_docs
from spacy_prereq.training.user import label_material

EXAMPLE = Path(__file__).parents[2] / "assets" / "example-course"
DEFINITIONS = ("Such a quantity is called {} by most people.", "We say that {} is defined as a rate of change.")
USES = ("Now put the {} into the sum.", "Recall how the {} grew last time.", "Here the {} stays small.")


def made_up(rng, count):
    return ["".join(rng.choice("bdfgklmnprtv") + rng.choice("aiou") for _ in range(3)) + "n" for _ in range(count)]


def lesson(rng, taught, used, mark="{}"):
    sentences = [rng.choice(DEFINITIONS).format(mark.format(taught)), f"So {taught} means this and nothing else."]
    uses = [rng.choice(USES).format(term) for term in used]
    cut = rng.randrange(len(uses) + 1)
    return [*uses[:cut], *sentences, *uses[cut:]]


def write_course(folder, seed=0, pages=24):
    """Each page defines one term and uses the three before it. Half of the titles name their term."""
    rng = random.Random(seed)
    terms = made_up(rng, pages)
    folder.mkdir()
    for number, term in enumerate(terms):
        title = f"About {term}" if number % 2 else "A lesson"
        text = "\n\n".join(lesson(rng, term, terms[max(number - 3, 0) : number]))
        (folder / f"{term}.md").write_text(f"# {title}\n\n{text}\n")
    with folder.with_suffix(".csv").open("w", newline="") as file:
        csv.writer(file).writerows([("document", "concept", "role"), *((f"{t}.md", t, "outcome") for t in terms)])
    folder.with_suffix(".txt").write_text("\n".join(terms))
    return terms


def corpus_of(folder, templates):
    nlp = load()
    units = label_material([str(folder)], str(folder.with_suffix(".csv")), "others").units
    return LabelledCorpus(LabelledPages.from_docs(labelled_docs(nlp, units), nlp), finder_of(nlp), templates)


def outcomes(course):
    return {page.id: page.named("outcome") for page in course.documents}


def own_terms(terms):
    return {f"{term}.md": [term] for term in terms}


def write_book(folder, seed, chapters=3, sections=4):
    """The same kind of course, as an OpenStax book."""
    rng = random.Random(seed)
    terms, outline = made_up(rng, chapters * sections), []
    for number, term in enumerate(terms):
        sentences = lesson(rng, term, terms[max(number - 5, 0) : number], "<term>{}</term>")
        body = "".join(f"<para>{each}</para>" for each in [*sentences, " ".join(made_up(rng, 16)) + "."])
        module = folder / "modules" / f"m{number}" / "index.cnxml"
        module.parent.mkdir(parents=True)
        title = f"<title>About {term if number % 2 else 'this'}</title>"
        module.write_text(f'<document xmlns="http://cnx.rice.edu/cnxml">{title}<content>{body}</content></document>')
        outline.append(f'<module document="m{number}"/>')
    parts = (
        f"<subcollection><title>On {terms[start]}</title>{''.join(outline[start : start + sections])}</subcollection>"
        for start in range(0, len(terms), sections)
    )
    (folder / "collections").mkdir()
    (folder / "collections" / "book.collection.xml").write_text(f"<collection>{''.join(parts)}</collection>")
