import pytest

from forsetiml.api.app import create_app
from forsetiml.settings import Settings
from forsetiml.workbench.bench import Workbench

TOKEN = "a-long-enough-secret"


@pytest.fixture
def guarded(home):
    with Workbench(Settings(token=TOKEN)) as bench:
        yield create_app(bench).test_client()


@pytest.mark.parametrize("host", ["localhost", "localhost:8000", "127.0.0.1:8000", "[::1]:8000"])
def test_loopback_names_are_served(client, host):
    assert client.get("/api/health", headers={"Host": host}).json == {"status": "ok"}


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "127.0.0.1.example"])
@pytest.mark.parametrize("path", ["/", "/api/datasets"])
def test_a_foreign_host_header_is_refused(client, host, path):
    assert client.get(path, headers={"Host": host}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_cross_site_write_is_refused(client, headers):
    assert client.post("/api/datasets/sample", headers=headers).status_code == 403
    assert client.get("/api/datasets").json["datasets"] == []


@pytest.mark.parametrize(
    "headers", [{}, {"Origin": "http://localhost"}, {"Sec-Fetch-Site": "same-origin"}]
)
def test_the_dashboard_and_scripts_may_write(client, headers):
    assert client.post("/api/session", json={"token": ""}, headers=headers).status_code == 204


def test_a_token_guards_everything_but_health(guarded):
    assert guarded.get("/api/health").status_code == 200
    for header in ("", "Bearer wrong", "Bearer ", "Bearer é", "Basic YTpi"):
        assert guarded.get("/api/datasets", headers={"Authorization": header}).status_code == 401
    allowed = guarded.get("/api/datasets", headers={"Authorization": f"Bearer {TOKEN}"})
    assert allowed.status_code == 200


def test_signing_in_sets_a_cookie_that_scripts_and_other_sites_cannot_use(guarded):
    assert guarded.post("/api/session", json={"token": "wrong"}).json["error"]["field"] == "token"
    assert guarded.get("/api/datasets").status_code == 401
    cookie = guarded.post("/api/session", json={"token": TOKEN}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Strict" in cookie
    assert TOKEN not in cookie
    assert guarded.get("/api/datasets").status_code == 200


def test_another_bind_needs_a_token(cli):
    refused = cli("serve", "--host", "127.0.0.2", "--no-browser")
    assert refused.status == 2
    assert "FORSETIML_TOKEN" in refused.err


def test_answers_forbid_foreign_scripts_and_caching(client):
    headers = client.get("/api/datasets").headers
    policy = dict(part.split(maxsplit=1) for part in headers["Content-Security-Policy"].split(";"))
    assert (policy["default-src"], policy["script-src"]) == ("'none'", "'self'")
    assert (policy["connect-src"], policy["frame-ancestors"]) == ("'self'", "'none'")
    assert headers["Cache-Control"] == "no-store"
