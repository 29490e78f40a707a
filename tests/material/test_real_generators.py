"""Our order against that of each generator itself, on random sites. `.ci/run` installs the programs."""

import json
import os
import random
import re
import shutil
import subprocess
from posixpath import basename, dirname, relpath

import pytest
import yaml
from material.folders import TEXT, declared, write

SEEDS = range(int(os.environ.get("SPACY_PREREQ_SEEDS", "1")))
NAMES = ["alpha", "beta", "beta-2", "Gamma", "delta", "part2", "part10", "readme", "omega", "zeta"]
LACKING = re.compile(r"The \S+ plugin is not installed|Could not import extension \w+|unknown option \S+")
# Sphinx's own next links, as a list of files.
EXTENSION = """
import json

def report(app, env):
    relations, name, files = env.collect_relations(), app.config.root_doc, []
    while name:
        files.append(str(env.doc2path(name, False)))
        name = relations[name][2]
    print("ORDER", json.dumps(files))

def setup(app):
    app.connect("env-check-consistency", report)
"""
HOOK = """
import json

def on_env(env, **_):
    raise SystemExit(0)  # Nothing need be rendered.

def on_nav(nav, **_):
    print("ORDER", json.dumps(list(dict.fromkeys(page.file.src_uri for page in nav.pages))))

on_nav.mkdocs_priority = -1000
"""

pytestmark = pytest.mark.parametrize("seed", SEEDS)


def run(program, *arguments, folder):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode and (lack := LACKING.search(done.stdout + done.stderr)):
        pytest.skip(f"{program}: {lack[0]}")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def reported(output):
    return json.loads(re.search(r"ORDER (\[.*\])", output)[1])


def shuffled(chance, items):
    return chance.sample(list(items), len(items))


def random_tree(chance, folder="", depth=2):
    """Each folder's names, with the tree of those that are folders."""
    names = chance.sample(NAMES, chance.randint(4, 5))
    return {f"{folder}{name}": random_tree(chance, f"{folder}{name}/", depth - 1) if depth and place < 2 else {}
            for place, name in enumerate(names)}  # fmt: skip


def leaves(tree):
    return [path for name, inner in tree.items() for path in (leaves(inner) if inner else [name])]


def folders(tree, folder=""):
    yield folder, tree
    for name, inner in tree.items():
        if inner:
            yield from folders(inner, name)


def check(site, expected):
    """From the pages' folder, and from each folder in it given alone."""
    assert len(expected) > 10
    assert [id for id in declared(site) if id in expected] == expected
    for folder in {dirname(id) for id in expected} - {""}:
        part = [relpath(id, folder) for id in expected if id.startswith(f"{folder}/")]
        assert len(part) < 2 or [id for id in declared(site / folder) if id in part] == part, folder


def test_sphinx_and_myst(tmp_path, seed):
    chance, files = random.Random(seed), {}

    def page(name, tree):
        entries, options = [], [option for option in ("reversed", "hidden") if chance.random() < 0.4]
        for child, inner in shuffled(chance, tree.items()):
            child += chance.choice(["", "/index"]) if inner else ""
            page(child, inner)
            near = relpath(child, dirname(name) or ".")
            entries.append(chance.choice([near, f"/{child}", f"A title <{near}>"]))
        if tree and not any(tree.values()) and chance.random() < 0.7:
            options.append("glob")
            entries = [entries[0], relpath(f"{dirname(next(iter(tree)))}/*", dirname(name) or ".")]
        cut = len(entries) if "glob" in options else chance.randint(0, len(entries))
        bodies = [
            [*(f":{option}:" for option in options), "", *part] for part in (entries[:cut], entries[cut:]) if part
        ]
        if chance.random() < 0.5:
            toctrees = "".join("\n\n.. toctree::\n   " + "\n   ".join(body) for body in bodies)
            files[f"{name}.rst"] = f"Title\n=====\n\n{TEXT} Like so::\n\n   .. toctree::\n\n      /index{toctrees}\n"
        else:
            toctrees = "".join("\n\n```{toctree}\n" + "\n".join(body) + "\n```" for body in bodies)
            files[f"{name}.md"] = f"# Title\n\n{TEXT}{toctrees}\n"

    page("index", random_tree(chance))
    site = write(tmp_path / "docs", {**files, "conf.py": f"extensions = ['myst_parser']\n{EXTENSION}"})
    check(site, reported(run("sphinx-build", "-b", "dummy", "docs", "built", folder=tmp_path)))


def test_jupyter_book(tmp_path, seed):
    chance = random.Random(seed)
    tree = random_tree(chance)

    def entry(name, inner):
        if inner and not any(inner.values()) and chance.random() < 0.7:
            return {"file": name, "sections": [{"glob": f"{name}/*"}], "options": {"reversed": chance.random() < 0.5}}
        sections = [entry(*child) for child in shuffled(chance, inner.items())]
        return {"file": name + chance.choice(["", ".md"]), **({"sections": sections} if inner else {})}

    chapters = [entry(*child) for child in shuffled(chance, tree.items())]
    parts = [{"caption": "One", "chapters": chapters[:2]}, {"caption": "Two", "chapters": chapters[2:]}]
    pages = ["intro", *(name for _, inner in folders(tree) for name in inner)]
    settings = {
        "_toc.yml": yaml.dump({"format": "jb-book", "root": "intro", "parts": parts}),
        "_config.yml": "sphinx: {local_extensions: {report: .}}",
        "report.py": EXTENSION,
    }
    site = write(tmp_path / "book", {f"{name}.md": f"# Title\n\n{TEXT}" for name in pages} | settings)
    options = ["--builder", "custom", "--custom-builder", "dummy", "--path-output", "built"]
    check(site, reported(run("jupyter-book", "build", "book", *options, folder=tmp_path)))


