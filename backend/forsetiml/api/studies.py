"""Studies of the three fairness criteria."""

from flask import Response

from forsetiml.analyses.study.file import StudyFile
from forsetiml.api.common import ById, answer, bench, blueprint, download, file_response, serve
from forsetiml.schema import Spec
from forsetiml.workbench import studies
from forsetiml.workbench.studies import Study

api = blueprint("studies", "experiments")

serve(api.post, "/studies/plan", studies.preview_study)
serve(api.post, "/studies", studies.start_study, 202)
serve(api.get, "/studies/<id>", studies.get_study)
serve(api.post, "/studies/<id>/resume", studies.resume_study, 202)

_TOML = "application/toml"


class BaselineChoice(Spec):
    model: str


class StepChoice(Spec):
    step: str


class StudyText(Spec):
    toml: str


@api.post("/studies/read", responses={200: StudyFile})
def read_study_file(body: StudyText) -> Response:
    """The settings in a study's TOML file. Stores nothing."""
    return answer(StudyFile.from_toml(body.toml.encode()))


@api.post("/studies/<id>/baseline", responses={202: Study})
def choose_baseline(path: ById, body: BaselineChoice) -> Response:
    """Name the baseline of a study that waits for one."""
    return answer(studies.choose_baseline(bench(), path.id, body.model), 202)


@api.post("/studies/<id>/leave-out", responses={202: Study})
def leave_out_step(path: ById, body: StepChoice) -> Response:
    """Go on without a learner or an intervention that has stopped."""
    return answer(studies.leave_out(bench(), path.id, body.step), 202)


@api.get("/studies/<id>/file", responses={200: file_response(_TOML)})
def download_study_file(path: ById) -> Response:
    """The TOML file from which a study can be run again."""
    text = studies.study_file(bench(), path.id).to_toml()
    return download(text.encode(), f"study-{path.id}.toml", _TOML)
