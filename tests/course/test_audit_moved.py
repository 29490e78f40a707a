"""A reading with moved pages answers from the course's own order, and must agree with a walk through every use."""

from course.courses import any_course
from hypothesis import given
from hypothesis import strategies as st

from spacy_prereq.course.audit.reach import Reach
from spacy_prereq.course.audit.reliance import Reading
from spacy_prereq.course.index import Index


@given(any_course(), st.data())
def test_uses_before_and_after_a_page_follow_the_moves(course, data):
    index, pages = Index(course), st.sampled_from(course.order)
    first, second = data.draw(pages), data.draw(pages)
    swapped = {first: index.rank[second], second: index.rank[first]}
    moved = data.draw(st.sampled_from([{}, swapped, {first: index.rank[second] + 0.5}]))
    reading = Reading(index, Reach(index, {}, moved))
    for name, uses in index.occurrences.items():
        for page in course.order:
            timeline = sorted((reading.rank[other], reading.need(use)) for other, use in uses.items())
            later = [each for each in timeline if each[0] > reading.rank[page]]
            assert list(zip(*reading.uses_after(page, name), strict=True)) == later
            assert reading.earlier_users(page, name) == sum(rank < reading.rank[page] for rank, _ in timeline)
