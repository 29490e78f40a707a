from dataclasses import replace

import pytest
from course.courses import TERMS, any_course, course, page, physics, taught, used
from hypothesis import given, settings

from spacy_prereq import InputError
from spacy_prereq.course.audit.checks import Auditor, audit, suggest_moves
from spacy_prereq.course.audit.findings import Move
from spacy_prereq.course.audit.settings import AuditSettings
from spacy_prereq.schema import Comment, Evidence


def too_soon(*comments, **use):
    early = page("a", used("enthalpy", **use), comments=tuple(Comment(*comment) for comment in comments))
    return course(early, page("b", taught("enthalpy")))


def rules(audited, **options):
    return [finding.rule for finding in audit(audited, AuditSettings(**options))]


def test_a_sound_order_is_clean():
    assert audit(physics()) == []
    assert audit(course()) == []


def test_a_term_used_too_soon_is_reported_with_both_places():
    [finding] = audit(too_soon())
    assert (finding.rule, finding.page, finding.line) == ("used-before-explained", "a.md", 7)
    assert finding.sentence == "Now take the enthalpy."
    assert finding.definition == ("b.md", 3, "This is called enthalpy.")


@pytest.mark.parametrize("use", [{"signposted": True}, {"links": ("b.md",)}, {"role": "mention", "count": 1}])
def test_a_signposted_linked_or_passing_use_is_no_finding(use):
    assert audit(too_soon(**use)) == []


def test_a_link_to_some_other_page_is_no_excuse():
    assert rules(too_soon(links=("c.md",))) == ["used-before-explained"]


@pytest.mark.parametrize(
    ("first", "second", "count"), [("content", "menu", 0), ("menu", "content", 0), ("content", "content", 1)]
)
def test_a_page_that_the_declared_order_leaves_out_is_not_blamed(first, second, count):
    pages = page("a", used("enthalpy"), placed_by=first), page("b", taught("enthalpy"), placed_by=second)
    assert len(audit(course(*pages), AuditSettings(ignore=["unchecked-order"]))) == count


@pytest.mark.parametrize("earlier", [used("enthalpy", count=1, signposted=True), used("enthalpy", 50, role="mention")])
def test_a_term_that_earlier_pages_put_off_or_made_familiar_is_no_finding(earlier):
    assert audit(course(page("a", earlier), page("b", used("enthalpy")), page("c", taught("enthalpy")))) == []


def test_an_earlier_definition_is_enough():
    assert audit(course(page("a", taught("mass", score=0.5)), page("b", used("mass")), page("c", taught("mass")))) == []


def test_pages_that_need_each_other_are_one_finding():
    [finding] = audit(course(page("a", taught("anode"), used("cathode")), page("b", taught("cathode"), used("anode"))))
    assert finding.rule == "circular-pages"
    assert finding.message == "This page needs “cathode” from b.md, and that page needs “anode” from this one."


def test_a_term_that_no_page_explains_is_reported_once():
    unexplained = course(*(page(name, used("enthalpy")) for name in "abcd"))
    assert [(finding.rule, finding.page) for finding in audit(unexplained)] == [("never-explained", "a.md")]
    assert rules(unexplained, known=["Enthalpies"]) == []


def test_a_second_definition_is_reported_unless_it_points_to_the_first():
    first = page("a", taught("enthalpy"))
    [finding] = audit(course(first, page("b", taught("enthalpy"))))
    assert (finding.rule, finding.page, finding.definition.page) == ("defined-twice", "b.md", "a.md")
    assert audit(course(first, page("b", taught("enthalpy", links=("a.md",))))) == []


@pytest.mark.parametrize(
    ("sentence", "reported"),
    [
        ("Cavities are the hollows that remain.", True),
        ("In dentistry, a cavity (or caries) refers to a hole.", True),
        ("Such a hole is known as a “cavity”.", True),
        ("Recall that a cavity is a hole.", False),
        ("Now we fill the cavity.", False),
        ("The size of the cavity is a worry.", False),
    ],
)
def test_a_second_definition_must_be_worded_as_one(sentence, reported):
    again = replace(taught("cavity"), evidence=Evidence(sentence, 1))
    assert rules(course(page("a", taught("cavity")), page("b", again))) == ["defined-twice"] * reported


