from spacy_prereq.course import Course
from spacy_prereq.editor.doubts import doubts
from spacy_prereq.schema import Concept, Document, Evidence


def use(name, role, score=0.0, **facts):
    return Concept(name, role, score, 1, Evidence(f"A sentence with {name}.", 1), **facts)


def test_the_queue_starts_with_the_doubt_that_most_pages_hang_on():
    sure = [use(name, "prerequisite", need=0.95) for name in ("mass", "speed", "force", "energy")]
    teaching = [
        use("speed", "outcome", 0.5),
        use("time", "outcome", 0.5),
        use("mass", "outcome", 0.99),
        use("force", "outcome", 0.5, corrected=True),
        use("energy", "mention", 0.2),
    ]
    pages = [Document("a", "A", teaching), *(Document(id, id, sure) for id in "bcd")]
    pages.append(Document("e", "E", [use("mass", "mention", need=0.3)]))
    queue = doubts(Course(pages, list("abcde"), []))
    assert [(each.page, each.concept) for each in queue] == [
        ("a", "speed"),
        ("a", "energy"),
        ("a", "time"),
        ("e", "mass"),
    ]
    assert [each.stake for each in queue[:2]] == [
        "It is assumed by 3 pages, and no other page teaches it.",
        "It is assumed by 3 pages, and none teaches it.",
    ]