def mkdocs_nav(chance, tree):
    def nav(tree):
        return [
            {"A section": nav(inner)} if inner else chance.choice([f"{name}.md", {"A page": f"{name}.md"}])
            for name, inner in shuffled(chance, tree.items())
        ]

    return {"base.yml": yaml.dump({"nav": nav(tree)})}, "INHERIT: base.yml"


def some_names(chance, inner, slash=""):
    """Some of a folder's names, as entries."""
    return [
        basename(name) + (slash if inner[name] else ".md") for name in shuffled(chance, inner)[: chance.randint(1, 3)]
    ]


def literate_nav(chance, tree):
    files = {}
    for folder, inner in folders(tree):
        if not folder or chance.random() < 0.7:
            items = [f"[Title]({name})" for name in some_names(chance, inner, "/")]
            items += chance.choice([["*"], ["*.md", "*/"], ["part*.md", "*"]])
            files[f"pages/{folder}/SUMMARY.md"] = "".join(f"- {item}\n" for item in shuffled(chance, items))
    return files, "plugins: [literate-nav]"


def awesome_pages(chance, tree):
    files = {}
    for folder, inner in folders(tree):
        nav = ["...", *some_names(chance, inner), "... | part*"][:: chance.choice([1, -1])]
        sorting = chance.choice([{}, {"order": "desc"}, {"sort_type": "natural"}])
        files[f"pages/{folder}/.pages"] = yaml.dump(chance.choice([{"nav": nav}, {"nav": nav}, {}]) | sorting)
    return files, "plugins: [awesome-pages]"


def awesome_nav(chance, tree):
    files = {}
    for folder, inner in folders(tree):
        nav = shuffled(chance, [*some_names(chance, inner), "*"])
        sort = chance.choice([{}, {"direction": "desc"}, {"type": "alphabetical"}, {"sections": "first"}])
        files[f"pages/{folder}/.nav.yml"] = yaml.dump(chance.choice([{"nav": nav}, {}]) | {"sort": sort})
    return files, "plugins: [awesome-nav]"


@pytest.mark.parametrize("kind", [mkdocs_nav, literate_nav, awesome_pages, awesome_nav])
def test_mkdocs(tmp_path, seed, kind):
    chance = random.Random(seed)
    tree = random_tree(chance)
    files, settings = kind(chance, tree)
    pages = [*leaves(tree), *(f"{folder}/index" for folder, _ in folders(tree) if chance.random() < 0.5)]
    files |= {f"pages/{name}.md": f"# Title\n\n{TEXT}" for name in pages}
    files["mkdocs.yaml"] = f"site_name: x\ndocs_dir: !ENV [UNSET_FOLDER, pages]\nhooks: [hook.py]\n{settings}"
    write(tmp_path, {**files, "hook.py": HOOK})
    check(tmp_path / "pages", reported(run("mkdocs", "build", folder=tmp_path)))


def test_hugo(tmp_path, seed):
    chance, files = random.Random(seed), {}

    def page(path, body=TEXT):
        fields = {
            "title": f"{chance.choice(NAMES)} {len(files):03}",
            "weight": chance.choice([0, -1, *range(1, 12, 2)]),
        }
        fields |= {"linkTitle": f"{chance.choice(NAMES)} {len(files):03}"} if chance.random() < 0.3 else {}
        fields |= (
            {"date": f"2020-0{chance.randint(1, 9)}-01"} if body and fields["weight"] and len(files) % 4 == 0 else {}
        )
        if chance.random() < 0.5:
            files[path] = f"---\n{yaml.dump({'menus': {'main': {'weight': 99}}} | fields)}---\n{body}"
        else:
            lines = "".join(f"{name} = {json.dumps(value)}\n" for name, value in fields.items())
            files[path] = f"+++\n{lines}[menus.main]\nweight = 99\n+++\n{body}"

    tree = random_tree(chance)
    for name in leaves(tree):
        page(name + chance.choice([".md", ".md", "/index.md"]))
    for folder, _ in folders(tree):
        if "/" not in folder or chance.random() < 0.7:
            page(f"{folder}/_index.md".lstrip("/"), chance.choice(["", TEXT]))
    site = write(tmp_path / "content", files)
    layouts = {
        "hugo.toml": 'disableKinds = ["taxonomy", "term", "rss", "sitemap"]',
        "layouts/index.html": '{{ partial "walk.html" . }}',
        "layouts/partials/walk.html": "{{ if .RawContent }}{{ .File.Path }}\n{{ end }}"
        '{{ range .Pages }}{{ partial "walk.html" . }}{{ end }}',
    }
    run("hugo", "--quiet", folder=write(tmp_path, layouts))
    check(site, (tmp_path / "public/index.html").read_text().split())


def test_mdbook(tmp_path, seed):
    chance = random.Random(seed)
    tree = random_tree(chance)

    def items(tree, indent=""):
        for name, inner in shuffled(chance, tree.items()):
            yield f"{indent}- [Title]({chance.choice(['', './'])}{name}.md)\n{indent}- [A draft]()\n"
            yield from items(inner, indent + "  ")

    summary = f"# Summary\n\n[Before](before%20all.md)\n\n# A part\n\n{''.join(items(tree))}\n---\n\n[After](after.md)"
    pages = ["before all", "after", *(name for _, inner in folders(tree) for name in inner)]
    files = {f"{name}.md": f"# Title\n\n{TEXT} FILE:{name}.md:END" for name in pages}
    site = write(tmp_path / "src", {**files, "SUMMARY.md": summary})
    run("mdbook", "build", folder=write(tmp_path, {"book.toml": "[output.html.search]\nenable = false"}))
    check(site, re.findall("FILE:(.*?):END", (tmp_path / "book/print.html").read_text()))
