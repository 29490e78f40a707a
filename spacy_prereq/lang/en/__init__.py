"""All that is English."""

from .. import LanguageData
from . import cues, headings, lexicon, morphology, punctuation, spellings, stop_words

LANGUAGE = LanguageData(
    code="en",
    tokenizer=punctuation.TOKENIZER_RULES,
    function_words=stop_words.FUNCTION_WORDS,
    commonest_words=stop_words.COMMONEST_WORDS,
    asking_words=stop_words.ASKING_WORDS,
    course_parts=stop_words.COURSE_PARTS,
    articles=("a", "an", "the"),
    linking_words=("of", "the"),
    abbreviations=punctuation.ABBREVIATIONS,
    possessives=punctuation.POSSESSIVES,
    possessive=punctuation.POSSESSIVE,
    contraction=punctuation.CONTRACTION,
    usage=lexicon.usage,
    is_word=morphology.is_word,
    word_class=morphology.word_class,
    is_nominal=morphology.is_nominal,
    lemma=morphology.lemma,
    silent_initial=spellings.SILENT_INITIAL,
    stem=morphology.stem,
    regular_singular=morphology.regular_singular,
    ambiguous_plurals=morphology.ambiguous_plurals,
    described_words=lexicon.DESCRIBED_FILE,
    bracket_openers=cues.BRACKET_OPENERS,
    signposts=cues.SIGNPOSTS,
    signposted_place=cues.SIGNPOSTED_PLACE,
    defines=cues.defines,
    title_names=cues.title_names,
    points_back=cues.POINTS_BACK,
    sections=headings.SECTIONS,
    page_kinds=headings.PAGES,
    points_elsewhere=cues.points_elsewhere,
)
