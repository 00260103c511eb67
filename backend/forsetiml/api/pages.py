"""The built dashboard, and the API's documentation page."""

from importlib.resources import files
from pathlib import Path

from flask import Blueprint, Response, send_from_directory
from werkzeug.exceptions import NotFound

from forsetiml.errors import UnavailableError

DASHBOARD = Path(__file__).with_name("dashboard")
_DOCS = Path(__file__).with_name("docs")
_SWAGGER = Path(str(files("flask_openapi_swagger"))) / "templates" / "swagger"
_YEAR_SECONDS = 365 * 24 * 3600

pages = Blueprint("pages", __name__)


@pages.get("/api/docs/", defaults={"name": "index.html"})
@pages.get("/api/docs/<name>")
def docs(name: str) -> Response:
    """Our own page, since the library's has an inline script that the security policy forbids."""
    return send_from_directory(_DOCS, name)


@pages.get("/api/docs/swagger/<path:name>")
def swagger_file(name: str) -> Response:
    return send_from_directory(_SWAGGER, name)


@pages.get("/assets/<path:name>")
def asset(name: str) -> Response:
    return send_from_directory(DASHBOARD / "assets", name, max_age=_YEAR_SECONDS)


@pages.get("/", defaults={"address": ""})
@pages.get("/<path:address>")
def dashboard(address: str) -> Response:
    """Every address of the dashboard gets its page, so that a reload works anywhere."""
    if address.startswith("api/"):
        raise NotFound("The API has no such address. /api/docs lists them.")
    if not DASHBOARD.is_dir():
        raise UnavailableError("The dashboard has not been built. Run `make install`.")
    top_files = {path.name for path in DASHBOARD.iterdir() if path.is_file()}
    return send_from_directory(DASHBOARD, address if address in top_files else "index.html")
