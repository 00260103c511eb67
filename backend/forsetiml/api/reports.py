"""Reports and table exports."""

from flask import Response

from forsetiml.api.common import ById, bench, blueprint, download, file_response, serve
from forsetiml.present import word
from forsetiml.present.export import ExportFormat, export_table
from forsetiml.present.html import to_html
from forsetiml.schema import Spec
from forsetiml.workbench import reports

api = blueprint("reports", "reports")

serve(api.get, "/analyses/<id>/presentation", reports.get_report)
serve(api.get, "/analyses/<id>/tables", reports.exportable_tables)

_MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "json": "application/json",
}


class ByTable(ById):
    name: str


class ExportQuery(Spec):
    format: ExportFormat = "csv"


@api.get("/analyses/<id>/report", responses={200: file_response("text/html")})
def download_report(path: ById) -> Response:
    """One self-contained page about a stored analysis."""
    page = to_html(reports.get_report(bench(), path.id))
    return download(page.encode(), f"report-{path.id}.html", "text/html")


@api.get("/analyses/<id>/report.docx", responses={200: file_response(word.MEDIA_TYPE)})
def download_word_report(path: ById) -> Response:
    """The same report as a Word file, whose tables and charts can be edited."""
    document = word.to_word(reports.get_report(bench(), path.id))
    return download(document, f"report-{path.id}.docx", word.MEDIA_TYPE)


@api.get(
    "/analyses/<id>/tables/<name>",
    responses={200: {"content": {media: {} for media in _MEDIA_TYPES.values()}}},
)
def download_table(path: ByTable, query: ExportQuery) -> Response:
    """One table at full precision, as an Excel workbook, CSV or JSON."""
    data = export_table(reports.get_report(bench(), path.id).table(path.name), query.format)
    return download(data, f"{path.name}-{path.id}.{query.format}", _MEDIA_TYPES[query.format])
