"""One row of a run's table: finding, inspecting, editing and helping it. All answer at once."""

from forsetiml.analyses.experiment.restoring import Refit
from forsetiml.individual import filtering, inspection
from forsetiml.individual.cohort import Cohort
from forsetiml.individual.columns import ColumnChoice, column_choices
from forsetiml.individual.counterfactuals import (
    CausalKnowledge,
    Counterfactual,
    Counterfactuals,
    named_groups,
)
from forsetiml.individual.filtering import FoundPeople, PeopleQuery
from forsetiml.individual.inspection import EditedRow, Inspection, RowEdit
from forsetiml.individual.recourse.planner import Planner
from forsetiml.individual.recourse.spec import Recourse, RecourseSpec
from forsetiml.schema import Result
from forsetiml.workbench.bench import Workbench, kept_in_memory
from forsetiml.workbench.causal import causal_view
from forsetiml.workbench.datasets import get_dataset
from forsetiml.workbench.individuals_tasks import cohort_of
from forsetiml.workbench.runs import get_run, restored_run


class IndividualsSetup(Result):
    rows: int
    """How many rows the file has."""
    columns: list[ColumnChoice]
    groups: list[str]
    sees_group: bool
    """False where changing the sensitive columns alone cannot change any result."""
    batch_note: str | None
    """Why a single row has no decision, where it has none."""
    graph_note: str
    """Which causal assumptions the counterfactuals follow."""
    refit: Refit | None


def run_cohort(bench: Workbench, run_id: str) -> Cohort:
    restored_run(bench, run_id)  # refuses a deleted run
    return _run_cohort(bench, run_id)


@kept_in_memory
def _run_cohort(bench: Workbench, run_id: str) -> Cohort:
    stored = get_run(bench, run_id)
    table = bench.table(stored.experiment.dataset_id)
    return cohort_of(table, restored_run(bench, run_id), stored.spec.experiment.seed)


def causal_knowledge(bench: Workbench, run_id: str) -> tuple[CausalKnowledge, str]:
    """What the data set's causal graph says, if it is about this run's roles, and a note."""
    stored = get_run(bench, run_id)
    dataset_id, static = stored.experiment.dataset_id, stored.spec.experiment.roles.static
    default = "They assume that the group can affect every column that is not static."
    if (roles := get_dataset(bench, dataset_id).roles) is None:
        return CausalKnowledge(static=static), default
    view = causal_view(bench, dataset_id)
    matches = any(run.id == run_id for run in view.runs)
    if view.spec and matches and not view.conflict:
        note = "They follow the data set's causal graph, with its tiers and edits."
        return CausalKnowledge(
            spec=view.spec, static=roles.static, changeable=roles.changeable
        ), note
    if view.spec:
        default += " The data set's causal graph does not fit this run's roles, so it is not used."
    return CausalKnowledge(static=sorted({*static, *(roles.static if matches else ())})), default


def individuals_setup(bench: Workbench, run_id: str) -> IndividualsSetup:
    cohort = run_cohort(bench, run_id)
    knowledge, note = causal_knowledge(bench, run_id)
    return IndividualsSetup(
        rows=cohort.problem.account.read,
        columns=column_choices(cohort, knowledge.static),
        groups=named_groups(cohort),
        sees_group=cohort.sees_group,
        batch_note=cohort.batch_note,
        graph_note=note,
        refit=restored_run(bench, run_id).refit,
    )


def find_people(bench: Workbench, run_id: str, query: PeopleQuery) -> FoundPeople:
    return filtering.find_people(run_cohort(bench, run_id), query)


def inspect_row(bench: Workbench, run_id: str, row: int) -> Inspection:
    return inspection.inspect_row(run_cohort(bench, run_id), row)


def edit_row(bench: Workbench, run_id: str, row: int, edit: RowEdit) -> EditedRow:
    return inspection.edit_row(run_cohort(bench, run_id), row, edit)


def row_counterfactual(bench: Workbench, run_id: str, row: int, to: str | None) -> Counterfactual:
    knowledge, _ = causal_knowledge(bench, run_id)
    return _counterfactuals(bench, run_id, knowledge.model_dump_json()).of_row(row, to)


@kept_in_memory
def _counterfactuals(bench: Workbench, run_id: str, knowledge: str) -> Counterfactuals:
    cohort = run_cohort(bench, run_id)
    return Counterfactuals(cohort, CausalKnowledge.model_validate_json(knowledge))


def row_recourse(bench: Workbench, run_id: str, row: int, spec: RecourseSpec) -> Recourse:
    cohort, (knowledge, _) = run_cohort(bench, run_id), causal_knowledge(bench, run_id)
    return Planner(cohort, spec, knowledge.static).for_places(cohort.locate(row))
