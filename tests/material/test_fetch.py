"""Every request here goes to a server that the test itself starts, on loopback."""

import gzip
import threading
import time
from contextlib import contextmanager, suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from material.folders import TEXT, sources, write
from readers.formats import PARAGRAPHS, TITLE, docx, pdf, styled

from spacy_prereq.cli import main
from spacy_prereq.fetching import Settings, client, fetch, guard
from spacy_prereq.material import declared_chains
from spacy_prereq.readers.credentials import without_secrets
from spacy_prereq.schema import Style


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        answer = self.server.pages.get(self.path, (404, {}, ""))
        answer = answer.pop(0) if isinstance(answer, list) else answer
        if answer is None:
            return self.server.closing.wait()
        status, headers, body = (200, {}, answer) if isinstance(answer, str) else answer
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body.encode() if isinstance(body, str) else body)
        return None

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(address):
    with ThreadingHTTPServer((address, 0), Handler) as server:
        server.pages, server.asked, server.closing = {}, [], threading.Event()
        server.url = f"http://{address}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with serving("127.0.0.1") as server:
        yield server


@pytest.fixture
def private(site, monkeypatch):
    """A second server, while the first counts as public."""
    monkeypatch.setattr(guard, "is_public", lambda address: address == "127.0.0.1")
    with serving("127.0.0.2") as server:
        server.pages["/admin"] = TEXT
        yield server


def get(site, folder, *paths, follow=False, max_pages=9, **settings):
    urls = [site.url + path for path in paths]
    results = fetch(urls, folder, follow=follow, max_pages=max_pages, settings=Settings(**{"delay": 0, **settings}))
    return [(result.status, result.detail) for result in results]


def lesson(name, following):
    styles = '<link rel=stylesheet href="/css/a.css?v=2">'
    return f'{styles}<p>The <span class=k>{name}</span> turns.</p><a rel=next href="{following}">Next</a>'


def test_a_tutorial_is_saved_with_its_styles_and_order_and_resumes(site, tmp_path):
    site.pages = {
        "/start": (301, {"Location": "/learn/wheel/"}, ""),
        "/learn/wheel/": lesson("wheel", "../show?page=2"),
        "/learn/show?page=2": (
            200,
            {"Content-Type": "text/html; charset=koi8-r"},
            lesson("ось", "axle").encode("koi8-r"),
        ),
        "/learn/axle": [(500, {}, ""), lesson("axle", "/start")],
        "/css/a.css?v=2": '@import url("b.css");',
        "/css/b.css": '@import "a.css?v=2"; .k {font-weight: bold}',
    }
    assert [status for status, _ in get(site, tmp_path, "/start", follow=True)] == ["saved", "saved", "failed"]
    site.asked.clear()
    assert [status for status, _ in get(site, tmp_path, "/start", follow=True)] == ["kept", "kept", "saved"]
    assert site.asked == ["/robots.txt", "/learn/axle"]
    pages = {source.id: source for source in sources(tmp_path)}
    [chain] = declared_chains(None, list(pages.values()))
    assert [styled(pages[id], Style.BOLD) for id in chain.ids] == [["wheel"], ["ось"], ["axle"]]


def test_robots_txt_binds_redirects_too_and_a_failing_one_forbids_all(site, tmp_path):
    site.pages = {"/robots.txt": "User-agent: *\nDisallow: /*.php$", "/b": (302, {"Location": "/a.php"}, "")}
    assert get(site, tmp_path, "/a.php", "/b") == [("failed", "the site's robots.txt does not allow it")] * 2
    assert site.asked == ["/robots.txt", "/b"]
    site.pages = {"/robots.txt": (500, {}, ""), "/a": TEXT}
    assert get(site, tmp_path, "/a")[0][0] == "failed" and "/a" not in site.asked


def test_it_waits_as_long_as_the_site_asks(site, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    monkeypatch.setattr(client.time, "monotonic", lambda: 0)
    site.pages = {"/robots.txt": "User-agent: *\nCrawl-delay: 5", "/a": [(429, {"Retry-After": "40"}, ""), TEXT]}
    assert get(site, tmp_path, "/a")[0][0] == "saved"
    assert waits == [5, 40]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "did not answer in time"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(3_000_000))), "over the limit of 1 MB"),
        ((200, {"Content-Length": "900"}, TEXT), "download failed"),
        ((200, {"Content-Type": "image/png"}, "x"), "image/png"),
        ((302, {"Location": "/bad"}, ""), "redirects more than"),
        ((302, {"Location": "file:///no-such-file"}, ""), "only http"),
    ],
    ids=["silent", "bomb", "cut short", "picture", "loop", "file"],
)
def test_a_bad_answer_leaves_no_file_and_stops_no_other_page(site, tmp_path, answer, cause):
    site.pages = {"/bad": answer, "/good": TEXT}
    bad, good = get(site, tmp_path, "/bad", "/good", timeout=5 if answer else 0.7, max_bytes=1_000_000)
    assert bad[0] == "failed" and cause in bad[1]
    assert [source.id for source in sources(tmp_path)] == [good[1]]


