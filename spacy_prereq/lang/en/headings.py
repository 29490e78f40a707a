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
LEAD = (
    r"^[\d.\s]*(?:(?:about|using|writing|creating|defining|managing|understanding|working with|introduction to"
    r"|what (?:is|are)) )?(?:(?:an?|the|your) )?|\?$"
)
# The names of files and folders, in lower case and with spaces.
DOCS_PARTS = (
    r"(?:\w+ )?(?:guides?|reference)|api(?: docs)?|how ?tos?|tutorials?|faqs?|recipes|cookbook|concepts|explanations?"
    r"|topics|usage|config(?:uration)?|cli|troubleshooting|integrations|deploy(?:ing|ment)|get(?:ting)? started"
    r"|commands|manual|(?:using|configuring) \w+"
)
GUIDES = r"how ?tos?|(?:\w+ ?)?guides|user ?guide|manual"
GETTING_STARTED = r"get(?:ting)? started|quick ?start|intro(?:duction)?|install(?:ation|ing)?|first steps|basics|start"
INSTALLING = r"install(?:ation|ing)?"
TUTORIAL = r"(?:\w+ )?(?:tutorials?|course|lessons|walkthrough)|learn"
CONTRIBUTING = r"contribut\w+|develop(?:ers?|ment)|dev(?: guide)?|internals?|hacking"
EXAMPLES = r"(?:\w+ )?(?:examples|gallery|samples|demos)"
NEWS = r"news|blog|announce(?:ments?)?|change ?(?:s|logs?)|releases?(?: ?notes)?|what ?s ?new|deprecations|proposals"
# The words of a title that hint at a page's place in a course, by the ordering's name for each kind.
PLACES = {
    "opening": r"(?:an? )?(?:informal |brief |quick |gentle )?intro(?:duction|ducing)?|welcome|overview|preface"
    r"|foreword|what (?:is|are)|why|motivation|(?:about|how to use) this \w+|background|history|(?:a )?tour|home",
    "basic": r"(?:the )?basics?|fundamentals?|foundations?|essentials?|primer|(?:your |a )?first(?: steps)?"
    r"|hello(?: world)?|simple|elementary|for beginners",
    "set-up": r"install\w*|set(?:ting)? ?up|get(?:ting)? started|quick ?start|prerequisites|before you \w+|download\w*",
    "advanced": r"advanced|more|further|deep dive|deeper|internals|under the hood|in depth|revisited|beyond|continued"
    r"|ii|iii|other|extending|custom\w*|optimi[sz]\w+|performance|additional|extras?|bonus|optional|miscellaneous",
    "applied": r"projects?|case stud(?:y|ies)|applications?|examples?|exercises?|quiz|labs?|hands on|in practice"
    r"|putting it(?: all)? together|best practices|deploy\w*|publishing|tips",
    "closing": r"conclu\w+(?: remarks)?|summary|recap|wrap(?:ping)? ?up|what(?: s)? (?:next|now)|next steps|where to go"
    r"|final|review|discussion|future|outlook|congratulations",
    "back matter": r"appendix|glossary|references|bibliography|faq|frequently asked|troubleshooting|cheat ?sheet"
    r"|contact(?: us)?|acknowledge?ments?|licen[cs]e|credits|change ?log|release notes|contributing|resources",
}
OPENINGS = {
    "set-up": frozenset(
        {"install", "installing", "installation", "setup", "setting", "getting", "started", "quickstart"}
        | {"run", "running", "code", "first", "steps", "hello", "world"}
    ),
    "introduction": frozenset(
        {"intro", "introduction", "introducing", "overview", "background", "welcome", "why", "what", "language"}
    ),
}
CONTAINERS = frozenset(
    {
        *("ch", "chap", "unit", "part", "week", "day", "module", "lecture", "episode", "topic", "page", "doc", "docs"),
        *("content", "src", "source", "notebook", "index", "readme", "intro", "welcome", "en"),
    }
)
# Whole titles that leave no doubt.
TITLES = {
    "reference": r"glossary|(?:api |quick )?reference|cheat ?sheet|key terms",
    "exercise": r"exercises?|quiz|homework|problem set|worksheet|answer key",
    "other": r"(?:instructor|teacher|teaching|facilitator)s?(?: s)? (?:guide|notes|manual)"
    r"|notes for (?:instructors|teachers)|(?:lesson|page|episode|chapter) template|contact(?: us)?|about us|licen[cs]e"
    r"|change ?log|release notes|acknowledge?ments?|credits|code of conduct|bibliography|privacy policy",
}
