"""robots.txt, as RFC 9309 has it."""

import re

from protego import Protego

AGENT = "spacy-prereq"
_GROUP = re.compile(r"^([ \t]*+user[- ]?agent[ \t]*+:[ \t]*+)([^\s#]++)", re.IGNORECASE | re.MULTILINE)


def parse_robots(data: bytes) -> Protego:
    """A group is ours only if it names our whole product token. Protego would also take one that is its start."""

    def exact(group: re.Match[str]) -> str:
        token = group[2].partition("/")[0].lower()
        return group[1] + (token if token in (AGENT, "*") else "another")

    return Protego.parse(_GROUP.sub(exact, "\n".join(data.decode("utf-8-sig", "replace").splitlines())))
