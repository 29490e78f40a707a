"""What the report's search needs to know of the language, so that it takes a word as the commands do."""

from typing import Any

from ...course import Course
from ...lang import get_language
from ...text.folding import pieces


def vocabulary(course: Course) -> dict[str, Any]:
    """The lemmas of the course's own words, and the rules that lead to them from another spelling or number."""
    language = get_language()
    texts = {alias for others in course.aliases.values() for alias in others}
    for page in course.documents:
        texts.update([page.title, *(heading.text for heading in page.headings), *(each.name for each in page.concepts)])
    lemmas = {word: language.lemma(word) for word in set(pieces(" ".join(texts).lower()))}
    known = set(lemmas.values())
    lemmas |= {word: language.lemma(word) for word, base in language.irregular_forms() if base in known}
    return {
        "lemmas": sorted((word, lemma) for word, lemma in lemmas.items() if word != lemma),
        "rewrites": [(pattern, new.replace("\\", "$")) for pattern, new in language.lemma_rules],
        "possessive": language.possessive.pattern,
        "listSeparator": language.list_separator,
        "functionWords": sorted(language.function_words),
        "askingWords": sorted(language.asking_words),
    }
