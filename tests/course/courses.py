"""Small courses whose every role and edge is stated, so that a test's right answer is plain."""

from hypothesis import strategies as st

from spacy_prereq.course import Course
from spacy_prereq.schema import Concept, Document, Edge, Evidence, Topic


def taught(name, score=0.99, count=12, line=3, **more):
    return Concept(name, "outcome", score, count, Evidence(f"This is called {name}.", line), **more)


def used(name, count=12, line=7, role="prerequisite", **more):
    return Concept(name, role, 0.01, count, Evidence(f"Now take the {name}.", line), reliance=0.9, **more)


def page(name, *concepts, **more):
    more = {"title": name.title(), "words": 1000, "placed_by": "file names"} | more
    return Document(f"{name}.md", concepts=list(concepts), **more)


def course(*pages, weight=0.9, **more):
    """The pages in this order, with an edge from each teacher of a concept to each page that relies on it."""
    order, edges = [each.id for each in pages], []
    for source in pages:
        for target in pages:
            if shared := tuple(name for name in target.named("prerequisite") if name in source.named("outcome")):
                backward = order.index(source.id) > order.index(target.id)
                edges.append(Edge(source.id, target.id, weight, shared, backward))
    return Course(sorted(pages, key=lambda each: each.id), order, edges, **more)


def physics():
    return course(
        page("place", taught("position"), used("algebra", count=2)),
        page("speed", taught("velocity"), used("position")),
        page("matter", taught("mass")),
        page("colour", taught("wavelength")),
        page("collisions", taught("momentum"), used("velocity"), used("mass"), title="Crashing and Bouncing"),
        page("recap", taught("velocity", score=0.5, count=2)),
        aliases={"momentum": ("quantity of motion",)},
        topics=[
            Topic("motion", ("place.md", "speed.md")),
            Topic("stuff", ("matter.md", "colour.md")),
            Topic("impact", ("collisions.md", "recap.md")),
        ],
    )


TERMS = ["anode", "baryon", "cathode", "dipole", "enthalpy", "fermion", "gluon", "hadron"]


@st.composite
def any_course(draw):
    roles = st.dictionaries(st.sampled_from(TERMS), st.sampled_from([taught, used, used]), max_size=5)
    pages = [
        page(f"p{number}", *(make(name) for name, make in concepts.items()))
        for number, concepts in enumerate(draw(st.lists(roles, min_size=2, max_size=9)))
    ]
    ids = tuple(each.id for each in pages)
    topics = [Topic(f"t{start}", ids[start : start + 3]) for start in range(0, len(ids), 3)]
    return course(*pages, weight=draw(st.sampled_from([0.3, 0.6, 0.95])), topics=topics)
