import pytest
from markup_checks import blocks, line_of, resource, styled

from spacy_prereq.cli import main
from spacy_prereq.readers.subtitles import read
from spacy_prereq.schema import InputError, Style

LECTURE = """1
00:00:01,000 --> 00:00:03,500
PROFESSOR SMITH: The heat that melts ice is called <i>latent

2
00:12:03,500 --> 00:12:06,000
heat</i>, and it does not, um, warm
the water. {\\an8}Take a[0] as 1.

3
00:12:06,200 --> 00:12:08,000
[MUSIC] ♪ (audience laughs)

4
01:02:10,000 --> 01:02:12,000
>> Why is it <b>hidden</b>?
"""
ROLLING = """WEBVTT
Kind: captions

00:00:00.000 --> 00:00:02.000 align:start position:0%
\x20
the<00:00:00.500><c> heat</c><00:00:01.000><c> is</c><c> latent</c>

00:00:02.000 --> 00:00:02.010 align:start position:0%
the heat is latent
\x20

00:00:02.010 --> 00:00:04.000 align:start position:0%
the heat is latent
heat<00:00:02.500><c> and</c><c> it melts ice</c>

00:00:04.000 --> 00:00:06.000
heat and it melts ice
very very slowly
"""


def cues(*texts):
    return "".join(f"00:{at:02}.000 --> 00:{at + 1:02}.000\n{text}\n\n" for at, text in enumerate(texts))


def test_a_sentence_runs_across_cues_and_keeps_its_time():
    source = read(resource("talk.srt", LECTURE))
    assert blocks(source) == [
        "The heat that melts ice is called latent heat, and it does not, warm the water. Take a[0] as 1.",
        "Why is it hidden?",
    ]
    assert styled(source, Style.BOLD) == ["hidden"]
    assert (source.line_unit, line_of(source, "warm"), line_of(source, "Why")) == ("second", 723, 3730)


@pytest.mark.parametrize("old, new", [("\n", "\r\n"), ("\n\n", "\n"), ("\n", " \n"), ("\n", "\n\n"), (",000", ".0")])
def test_files_edited_by_hand_read_alike(old, new):
    assert read(resource("a.srt", LECTURE.replace(old, new))).text == read(resource("a.srt", LECTURE)).text


def test_rolling_captions_are_read_once():
    assert blocks(read(resource("a.vtt", ROLLING))) == ["the heat is latent heat and it melts ice very very slowly"]
    growing = cues("ice", "ice melts", "ice melts when", "ice melts when warm")
    assert read(resource("a.vtt", growing)).text == "ice melts when warm"
    assert read(resource("a.vtt", cues("It is a force.", "Force moves it."))).text == "It is a force. Force moves it."


def test_notes_names_and_voices_are_not_speech():
    text = (
        "WEBVTT - A\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:02.000\n<v Teacher>Ice &amp; water.\n\n"
        "NOTE check\nthis part\n\nsecond cue\n00:02.000 --> 00:03.000\n<v Student>Remember: it melts.</v>\n\nNOTE end\n"
    )
    assert blocks(read(resource("a.vtt", text))) == ["Ice & water.", "Remember: it melts."]
    meeting = cues("Room One: Ice is", "Room One: cold.", "Room Two: Yes.")
    assert blocks(read(resource("a.vtt", meeting))) == ["Ice is cold.", "Yes."]


def test_speech_without_punctuation_is_cut_between_terms():
    said = ["so the heat that melts the ice in this glass is called latent", "heat"] * 10
    assert blocks(read(resource("a.vtt", cues(*said)))) == [" ".join(said[:2])] * 10


def test_a_file_with_no_cues_says_so():
    with pytest.raises(InputError, match=r"a\.srt: it has no cues"):
        read(resource("a.srt", "Only some prose."))


def test_evidence_gives_the_time(tmp_path, capsys):
    (tmp_path / "talk.srt").write_text(LECTURE.replace("00:00:01,000", "00:12:01,000"))
    (tmp_path / "terms.txt").write_text("latent heat")
    assert main(["path", str(tmp_path), "--where", "latent heat", "--concepts", str(tmp_path / "terms.txt")]) == 0
    assert "(talk.srt, at 12:01)" in capsys.readouterr().out
