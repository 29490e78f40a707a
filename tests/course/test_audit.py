from dataclasses import replace

import numpy as np
import pytest
from course.courses import TERMS, any_course, course, page, physics, taught, used
from hypothesis import given, settings

from spacy_prereq import InputError, analyze
from spacy_prereq.course.audit.checks import Auditor, audit, suggest_moves
from spacy_prereq.course.audit.findings import Move
from spacy_prereq.course.audit.settings import AuditSettings
from spacy_prereq.course.names import key
from spacy_prereq.schema import Comment, Evidence, Heading
from spacy_prereq.text.word_index import pack_words

EVERY_RULE = AuditSettings(enable=["never-explained", "defined-twice", "too-many-new-terms"])


def too_soon(*comments, **use):
    early = page("a", used("enthalpy", **use), comments=tuple(Comment(*comment) for comment in comments))
    return course(early, page("b", taught("enthalpy")))


def rules(audited, **options):
    return [finding.rule for finding in audit(audited, AuditSettings(**options))]


def words(text):
    return pack_words(np.array(list(map(key, text.split())), np.uint64), np.ones(len(text.split())))


def test_a_sound_order_is_clean():
    assert audit(physics()) == []
    assert audit(course()) == []


def test_a_term_used_too_soon_is_reported_with_both_places():
    [finding] = audit(too_soon())
    assert (finding.rule, finding.page, finding.line) == ("used-before-explained", "a.md", 7)
    assert finding.sentence == "Now take the enthalpy."
    assert finding.definition == ("b.md", 3, "This is called enthalpy.")


@pytest.mark.parametrize(
    "use", [{"signposted": True}, {"links": ("b.md",)}, {"linked": True}, {"role": "mention", "count": 1}]
)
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


def test_the_advice_names_the_section_that_explains_the_term():
    headings = Heading("Heat", 2), Heading("Work", 9)
    [finding] = audit(course(page("a", used("enthalpy")), page("b", taught("enthalpy"), headings=headings)))
    assert finding.link == ("b.md", "Heat", 2)
    assert finding.advice == "Link “enthalpy” to “Heat” in b.md, or move this page after that one."


@pytest.mark.parametrize("kind", ["overview", "other"])
def test_an_overview_may_name_what_is_coming(kind):
    assert audit(course(page("a", used("enthalpy"), kind=kind), page("b", taught("enthalpy")))) == []


def test_a_page_that_passes_for_a_teacher_by_coming_first_does_not_hide_its_need():
    def with_need(need):
        first = page("a", taught("enthalpy", score=0.2, main=True, focus=0.3, need=need), draws_on={"b.md": 0.5})
        return rules(course(first, page("b", taught("enthalpy"))))

    assert with_need(0.7) == ["used-before-explained"] != with_need(0.1)


def ahead_of_its_basis(sentence="Now take the enthalpy.", chance=0.95, **use):
    """The term has been met, but "b" takes it further, and content says that "early" needs that."""
    use = replace(used("enthalpy", **use), evidence=Evidence(sentence, 7))
    early = page("early", use, draws_on={"b.md": chance}, level=1.0)
    return course(page("a", taught("enthalpy")), early, page("b", taught("enthalpy")))


def test_a_page_that_builds_on_a_later_one_is_to_be_moved_though_its_terms_were_met():
    [finding] = audit(ahead_of_its_basis())
    assert (finding.rule, finding.page, finding.definition.page) == ("page-too-early", "early.md", "b.md")
    assert (finding.advice, finding.link) == ("Move this page after that one.", None)
    assert audit(ahead_of_its_basis(chance=0.05)) == []
    assert rules(ahead_of_its_basis(), ignore="used-before-explained") == []


@pytest.mark.parametrize(
    ("sentence", "expected"), [("As we saw, enthalpy is kept.", ["page-too-early"]), ("Mind the enthalpy.", [])]
)
def test_a_link_to_a_later_page_is_no_excuse_if_the_words_take_that_page_for_read(sentence, expected):
    assert rules(ahead_of_its_basis(sentence, links=("b.md",), linked=True)) == expected


@pytest.mark.parametrize("settled", [{"signposted": True}, {"linked": True, "links": ("b.md",)}])
def test_once_the_first_term_of_a_finding_is_dealt_with_no_lesser_one_takes_its_turn(settled):
    def early(**use):
        uses = used("enthalpy", **use), used("anode", count=1, role="mention")
        return course(page("a", *uses), page("b", taught("enthalpy"), taught("anode")))

    assert [each.concepts for each in audit(early())] == [("enthalpy",)]
    assert rules(early(**settled)) == rules(early(), known="enthalpy") == []


