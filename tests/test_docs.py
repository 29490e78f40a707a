import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

from spacy_prereq.cli import COMMANDS, main

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
OTHER_PAGES = [
    ROOT / "CHANGELOG.md",
    ROOT / "assets/labels/README.md",
    ROOT / "spacy_prereq/model/README.md",
    *sorted(ROOT.glob("components/*/README.md")),
]
EXAMPLES = re.compile(r"^```(python|sh)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def examples(page):
    return EXAMPLES.findall(page.read_text("utf-8"))


@pytest.fixture(scope="module")
def run_examples():
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    program = [sys.executable, "-P", ROOT / "tests/run_examples.py"]
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, text=True) as runner:

        def run(blocks, folder):
            """In order, in one folder and one Python process. Gives the exit status, and all that was printed."""
            ignore = shutil.ignore_patterns("books", "manuals", "tutorials")
            shutil.copytree(ROOT / "assets", folder / "clone/assets", ignore=ignore)
            print(json.dumps([str(folder / "clone"), blocks]), file=runner.stdin, flush=True)
            return int(runner.stdout.readline()), (folder / "examples.log").read_text("utf-8")

        yield run


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, run_examples, tmp_path):
    status, printed = run_examples(examples(page), tmp_path)
    assert status == 0, printed


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        (("sh", "spacy-prereq analyze 'no such folder'\ntrue"), "no such folder: no such file"),
        (("sh", "spacy-prereq --version > version\ntest ! -s version"), "exit status 1"),
        (("python", "assert False"), "AssertionError"),
    ],
)
def test_a_broken_example_fails(block, cause, run_examples, tmp_path):
    status, printed = run_examples([block, ("python", "pass")], tmp_path)
    assert status == 1 and cause in printed


def outside_blocks(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """Those that GitHub gives the headings."""
    headings = re.findall(r"^#+ (.+)", outside_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link."""
    prose = re.sub(r"``.+?``|`[^`\n]*`", "", outside_blocks(page))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        yield page.parent / (name or page.name), anchor


@pytest.mark.parametrize("page", [*PAGES, *OTHER_PAGES], ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    broken = [
        (target, anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert set((ROOT / "docs").glob("*.md")) <= {target for target, _ in links(ROOT / "README.md")}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manual(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = set(re.findall(r"^  (?:-\w(?: \S+)?, )?(--[\w-]+)", capsys.readouterr().out, re.MULTILINE))
    assert "--help" in options
    assert options <= set(re.findall(r"--[\w-]+", "".join(page.read_text("utf-8") for page in PAGES)))
