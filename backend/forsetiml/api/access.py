"""Who may use the server. The data is personal, so each rule is on by default."""

import hmac
from urllib.parse import urlsplit

from flask import Response, request
from werkzeug.exceptions import Forbidden, Unauthorized

from forsetiml.api.common import answer, bench, blueprint, no_content
from forsetiml.errors import InputError
from forsetiml.schema import Result, Spec

api = blueprint("access", "access")

LOOPBACK_HOSTS = frozenset({"127.0.0.1", "localhost", "::1"})
_SESSION_COOKIE = "forsetiml_session"
_OPEN_PATHS = ("/api/health", "/api/session")
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data: blob:; "
    # The component and chart libraries write styles, which can load nothing from elsewhere.
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


class Health(Result):
    status: str = "ok"


class Session(Result):
    needs_token: bool


class SignIn(Spec):
    token: str


@api.get("/health", responses={200: Health})
def health() -> Response:
    """Whether the server is up."""
    return answer(Health())


@api.post("/session", responses={204: None})
def sign_in(body: SignIn) -> Response:
    """Exchange the server's token for a browser cookie."""
    response = no_content()
    if token := _token():
        if not _same(body.token, token):
            raise InputError("That is not this server's token.", field="token")
        response.set_cookie(
            _SESSION_COOKIE,
            _session_value(token),
            httponly=True,
            samesite="Strict",
            secure=request.is_secure,
        )
    return response


@api.get("/session", responses={200: Session})
def get_session() -> Response:
    """Whether this server asks for a token."""
    return answer(Session(needs_token=bool(_token())))


@api.delete("/session", responses={204: None})
def sign_out() -> Response:
    """Take the cookie from this browser."""
    response = no_content()
    response.delete_cookie(_SESSION_COOKIE, httponly=True, samesite="Strict")
    return response


@api.before_app_request
def guard() -> None:
    _check_host()
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        _check_same_site()
    if request.path.startswith("/api/") and request.path not in _OPEN_PATHS:
        _check_token()


@api.after_app_request
def add_protective_headers(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = _POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if request.path.startswith("/api/"):
        response.headers["Cache-Control"] = "no-store"
    return response


def _check_host() -> None:
    """Stops a foreign page from reaching this server by pointing its own name at it."""
    named = {name.strip().lower() for name in bench().settings.allowed_hosts.split(",")} - {""}
    if _token() and not named:
        return  # such a page has no token, and the browser sends it no cookie
    if urlsplit(f"//{request.host}").hostname not in LOOPBACK_HOSTS | named:
        raise Forbidden("This server does not answer to that name. See FORSETIML_ALLOWED_HOSTS.")


def _check_same_site() -> None:
    if site := request.headers.get("Sec-Fetch-Site"):
        foreign = site not in ("same-origin", "none")
    else:
        foreign = request.origin is not None and request.origin.partition("://")[2] != request.host
    if foreign:
        raise Forbidden("Another site may not change anything here.")


def _check_token() -> None:
    if not (token := _token()):
        return
    bearer = request.authorization.token if request.authorization else None
    cookie = request.cookies.get(_SESSION_COOKIE, "")
    if not (_same(bearer or "", token) or _same(cookie, _session_value(token))):
        raise Unauthorized("Sign in, or send the header `Authorization: Bearer TOKEN`.")


def _token() -> str | None:
    token = bench().settings.token
    return token.get_secret_value() if token else None


def _session_value(token: str) -> str:
    return hmac.new(token.encode(), b"browser session", "sha256").hexdigest()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())