def test_a_page_that_fits_between_its_neighbours_is_given_more_credit():
    def with_words(previous, following):
        pages = (
            page("a", word_index=words(previous)),
            page("b", used("enthalpy", role="mention", count=2), draws_on={"c.md": 0.5}, word_index=words("oak elm")),
            page("c", taught("enthalpy"), word_index=words(following)),
            page("d", word_index=words("oak elm cod eel")),
        )
        return rules(course(*pages))

    assert (with_words("oak elm", "cod eel"), with_words("cod eel", "cod eel")) == ([], ["used-before-explained"])


def test_a_passage_that_relies_on_much_later_terms_is_reported():
    sentence = Evidence("The anode gives up its charge as soon as a baryon comes near.", 7)
    early = page("a", *(replace(used(name, 1, role="mention"), evidence=sentence) for name in TERMS[:2]))
    teacher, users = page("t", *map(taught, TERMS[:2])), [page(id, *map(used, TERMS[:2])) for id in "uvwx"]
    assert rules(course(early, *map(page, "bcdef"), teacher, *users)) == ["used-before-explained"]
    assert rules(course(early, teacher, *map(page, "bcd"))) == []  # a look ahead to the next page


def test_a_page_in_a_section_of_docs_is_told_to_link_and_not_to_move():
    pages = page("guides/a", used("lockfile")), page("guides/b", taught("lockfile"), title="Lockfile")
    [finding] = audit(course(*pages, page("reference/cli")))
    assert finding.advice == "Link “lockfile” to “Lockfile” in guides/b.md."


def site(user, teacher, term="lockfile", **more):
    pages = page(teacher, taught(term), title=term.title()), page(user, used(term), **more)
    top = "docs/" * user.startswith("docs/")
    return course(*pages, page(f"{top}reference/cli"), page(f"{top}integrations/docker"))


@pytest.mark.parametrize(
    ("audited", "expected"),
    [
        (site("guides/a", "concepts/b"), ["unlinked-term"]),
        (site("docs/guides/a", "docs/concepts/b"), ["unlinked-term"]),
        (site("guides/a", "guides/b"), []),
        (site("guides/a", "01-getting-started/b"), []),
        (site("guides/a", "concepts/b", links=("concepts/b.md",)), []),
        (site("guides/a", "concepts/b", term="tool"), []),
        (site("3.1-announcement/a", "concepts/b"), []),
        (site("guides/a", "internals/b"), []),
        (site("guides/a", "examples/b"), []),
        (site("guides/a", "concepts/b", word_index=words("see b.md")), []),
        (site("guides/a", "concepts/b", comments=(Comment(1, "ignore used-before-explained"),)), []),
    ],
)
def test_a_reader_of_docs_has_met_their_section_the_first_pages_and_the_links(audited, expected):
    assert rules(audited) == expected
    assert rules(audited, read_as="book") == []


@pytest.mark.parametrize(("about", "expected"), [("timer tick", ["unlinked-term"]), ("fan motor", [])])
def test_common_words_are_linked_across_a_site_only_between_pages_on_like_subjects(about, expected):
    teacher = page("concepts/b", taught("clock source"), title="Clock sources", word_index=words("timer tick"))
    user = page("guides/a", used("clock source"), word_index=words(about))
    assert rules(course(teacher, user, page("reference/cli", word_index=words("timer tick fan motor")))) == expected


def test_a_link_to_a_mere_section_of_another_part_is_advised_only_when_asked():
    teacher = page("concepts/b", taught("lockfile"), title="Layout", headings=(Heading("The lockfile", 2),))
    audited = course(teacher, page("guides/a", used("lockfile")))
    assert (rules(audited), rules(audited, enable="unlinked-term")) == ([], ["unlinked-term"])


def test_chapters_in_folders_are_read_as_a_book_unless_the_settings_say_otherwise():
    book = course(page("motion/b", taught("enthalpy"), title="Enthalpy"), page("energy/a", used("enthalpy")))
    assert (rules(book), rules(book, read_as="docs")) == ([], ["unlinked-term"])


@pytest.mark.parametrize(("beside", "expected"), [("ReleaseNotes", []), ("preface", ["used-before-explained"])])
def test_a_large_flat_manual_is_known_by_its_release_notes(beside, expected):
    pages = page("a", used("force")), page("b", taught("force")), page("faq"), page(beside)
    assert rules(course(*pages, *(page(f"p{number}") for number in range(40)))) == expected


