"""Material for the tests of running, and a way to compare two runs."""

import json
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "assets" / "example-course"


def many(folder, copies):
    """The example's HTML lessons, under another title in each copy."""
    for copy in range(copies):
        for page in EXAMPLE.rglob("*.html"):
            target = folder / f"site{copy:03}" / page.name
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(page.read_bytes().replace(b"</h1>", b", take %d</h1>" % copy, 1))
    return folder


def text(course):
    return json.dumps(course.to_dict())