def test_a_term_that_may_be_explained_is_not_called_unexplained():
    assert audit(course(page("a", replace(used("enthalpy"), score=0.3)), page("b", used("enthalpy")))) == []


def test_too_many_new_terms():
    light = [page(name, taught(name)) for name in TERMS[:4]]
    crowded = course(*light, page("z", *(taught(f"term {number}") for number in range(40))))
    assert [(finding.rule, finding.page) for finding in audit(crowded)] == [("too-many-new-terms", "z.md")]
    assert rules(crowded, max_new_terms=40) == []
    assert rules(crowded, max_new_terms=39, known="term 1") == []


@pytest.mark.parametrize(
    ("comment", "silenced"),
    [
        ((1, "ignore"), True),
        ((1, "ignore mass, Enthalpy"), True),
        ((1, "ignore used-before-explained"), True),
        ((1, "ignore used-before-explained, enthalpy"), True),
        ((6, "ignore-next-line"), True),
        ((1, "ignore-next-line"), False),
        ((1, "ignore defined-twice"), False),
        ((1, "ignore defined-twice, enthalpy"), False),
        ((1, "ignore mass"), False),
    ],
)
def test_inline_ignores(comment, silenced):
    assert (audit(too_soon(comment)) == []) == silenced


def test_a_comment_that_does_nothing_is_reported():
    auditor = Auditor(too_soon((1, "disable"), (2, "ignore used-before-explain")))
    assert [warning.id for warning in auditor.warnings] == ["a.md:1", "a.md:2"]
    assert "did you mean 'used-before-explained'" in auditor.warnings[1].reason


def test_settings_turn_off_a_rule_or_a_term():
    assert rules(too_soon(), ignore=["used-before-explained"]) == rules(too_soon(), known=["enthalpy"]) == []
    with pytest.raises(InputError, match="did you mean 'defined-twice'"):
        AuditSettings(ignore=["define-twice"])


def test_one_move_that_clears_several_findings_is_suggested():
    teachers = [page("b", taught("anode")), page("c", taught("cathode")), page("d")]
    audited = course(page("a", used("anode"), used("cathode")), *teachers)
    assert suggest_moves(audited, audit(audited)) == [Move("a.md", "after", "c.md", 2)]


def test_no_move_is_suggested_that_would_cause_a_finding():
    early = page("a", used("anode"), used("cathode"), taught("dipole"))
    audited = course(early, page("x", used("dipole")), page("b", taught("anode")), page("c", taught("cathode")))
    assert len(audit(audited)) == 2
    assert suggest_moves(audited, audit(audited)) == []


@settings(derandomize=True, max_examples=100, deadline=None)
@given(any_course())
def test_a_suggested_move_clears_what_it_says(audited):
    def naming(findings, id):
        early = [each for each in findings if each.rule in ("used-before-explained", "circular-pages")]
        return sum(id in (each.page, each.definition.page) for each in early)

    findings = audit(audited)
    for move in suggest_moves(audited, findings):
        order = [id for id in audited.order if id != move.page]
        order.insert(order.index(move.anchor) + (move.side == "after"), move.page)
        assert naming(audit(replace(audited, order=order)), move.page) <= naming(findings, move.page) - move.clears


def test_no_move_puts_a_page_ahead_of_what_it_builds_on():
    users = [page("a", used("anode")), page("b", used("anode"))]
    basis, late = page("c", taught("baryon", score=0.45)), page("d", taught("anode"), used("baryon", signposted=True))
    for pages, moves in ([basis, *users, late], [Move("d.md", "before", "a.md", 2)]), ([*users, basis, late], []):
        assert suggest_moves(course(*pages), audit(course(*pages))) == moves
