"""What the plug-ins' tests share."""

import random

import pytest


@pytest.fixture
def write_book():
    def write(folder, seed, pages):
        """Each page defines one made-up term and uses two others. The labels go beside the folder, as a CSV file."""
        rng = random.Random(seed)
        terms = ["".join(rng.choices("bdfgklmnprtv", k=6)) + "on" for _ in range(pages)]
        folder.mkdir()
        for number, term in enumerate(terms):
            lines = [f"Such a thing is called {term} by most people."]
            lines += [f"We can now use the {terms[number - back]} to find the answer." for back in (1, 2)]
            rng.shuffle(lines)
            (folder / f"{term}.md").write_text("# A lesson\n\n" + "\n\n".join(lines))
        folder.with_suffix(".csv").write_text("".join(f"{term}.md,{term},outcome\n" for term in terms))
        return terms

    return write
