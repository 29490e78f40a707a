"""Words that say nothing of a subject."""

FUNCTION_WORDS = frozenset(
    """a about above according across actually after again against all almost along already also although always am
    among an and another any anyone anything are around as at be because become becomes been before being below
    between both but by called can cannot could did do does doing done down due during e.g each either else enough
    especially etc even ever every everyone everything few for from further generally had has have having he hence her
    here hers herself him himself his how however i i.e if in including indeed instead into is it its itself just known
    least less let many may me merely might more most much must my namely neither never no nor not nothing now of off
    often on once only onto or other others otherwise our ourselves out over own per perhaps quite rather really
    respectively same several shall she should simply since so some someone something sometimes still such termed than
    that the their them themselves then there thereby therefore these they this those though through throughout thus to
    together too toward towards typically under unless unlike until up upon us usually versus very via vs was we were
    what whatever when whenever where whereas whereby whether which while who whom whose why will with within without
    would yet you your yourself""".split()  # noqa: SIM905
)
LEADING_WORDS = frozenset({"a", "an", "the", "each", "every", "and", "or", "after", "as", "by", "with", "if", "where"})
COMMONEST_WORDS = frozenset(
    "the of and to is that for with are this by from it be as or which you can not have has when what".split()  # noqa: SIM905
)
ASKING_WORDS = frozenset({"learn", "understand", "want", "use", "using", "know", "work", "works"})
# What headings call the parts of any course.
COURSE_PARTS = (
    *("appendix", "chapter", "conclusion", "example", "exercise", "guide", "introduction", "lesson", "overview"),
    *("problem", "project", "question", "review", "section", "solution", "step", "summary", "tutorial"),
)
