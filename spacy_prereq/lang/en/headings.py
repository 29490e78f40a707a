"""What titles and headings call the parts of any course."""

# The kinds of section, by a pattern for their heading or for the line that leads into them.
SECTIONS = {
    "objectives": r"objective|learn(?!ing )|goal|outcome|will cover|be able to|in this |overview|^questions$",
    "summary": r"summary|key ?(?:points|ideas|concepts)|recap|conclusion|takeaway|wrap",
    "prerequisites": r"prerequisite|before you|requirements$|assume",
    "exercises": r"exercise|challenge|quiz|solution|problems|practice|assignment|try it|checkpoint|homework",
    "onward": r"next|further|see also|resources|references|reading|more info|learn more|related",
}
# The kinds of page, by a pattern for the title and for the words of the path.
PAGES = {
    "overview": r"\b(?:overview|welcome|home|contents|summary|recap|conclusion|wrap|preface|foreword|what s next"
    r"|where next|next steps|syllabus|chapter review)\b",
    "opening": r"\b(?:intro|introduction|index|readme|about|getting started)\b",
    "reference": r"\b(?:glossary|reference|api|cheat ?sheet|appendix|faq|key terms|options|settings|notation"
    r"|terminology|troubleshooting)\b",
    "exercise": r"\b(?:exercises?|quiz|solutions?|problem sets?|homework|assignments?|worksheet|exam|practice"
    r"|answers?|labs?|hands on|review questions)\b",
    "other": r"\b(?:instructors?|(?:lesson|page|episode|chapter) template|contact|licen[cs]e|change ?log|changes$"
    r"|release notes|acknowledge?ments?|credits|contributors|contributing|code of conduct|bibliography|privacy"
    r"|copyright|thanks|authors|about us|(?:further|additional) readings?|getting help|break$|404)\b",
}
GLOSSARY = r"(?<![a-z])(?:glossary|key[ _-]terms|terminology)(?![a-z])"
