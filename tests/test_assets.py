"""The training material is fetched at its pinned version, from a local repository, archive or server."""

import functools
import hashlib
import http.server
import shutil
import subprocess
import tarfile
import threading

import pytest
import yaml
from conftest import ROOT

from spacy_prereq import InputError
from spacy_prereq.training import assets
from spacy_prereq.training.experiments import changuel, labutov, material

FILES = ("modules/m0/index.cnxml", "docs/one.md", "docs/two.md", "docs/figure.png")
TUTORIAL = {"name": "guide", "repository": "some/guide", "folder": "docs", "lessons": r".+\.md"}


@pytest.fixture
def upstream(tmp_path):
    folder = tmp_path / "host/some/guide"
    for name in FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{name}: see https://example.org/first")
    return folder


def pack(folder, target):
    with tarfile.open(target, "w:xz") as archive:
        archive.add(folder, ".")


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("fetch", "wanted"), [(assets.fetch_book, FILES[:1]), (assets.fetch_tutorial, FILES[:3])])
def test_a_repository_is_fetched_at_its_commit_and_not_at_the_newest(fetch, wanted, upstream, tmp_path):
    def git(*words):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *identity, *words], cwd=upstream, text=True).strip()

    for words in (["init"], ["add", "."], ["commit", "-m", "pinned"]):
        git(*words)
    row, host = TUTORIAL | {"commit": git("rev-parse", "HEAD")}, (tmp_path / "host").as_uri()
    git("rm", FILES[0])
    git("commit", "-m", "newer")
    fetch(row, tmp_path / "fetched", [], host)
    assert files_in(tmp_path / "fetched/guide") == set(wanted)
    with pytest.raises(InputError, match="git fetch"):
        fetch(row | {"name": "other", "commit": "1" * 40}, tmp_path / "fetched", [], host)


def test_a_tutorials_archive_may_differ_in_addresses_only(upstream, tmp_path):
    row = TUTORIAL | {"commit": "0" * 40, "content_sha256": assets.lessons_digest(TUTORIAL, upstream)}
    (upstream / "docs/one.md").write_text("docs/one.md: see https://example.org/second")
    pack(upstream, tmp_path / "guide.tar.xz")
    assets.fetch_tutorial(row, tmp_path / "good", [upstream, tmp_path])
    assert [path.name for path in assets.lesson_files(row, tmp_path / "good/guide")] == ["one.md", "two.md"]

    (upstream / "docs/two.md").unlink()
    pack(upstream, tmp_path / "guide.tar.xz")
    with pytest.raises(InputError, match="this is not some/guide"):
        assets.fetch_tutorial(row, tmp_path / "bad", [tmp_path])
    (tmp_path / "guide.tar.xz").write_bytes(b"cut short")
    with pytest.raises(InputError, match="this is not some/guide"):
        assets.fetch_tutorial(row, tmp_path / "bad", [tmp_path])
    assert not files_in(tmp_path / "bad")


@pytest.mark.needs("dpkg-deb")
def test_a_manual_that_the_mirror_has_dropped_comes_from_the_snapshots(tmp_path):
    (tmp_path / "tree/DEBIAN").mkdir(parents=True)
    (tmp_path / "tree/DEBIAN/control").write_text("Package: guide-doc\nVersion: 1\nArchitecture: all\n")
    (tmp_path / "tree/index.html").write_text("A guide")
    subprocess.run(["dpkg-deb", "--build", "tree", "guide.deb"], cwd=tmp_path, check=True, capture_output=True)
    data = (tmp_path / "guide.deb").read_bytes()
    row = {"package": "guide-doc", "version": "1"} | {
        key: hashlib.new(key, data).hexdigest() for key in ("sha1", "sha256")
    }
    (tmp_path / "file").mkdir()
    shutil.copy(tmp_path / "guide.deb", tmp_path / "file" / row["sha1"])
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        host = f"http://127.0.0.1:{server.server_port}"
        try:
            assets.fetch_manual(row, tmp_path / "manuals", [], host)
            with pytest.raises(InputError, match="this is not version 1 of guide-doc"):
                assets.fetch_manual(row | {"sha256": "0" * 64}, tmp_path / "others", [], host)
        finally:
            server.shutdown()
    assert files_in(tmp_path / "manuals") == {"guide-doc/index.html"}


def test_a_misspelt_folder_of_archives_starts_no_download(tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        assets.fetch(tmp_path, [tmp_path / "misspelt"])


def test_each_workflow_fetches_what_it_needs_and_no_more():
    def needed(purpose, kind="books"):
        return assets.read_listing(ROOT / f"assets/{kind}.tsv", purpose)

    books = {changuel.BOOK, changuel.SECOND_BOOK, labutov.SECTION_BOOK, *labutov.CHAPTER_BOOKS, *material.OTHER_BOOKS}
    assert {book["name"] for book in needed("papers")} == books
    assert sorted(book["use"] for book in needed("quick")) == ["test", "train"]
    assert needed("roles", "manuals") == [each for each in needed(None, "manuals") if each["terms"] == "yes"]
    fetched = {f"{kind}/{each['name']}" for kind in ("books", "tutorials") for each in needed("teaching", kind)}
    assert fetched >= {row["source"] for name in ("courses", "piles") for row in needed(None, f"labels/{name}")}
    project = yaml.safe_load((ROOT / "project.yml").read_text("utf-8"))
    assert [name for name, steps in project["workflows"].items() if "fetch" in steps] == ["release"]
