"""Studies of the three fairness criteria."""

from flask import Response

from forsetiml.analyses.study.file import StudyFile
from forsetiml.api.common import ById, answer, bench, blueprint, download, file_response, serve
from forsetiml.schema import Spec
from forsetiml.workbench import studies

api = blueprint("studies", "experiments")


_TOML = "application/toml"


class BaselineChoice(Spec):
    model: str


class StepChoice(Spec):
    step: str


class StudyText(Spec):
    toml: str


serve(api.post, "/studies/plan", studies.preview_study)
serve(api.post, "/studies", studies.start_study, 202)
serve(api.get, "/studies/<id>", studies.get_study)
serve(api.post, "/studies/<id>/resume", studies.resume_study, 202)
serve(api.post, "/studies/<id>/baseline", studies.choose_baseline, 202, fields=BaselineChoice)
serve(api.post, "/studies/<id>/leave-out", studies.leave_out, 202, fields=StepChoice)


@api.post("/studies/read", responses={200: StudyFile})
def read_study_file(body: StudyText) -> Response:
    """The settings in a study's TOML file. Stores nothing."""
    return answer(StudyFile.from_toml(body.toml.encode()))


@api.get("/studies/<id>/file", responses={200: file_response(_TOML)})
def download_study_file(path: ById) -> Response:
    """The TOML file from which a study can be run again."""
    text = studies.study_file(bench(), path.id).to_toml()
    return download(text.encode(), f"study-{path.id}.toml", _TOML)