@pytest.mark.parametrize(("folder", "expected"), [("install", []), ("tutorial", ["used-before-explained"])])
def test_the_pages_on_installing_are_not_read_in_order(folder, expected):
    pages = page(f"{folder}/suse", used("package")), page(f"{folder}/ubuntu", taught("package"))
    assert rules(course(*pages, page("guides/a"), page("reference/b"))) == expected


def test_an_earlier_definition_is_enough():
    assert audit(course(page("a", taught("mass", score=0.5)), page("b", used("mass")), page("c", taught("mass")))) == []


def test_pages_that_need_each_other_are_one_finding():
    [finding] = audit(course(page("a", taught("anode"), used("cathode")), page("b", taught("cathode"), used("anode"))))
    assert finding.rule == "circular-pages"
    assert finding.message == "This page needs “cathode” from b.md, and that page needs “anode” from this one."


def test_a_term_that_no_page_explains_is_reported_once():
    unexplained = course(*(page(name, used("enthalpy")) for name in "abcd"))
    assert [(finding.rule, finding.page) for finding in audit(unexplained, EVERY_RULE)] == [("never-explained", "a.md")]
    assert rules(unexplained) == rules(unexplained, enable="never-explained", known=["Enthalpies"]) == []


def test_a_second_definition_is_reported_unless_it_points_to_the_first():
    first = page("a", taught("enthalpy"))
    [finding] = audit(course(first, page("b", taught("enthalpy"))), EVERY_RULE)
    assert (finding.rule, finding.page, finding.definition.page) == ("defined-twice", "b.md", "a.md")
    assert audit(course(first, page("b", taught("enthalpy", links=("a.md",)))), EVERY_RULE) == []
    assert audit(course(first, page("glossary", taught("enthalpy"))), EVERY_RULE) == []
    assert audit(course(first, page("b", taught("enthalpy")))) == []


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
    assert (
        rules(course(page("a", taught("cavity")), page("b", again)), enable="defined-twice")
        == ["defined-twice"] * reported
    )


def test_a_term_that_may_be_explained_is_not_called_unexplained():
    assert audit(course(page("a", replace(used("enthalpy"), score=0.3)), page("b", used("enthalpy"))), EVERY_RULE) == []


@pytest.mark.parametrize(
    ("term", "expected"), [("frobnicator", ["never-explained"]), ("compiler", []), ("subcompiler", [])]
)
def test_a_coined_word_is_reported_unasked(term, expected):
    assert rules(course(page("a", used(term, count=5, role="mention")))) == expected


@pytest.mark.parametrize(("elsewhere", "expected"), [("kitten", ["never-explained"]), ("manifold", [])])
def test_a_phrase_of_rare_words_that_no_other_page_has_is_reported_unasked(elsewhere, expected):
    others = (page(name, word_index=words(elsewhere)) for name in "bcde")
    assert (
        rules(course(page("a", used("flux manifold", count=5), word_index=words("flux manifold")), *others)) == expected
    )


def test_too_many_new_terms():
    light = [page(name, taught(name)) for name in TERMS[:4]]
    crowded = course(*light, page("z", *(taught(f"term {number}") for number in range(40))))
    assert [(finding.rule, finding.page) for finding in audit(crowded, EVERY_RULE)] == [("too-many-new-terms", "z.md")]
    assert rules(crowded) == rules(crowded, max_new_terms=40) == []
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
    early = page("a", used("anode", need=0.9), used("cathode", need=0.9), taught("dipole"))
    teachers = page("b", taught("anode")), page("c", taught("cathode"))
    audited = course(early, page("x", used("dipole")), *teachers, weight=0.99)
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


def test_only_a_lesson_that_the_toctree_forgot_is_unchecked(tmp_path):
    prose = "\n====\n\nA force is a push or a pull, which changes how a body moves.\n"
    (tmp_path / "conf.py").write_text("")
    (tmp_path / "index.rst").write_text("Home\n====\n\nWelcome.\n\n.. toctree::\n\n   push\n   pull\n")
    for name, opening in {"push": "", "pull": "", "lift": "", "drag": ":orphan:\n\n"}.items():
        (tmp_path / f"{name}.rst").write_text(f"{opening}{name.title()}{prose}\nTo {name} is one.\n")
    (tmp_path / "contact.md").write_text("# Contact us\n\nWrite to the office, and we will answer within a week.\n")
    [finding] = [each for each in audit(analyze(tmp_path)) if each.rule == "unchecked-order"]
    assert finding.unchecked == ("lift.rst",)
