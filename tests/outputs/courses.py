"""Courses built by hand, so that these tests do not depend on the model."""

import random
from itertools import pairwise

from spacy_prereq.course import Course
from spacy_prereq.schema import Comment, Concept, Document, Edge, Evidence, Notice, Topic

AWKWARD = [
    "</script><script>window.broken = 1</script>",
    '<img src="x" onerror="window.broken = 1">',
    "\"double\" & 'single' &amp; <!-- ]]>",
    "=1+1",
    "back\\slash \\N \\",
    "*stars* _bars_ `ticks` [a](b) | #1 $x$ {{y}} ${z}",
    "__proto__",
    "Größe 速度 🚀",
]


def taught(name, sentence=None, line=3):
    return Concept(name, "outcome", 0.97, 6, Evidence(sentence or f"The {name} is defined here.", line))


def assumed(name, sentence=None, line=7):
    return Concept(name, "prerequisite", 0.02, 6, Evidence(sentence or f"We rely on {name} now.", line))


def course_of(documents, edges=(), **rest):
    return Course(sorted(documents, key=lambda each: each.id), [each.id for each in documents], list(edges), **rest)


def mechanics():
    later = Concept(
        "energy", "mention", 0.1, 1, Evidence("We meet energy later.", 9), signposted=True, links=("energy.html",)
    )
    velocity = taught("velocity", "Velocity is speed in a given direction.", 14)
    documents = [
        Document("speed.html", "Speed", [velocity, later], 400, confidence=0.9, comments=(Comment(2, "ignore x"),)),
        Document("acceleration.html", "Acceleration", [taught("acceleration"), assumed("velocity")], 600),
        Document("force.html", "Force", [taught("force"), assumed("acceleration"), assumed("mass")], 200),
        Document("energy.html", "Energy", [taught("energy"), assumed("force")], 200, placed_by="next links"),
        Document("about.html", "About", [], 20, anywhere=True, line_unit="slide"),
    ]
    edges = [
        Edge("speed.html", "acceleration.html", 0.9, ("velocity",)),
        Edge("acceleration.html", "force.html", 0.8, ("acceleration",)),
        Edge("force.html", "energy.html", 0.7, ("force",)),
        Edge("energy.html", "speed.html", 0.2, ("energy",), reversed=True),
    ]
    ids = tuple(document.id for document in documents)
    return course_of(
        documents,
        edges,
        topics=[Topic("Motion", ids[:2]), Topic("Dynamics", ids[2:])],
        aliases={"velocity": ("rapidity",)},
        skipped=[Notice("week3.html", "the page has no text")],
        warnings=[Notice("speed.html", "a stylesheet was not read")],
    )


def awkward(texts=AWKWARD):
    """Each text is the id, title, topic, concept and evidence of a page that builds on the one before."""
    documents = [
        Document(f"{text}.html", text, [taught(text, text), *(assumed(last, last) for last in texts[:at][-1:])])
        for at, text in enumerate(texts)
    ]
    edges = [Edge(a.id, b.id, 0.9, (a.title,)) for a, b in pairwise(documents)]
    topics = [Topic(document.title, (document.id,)) for document in documents]
    return course_of(documents, edges, topics=topics, skipped=[Notice(texts[0], texts[0])])


def generated(size, topic_size=None, seed=0):
    rng = random.Random(seed)
    documents, edges = [], []
    for at in range(size):
        others = [other for other in range(max(at - 12, 0), min(at + 2, size)) if other != at]
        sources = {other: f"term {other}{rng.choice('ab')}" for other in rng.sample(others, min(len(others), 3))}
        concepts = [taught(f"term {at}a"), taught(f"term {at}b"), *map(assumed, sources.values())]
        documents.append(Document(f"p{at}.html", f"Lesson {at}", concepts, 500))
        edges += [
            Edge(f"p{other}.html", f"p{at}.html", round(rng.uniform(0.3, 1), 3), (name,), other > at)
            for other, name in sources.items()
        ]
    ids = tuple(document.id for document in documents)
    starts = range(0, size, topic_size) if topic_size else ()
    return course_of(documents, edges, topics=[Topic(f"Topic {at}", ids[at : at + topic_size]) for at in starts])
