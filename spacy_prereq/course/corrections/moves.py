"""Moving pages and topics, and naming topics. The lines apply one after another, as when a user drags them."""

from dataclasses import replace

from ...schema import Topic
from .. import Course
from ..names import tidy
from .pins import PLACED_BY
from .reading import Reading
from .statements import MOVES, Statement


def move_pages(reading: Reading, course: Course) -> Course:
    """Unlike a pin, a move adds no edge: it says where a page stands, and not what it needs."""
    statements = list(reading.saying(*MOVES, "in-topic", "topic-name"))
    if not statements:
        return course
    layout = _Layout(course)
    for statement in statements:
        is_topic = statement.verb.startswith("topic-")
        pages = layout.find(reading, statement, statement.subject, is_topic)
        if statement.verb == "topic-name":
            for page in pages:
                layout.names[layout.topic[page]] = statement.names[0]
        elif statement.verb == "in-topic":
            layout.join(pages, statement.names[0])
        else:
            others = layout.find(reading, statement, statement.names[0], is_topic)
            layout.move(pages, others, after=statement.verb.endswith("follows"), join=not is_topic)
    documents = [
        replace(each, placed_by=PLACED_BY, anywhere=False) if each.id in layout.moved else each
        for each in course.documents
    ]
    return replace(course, documents=documents, order=layout.order, topics=layout.topics())


class _Layout:
    """The order, and each page's topic by its number."""

    def __init__(self, course: Course) -> None:
        self.order = list(course.order)
        topics = course.topics or [Topic("", tuple(course.order))]
        self.names = [topic.name for topic in topics]
        self.topic = {page: number for number, topic in enumerate(topics) for page in topic.documents}
        self.moved: set[str] = set()

    def find(self, reading: Reading, statement: Statement, name: str, whole_topics: bool) -> list[str]:
        """In reading order. A topic is known by its name, or by any of its pages."""
        if whole_topics and not reading.index.by_path(name) and (members := self._called(name)):
            return members
        pages = set(reading.pages(statement, name))
        topics = {self.topic[page] for page in pages} if whole_topics else set()
        return [page for page in self.order if page in pages or self.topic[page] in topics]

    def move(self, pages: list[str], others: list[str], after: bool, join: bool) -> None:
        """Put `pages` next to `others`, and with `join` into the topic of the one that they then border on."""
        moving = set(pages)
        if not (others := [page for page in others if page not in moving]):
            return
        neighbour = others[-1 if after else 0]
        self.order = [page for page in self.order if page not in moving]
        place = self.order.index(neighbour) + after
        self.order[place:place] = pages
        self.moved |= moving
        if join:
            self.topic |= dict.fromkeys(pages, self.topic[neighbour])

    def join(self, pages: list[str], name: str) -> None:
        """Put pages at the end of the topic of this name. A new one is made beside the topic of the first of them."""
        if members := self._called(name):
            self.move([page for page in pages if self.topic[page] != self.topic[members[0]]], members, True, True)
        elif pages:
            old = [page for page in self.order if self.topic[page] == self.topic[pages[0]]]
            self.names.append(name)
            self.topic |= dict.fromkeys(pages, len(self.names) - 1)
            if old[0] == pages[0]:
                self.move(pages[1:], pages[:1], after=True, join=False)
            else:
                self.move(pages, old, after=True, join=False)

    def topics(self) -> list[Topic]:
        members: dict[int, list[str]] = {}
        for page in self.order:
            members.setdefault(self.topic[page], []).append(page)
        named = any(self.names[number] for number in members)
        return [Topic(self.names[number], tuple(pages)) for number, pages in members.items()] if named else []

    def _called(self, name: str) -> list[str]:
        """The pages of the first topic that has this name and any pages."""
        numbers = {number for number, each in enumerate(self.names) if tidy(each) == tidy(name)}
        first = next((self.topic[page] for page in self.order if self.topic[page] in numbers), None)
        return [page for page in self.order if self.topic[page] == first]
