"""Who may call the server: only its own page, on this machine, opened from the printed address."""

import secrets

from flask import Flask, Response, abort, redirect, request
from werkzeug.wrappers import Response as AnyResponse

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # The page itself has the rest of the policy.
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The token is in each request's address. A cookie would go to every other port of this machine too."""

    def __init__(self, port: int) -> None:
        self._token, self._ticket = secrets.token_urlsafe(), secrets.token_urlsafe()
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}
        self.address = f"http://{LOOPBACK}:{port}/?token={self._token}"
        # Other users can read a browser's command line, so the address that it is started with works only once.
        self.first_address = f"http://{LOOPBACK}:{port}/?ticket={self._ticket}"

    def protect(self, app: Flask) -> None:
        app.before_request(self._check)
        app.after_request(_with_headers)

    def _check(self) -> AnyResponse | None:
        host = request.headers.get("Host", "")
        if host not in self._hosts:
            abort(403, "this server answers only at the address that it printed")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "this server answers only its own page")
        if _is_given("ticket", self._ticket):
            self._ticket = secrets.token_urlsafe()
            return redirect(f"/?token={self._token}")
        if not _is_given("token", self._token):
            abort(403, "open the address that `spacy-prereq edit` printed; it changes at each start")
        return None


def _is_given(name: str, secret: str) -> bool:
    return secrets.compare_digest(request.args.get(name, "").encode(), secret.encode())


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
