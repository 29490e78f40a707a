"""The words around a lesson, by which it is told from its surroundings and put in its place."""

from .. import Furniture

FURNITURE = Furniture(
    stamp=r"\W*(?:(?:this )?page (?:was )?)?(?:last )?"
    r"(?:updated|modified|edited|revised|saved|accessed|retrieved|printed|generated|viewed|views|visitors)\b.*\d"
    r"|\d[\d,.]* (?:views|visitors)\W*$",
    site_controls=r"Skip to (?:main )?content|Edit (?:this page|on GitHub)|Back to top",
    unordered_links=r"see also|related|further|popular|recent|latest|references|prereq|external|tags|this page",
    consent=r"accept|agree|allow|got it|ok",
    byline=r"(?:written |notes )?by|(?:author|instructor|lecturer|scribe)s?:|prof\.|dr\.",
    figure_labels=r"figure|fig\.|table|listing|exhibit|plate",
    chapter_labels=r"chapter|part|unit|lesson|appendix",
    part_labels=r"part|unit|volume|book",
    pager_units=r"page|chapter|section|lesson|topic|part|unit|module|step|tutorial|lecture|episode",
    counted_things=r"ways|things|tips|reasons|tricks|mistakes|steps|examples|best|minutes|rules",
    months=r"Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec",
    contents_titles=("contents", "table of contents"),
    index_titles=("index",),
    copy_labels=("copy", "copy code", "copy to clipboard"),
    series={
        "": "chapter chap ch section sect sec §",
        "lecture": "lecture lect lec",
        "week": "week wk",
        "part": "part pt",
        "module": "module mod",
        "exercise": "exercise ex",
        **{label: label for label in ("lesson", "unit", "step", "day", "lab", "session", "topic")},
        **{label: label for label in ("tutorial", "episode", "class")},
    },
    numbers="one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen",
    spoken_openers=frozenset({"so", "now", "okay", "ok", "alright", "but", "next", "today", "let's", "however"}),
    spoken_joints=frozenset({"and", "because", "if", "when", "we", "you", "i", "it's", "that's", "this", "then"}),
)
