"""Downloads politely: robots.txt, a pause between requests, and limits on time and size."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin, urlsplit

import requests
import urllib3
from protego import Protego

from ..readers import limits
from ..schema import InputError
from . import guard
from .robots import AGENT, parse_robots

MOST_REDIRECTS = 10
ATTEMPTS = 3
LONGEST_WAIT = 120  # seconds that a site may ask us to wait
ROBOTS_BYTES = 512_000  # the 500 KiB that RFC 9309 asks a crawler to read
TIMEOUTS_PER_BODY = 10
_BUSY = (429, 502, 503, 504)


@dataclass(frozen=True)
class Settings:
    delay: float = 1.0  # seconds between requests to one host, or longer if its robots.txt says so
    timeout: float = 30.0  # seconds of silence; a whole download may take ten times as long
    max_bytes: int = limits.FILE_BYTES
    allow_private: bool = False


class Download(NamedTuple):
    url: str  # after redirects
    status: int
    content_type: str
    data: bytes
    public: bool  # whether it, or anything that led to it, came from a public address
    file_name: str = ""  # as Content-Disposition gives it


class _Session(requests.Session):
    def get_redirect_target(self, response: requests.Response) -> None:
        """We follow redirects ourselves. Left to it, requests would read their bodies with no limit."""


def normal_url(url: str) -> str:
    """The address as it will be sent, so that what is checked is what is requested."""
    try:
        url = requests.Request("GET", urldefrag(url.strip())[0]).prepare().url or ""
        parts = urlsplit(url)
    except (requests.RequestException, ValueError) as error:
        raise InputError("this is not a web address; it must start with http:// or https://") from error
    if parts.scheme not in ("http", "https"):
        raise InputError("only http and https addresses are fetched")
    if parts.username is not None:
        raise InputError("an address with a user name is not fetched, since it would be saved with the page")
    return url


class Client:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._sessions = {False: _Session(), True: _Session()}  # by whether it is kept to public addresses
        for scheme in ("http://", "https://"):
            self._sessions[True].mount(scheme, guard.PublicAdapter())
        for session in self._sessions.values():
            session.headers["User-Agent"] = f"{AGENT}/{version(AGENT)}"
        self._robots: dict[str, Protego | str] = {}  # the rules, or why they could not be had
        self._last_request: dict[str, float] = {}
        self._not_before: dict[str, float] = {}  # by host, when its Retry-After runs out

    def close(self) -> None:
        for session in self._sessions.values():
            session.close()

    def get(self, url: str, from_public: bool = False) -> Download:
        """Raises InputError with the cause."""
        download = self._follow(url, from_public, is_robots=False)
        if download.status != 200:
            raise InputError(f"the server answered {download.status}")
        return download

    def _follow(self, url: str, public: bool, is_robots: bool) -> Download:
        for _ in range(MOST_REDIRECTS + 1):
            url = normal_url(url)
            host = urlsplit(url).hostname or ""
            is_private = guard.is_private_host(host)
            if public and is_private and not self._settings.allow_private:
                raise guard.refusal(host)
            public = public or not is_private
            delay = self._settings.delay if is_robots else self._permitted_delay(url, public)
            try:
                with self._request(url, public, delay) as response:
                    if not response.is_redirect:
                        data = self._body(response, is_robots) if response.ok else b""
                        content_type = response.headers.get("Content-Type", "")
                        return Download(url, response.status_code, content_type, data, public, _file_name(response))
                    url = urljoin(url, response.headers["Location"].encode("latin-1").decode(errors="replace"))
            except InputError:
                raise
            except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
                raise InputError(_cause(error)) from error
        raise InputError(f"it redirects more than {MOST_REDIRECTS} times")

    def _permitted_delay(self, url: str, public: bool) -> float:
        """As RFC 9309 has it, a missing robots.txt permits everything, and a failing one nothing."""
        address = urljoin(url, "/robots.txt")
        if address not in self._robots:
            try:
                download = self._follow(address, public, is_robots=True)
            except InputError as error:
                self._robots[address] = str(error)
            else:
                failed = download.status >= 500 or download.status == 429
                cause = f"the server answered {download.status} for its robots.txt"
                self._robots[address] = cause if failed else parse_robots(download.data)
        if isinstance(rules := self._robots[address], str):
            raise InputError(rules)
        if not rules.can_fetch(url, AGENT):
            raise InputError("the site's robots.txt does not allow it")
        asked = rules.crawl_delay(AGENT) or 0
        if asked > LONGEST_WAIT:
            raise InputError(f"the site's robots.txt asks for {asked:g} seconds between pages")
        return max(self._settings.delay, asked)

    def _request(self, url: str, public: bool, delay: float) -> requests.Response:
        host = urlsplit(url).netloc
        session = self._sessions[public and not self._settings.allow_private]
        attempt = 1
        while True:
            if (wait := self._not_before.get(host, -math.inf) - time.monotonic()) > LONGEST_WAIT:
                raise InputError(f"the site asks for a pause of {wait:.0f} seconds; run the command again after that")
            if host in self._last_request:
                time.sleep(max(self._last_request[host] + delay - time.monotonic(), wait, 0))
            try:
                response = session.get(url, timeout=self._settings.timeout, stream=True, allow_redirects=False)
            finally:
                self._last_request[host] = time.monotonic()
            if response.status_code not in _BUSY:
                return response
            self._not_before[host] = time.monotonic() + _retry_after(response)
            if attempt == ATTEMPTS or 2 * delay > LONGEST_WAIT:
                return response
            response.close()
            attempt, delay = attempt + 1, 2 * delay

    def _body(self, response: requests.Response, is_robots: bool) -> bytes:
        """Counts the bytes after they are unpacked, and reads them as they come, so that a trickle is noticed."""
        deadline = time.monotonic() + TIMEOUTS_PER_BODY * self._settings.timeout
        data = bytearray()
        while chunk := response.raw.read1(65_536, decode_content=True):
            data += chunk
            if is_robots and len(data) > ROBOTS_BYTES:
                break
            if not is_robots and len(data) > self._settings.max_bytes:
                raise InputError(f"it is over the limit of {self._settings.max_bytes / limits.MB:g} MB")
            if time.monotonic() > deadline:
                raise InputError("the server is too slow")
        return bytes(data)


def _file_name(response: requests.Response) -> str:
    header = Message()
    header["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    name = header.get_filename("")
    with suppress(UnicodeError):  # Many servers send UTF-8 without saying so.
        name = name.encode("latin-1").decode()
    return name.replace("\\", "/").rpartition("/")[2]


def _retry_after(response: requests.Response) -> float:
    """In seconds. A date is measured against the server's own clock, where it gives that."""
    asked = response.headers.get("Retry-After", "").strip()
    if asked.isdecimal():
        return int(asked[:9])
    until, now = parsedate_tz(asked), parsedate_tz(response.headers.get("Date", ""))
    return mktime_tz(until) - (mktime_tz(now) if now else time.time()) if until else 0


def _cause(error: BaseException) -> str:
    if isinstance(error, requests.Timeout | urllib3.exceptions.ReadTimeoutError):
        return "the server did not answer in time"
    while earlier := error.__cause__ or error.__context__:
        error = earlier
    return f"the download failed ({' '.join(str(getattr(error, 'strerror', None) or error).split())[:200]})"