def test_names_stay_in_the_folder_and_overwrite_nothing(site, tmp_path):
    paths = ["/..%2F..%2Fx", "/a", "/A", "/a.html", "/" + "n" * 400]
    site.pages = {path: f"{TEXT} {number}" for number, path in enumerate(paths)}
    write(tmp_path, {f"out/127.0.0.1_{site.server_port}/a.html": "My own page."})
    get(site, tmp_path / "out", *paths)
    assert {source.text for source in sources(tmp_path / "out")} == {"My own page.", *site.pages.values()}


def test_no_token_is_saved_or_printed_and_following_still_resumes(site, tmp_path, capsys):
    token = "access_token=SECRET123456"
    page = f'<a rel=next href="two?n=2&{token}">Next</a><img src="a.png?X-Amz-Signature=SECRET9">'
    site.pages = {
        f"/one?{token}": f"{TEXT}{page}<script>start('SECRET123456')</script><p>Add ?token=abc to it.",
        f"/two?n=2&{token}": [(500, {}, ""), TEXT],
    }
    command = ["fetch", f"{site.url}/one?{token}", "--follow", "-o", str(tmp_path), "--delay", "0"]
    assert (main(command), main(command), main(command)) == (1, 0, 0)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) == 3 and "SECRET" not in "".join([*capsys.readouterr(), *(path.read_text() for path in files)])
    one, two = sources(tmp_path)
    assert "?token=abc" in one.text
    assert [chain.ids for chain in declared_chains(None, [one, two])] == [(one.id, two.id)]


@pytest.mark.parametrize(
    ("address", "cleaned"),
    [
        ("/a?id=7&wstoken=x#top", "/a?id=7#top"),
        ("/a;jsessionid=1F2E?sig=a%3D&v=2", "/a;?v=2"),
        ("https://me:pw@host/a#id_token=x", "https://host/a"),
        ("/a?key=9f8e7d6c5b4a39281706", "/a"),
        ("/a?code=CS101&pageToken=3&author=b", "/a?code=CS101&pageToken=3&author=b"),
    ],
)
def test_which_parts_of_an_address_are_secret(address, cleaned):
    assert without_secrets(address) == cleaned


@pytest.mark.parametrize(
    ("address", "body"),
    [
        ("/login?next=1", "<h1>Welcome</h1><p>Please identify yourself."),
        ("/portal", "<form><input type=password></form>"),
        ("/account", "<title>Sign in</title><p>Enter your email."),
    ],
)
def test_a_login_page_is_no_lesson(site, tmp_path, address, body):
    site.pages = {path: (302, {"Location": address}, "") for path in ("/one", "/two")} | {address: body}
    assert [(status, "login page" in cause) for status, cause in get(site, tmp_path, "/one", "/two")] == [
        ("failed", True)
    ] * 2
    assert list(tmp_path.iterdir()) == []


def test_a_lesson_that_moved_or_is_about_logging_in_is_saved(site, tmp_path):
    site.pages = {
        "/auth/login": (301, {"Location": "/auth/login/"}, ""),
        "/auth/login/": f"<h1>How to log in</h1>{TEXT}",
        "/old": (301, {"Location": "/new"}, ""),
        "/new": f"<input type=password><p>{'A wheel turns. ' * 150}",
    }
    assert [status for status, _ in get(site, tmp_path, "/auth/login", "/old", "/new")] == ["saved", "saved", "warning"]


def test_the_headers_give_a_files_type_name_and_charset(site, tmp_path):
    word = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
    named = {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": "attachment; filename*=UTF-8''..%2F%C3%A9.PDF",
    }
    site.pages = {
        "/download?id=7": (200, {"Content-Type": word}, docx(TITLE, PARAGRAPHS)),
        "/get": (200, named, pdf(TITLE, PARAGRAPHS)),
        "/notes": (200, {"Content-Type": "text/plain; charset=koi8-r"}, f"{TEXT} It is the ось.".encode("koi8-r")),
    }
    assert [status for status, _ in get(site, tmp_path, *site.pages)] == ["saved"] * 3
    document, notes, paper = sources(tmp_path)
    assert (document.title, paper.title, paper.id.rpartition("/")[2]) == (TITLE, TITLE, "é.pdf")
    assert "ось" in notes.text


