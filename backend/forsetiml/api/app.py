"""The Flask application."""

from importlib.metadata import version
from typing import Any

from flask.json.provider import DefaultJSONProvider
from flask_openapi import Info, OpenAPI
from pydantic_core import from_json

from forsetiml.api import (
    access,
    causal,
    datasets,
    graph,
    individual,
    mitigation,
    pay,
    reports,
    reviews,
    routes,
    runs,
    studies,
)
from forsetiml.api.common import ErrorResponse
from forsetiml.api.failures import failure, invalid_request
from forsetiml.api.pages import pages
from forsetiml.memory import release_after_growth
from forsetiml.workbench.bench import Workbench

BLUEPRINTS = (
    access.api,
    datasets.api,
    graph.api,
    reviews.api,
    routes.audits_api,
    pay.api,
    reports.api,
    causal.api,
    mitigation.api,
    routes.experiments_api,
    studies.api,
    runs.api,
    individual.api,
    routes.searches_api,
    routes.history_api,
    routes.jobs_api,
)

MAX_REQUEST_BYTES = 2 * 1024**3 + 1024**2


class _StrictJson(DefaultJSONProvider):
    """Python's own parser takes NaN, endless nesting, and half characters that cannot be stored."""

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        return from_json(s, allow_inf_nan=False)


def create_app(bench: Workbench | None) -> OpenAPI:
    """Without a workbench the application can only describe itself."""
    app = OpenAPI(
        __name__,
        info=Info(title="ForsetiML", version=version("forsetiml")),
        security_schemes={"token": {"type": "http", "scheme": "bearer"}},
        openapi_extensions={"security": [{}, {"token": []}]},
        validation_error_status=400,
        validation_error_model=ErrorResponse,
        validation_error_callback=invalid_request,
        doc_ui=False,
        static_folder=None,
    )
    app.openapi_version = "3.1.0"  # the newest that the TypeScript generator reads
    app.json = _StrictJson(app)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.extensions["forsetiml"] = bench
    for blueprint in BLUEPRINTS:
        app.register_api(blueprint)
    app.add_url_rule("/api/openapi.json", "openapi", lambda: app.api_doc)
    app.register_blueprint(pages)
    app.register_error_handler(Exception, failure)
    # Otherwise each of the server's threads keeps the space of its largest request.
    app.teardown_request(lambda _error: release_after_growth())
    return app