def test_a_wait_may_be_a_date_and_holds_for_the_whole_host(site, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    monkeypatch.setattr(time, "time", lambda: 1_000_000_000)
    monkeypatch.setattr(client.time, "monotonic", lambda: 0)
    site.pages = {
        "/a": [(503, {"Retry-After": formatdate(1_000_000_030, usegmt=True)}, ""), TEXT],
        "/b": (429, {"Retry-After": "3600"}, ""),
        "/c": TEXT,
    }
    a, b, c = get(site, tmp_path, "/a", "/b", "/c")
    assert (a[0], waits[1], b, "3600 seconds" in c[1], "/c" in site.asked) == ("saved", 30, c, True, False)


@pytest.mark.parametrize(("group", "status"), [("spacy", "saved"), ("Spacy-Prereq/0.2", "failed")])
def test_only_a_group_with_our_whole_name_is_ours(site, tmp_path, group, status):
    site.pages = {"/robots.txt": f"User-agent: {group}\nDisallow: /\n\nUser-agent: *\nAllow: /", "/a": TEXT}
    assert get(site, tmp_path, "/a")[0][0] == status


def test_a_failing_robots_txt_is_asked_for_once(site, tmp_path):
    site.pages = {"/robots.txt": (500, {}, "")}
    assert [status for status, _ in get(site, tmp_path, "/a", "/b", "/c")] == ["failed"] * 3
    assert site.asked == ["/robots.txt"]


def test_an_edited_page_is_kept_when_the_ledger_is_lost(site, tmp_path):
    site.pages = {"/a": TEXT}
    for number in range(3):
        [(_, path)] = get(site, tmp_path, "/a")
        write(tmp_path, {path: f"My edit {number}."})
        (tmp_path / ".fetched.jsonl").unlink()
    assert sorted(source.text for source in sources(tmp_path)) == [f"My edit {number}." for number in range(3)]


def test_following_stops_at_the_limit(site, tmp_path):
    site.pages = {f"/{number}": f'{TEXT}<link rel=next href="{number + 1}">' for number in range(5)}
    assert [status for status, _ in get(site, tmp_path, "/0", follow=True, max_pages=2)] == [
        "saved",
        "saved",
        "warning",
    ]


def test_a_public_page_cannot_lead_to_a_private_address(site, private, tmp_path):
    target = f"{private.url}/admin"
    site.pages = {
        "/moved": (302, {"Location": target}, ""),
        "/page": f'<link rel=stylesheet href="{target}"><link rel=next href="{target}">{TEXT}',
    }
    moved, page, sheet, link = get(site, tmp_path, "/moved", "/page", follow=True)
    assert "private address" in moved[1] and "private address" in sheet[1]
    assert (page[0], link[0], private.asked) == ("saved", "warning", [])
    assert get(site, tmp_path / "allowed", "/moved", allow_private=True)[0][0] == "saved"
    assert get(private, tmp_path / "named", "/admin")[0][0] == "saved"


def test_the_address_is_checked_again_on_connecting(site, private, tmp_path, monkeypatch):
    monkeypatch.setattr(guard, "is_private_host", lambda host: False)  # as if the name had since changed its address
    site.pages = {"/moved": (302, {"Location": f"{private.url}/admin"}, "")}
    assert "private address" in get(site, tmp_path, "/moved")[0][1]
    assert private.asked == []


def test_which_addresses_are_private():
    """Only the judgement is tested: nothing is sent."""
    private = "127.0.0.1 10.1.2.3 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 ::1 fe80::1%eth0 fd00::1 ::ffff:10.0.0.1"
    assert not any(map(guard.is_public, [*private.split(), "64:ff9b::7f00:1", "2002:a00:1::", "224.0.0.1"]))
    assert all(map(guard.is_public, ["93.184.216.34", "2606:2800:220:1::1"]))


def test_the_command(site, tmp_path, capsys):
    site.pages = {"/notes": (200, {"Content-Type": "application/pdf"}, pdf(TITLE, PARAGRAPHS))}
    write(tmp_path, {"results.txt": f"# results\r\n{site.url}/notes\r\n\r\n{site.url}/gone\r\nnonsense"})
    assert main(["fetch", "--list", str(tmp_path / "results.txt"), "-o", str(tmp_path / "out"), "--delay", "0"]) == 1
    output = capsys.readouterr()
    assert "1 saved, 0 already there, 2 failed" in output.out and "/gone: the server answered 404" in output.err
    assert sources(tmp_path / "out")[0].title == TITLE
