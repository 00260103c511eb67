"""What `forsetiml audit` reads: a file, or a folder of parts."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.cli.options import TableFile
from forsetiml.cli.output import progress_bar, warn
from forsetiml.cli.session import store_data
from forsetiml.progress import listening

if TYPE_CHECKING:
    from forsetiml.analyses.audit.folder.counted import Counted
    from forsetiml.jobs.status import Job
    from forsetiml.workbench.bench import Workbench

_HELP = "A table, such as CSV, xlsx or Parquet; or a folder of Parquet or CSV parts of any size."


@dataclass(frozen=True)
class AuditedRows(TableFile):
    file: Annotated[Path, Argument(exists=True, help=_HELP)]

    def start_audit(self, bench: "Workbench", spec: AuditSpec, name: str | None) -> "Job":
        from forsetiml.workbench import audits

        # Probabilities form no groups for the data set's other analyses.
        forms_groups, counted = not spec.group_probability, None
        if self.file.is_dir():
            dataset_id, counted = self._store_folder(bench, spec, forms_groups)
        else:
            dataset_id = self.store(bench, spec.roles, spec.needed_columns(), forms_groups)
        request = audits.AuditRequest(dataset_id=dataset_id, name=name, spec=spec)
        if counted:
            return audits.start_counted_audit(bench, request, counted)
        return audits.start_audit(bench, request)

    def _store_folder(
        self, bench: "Workbench", spec: AuditSpec, keep_roles: bool
    ) -> tuple[str, "Counted | None"]:
        from forsetiml.jobs.folders import gather_folder

        with progress_bar() as draw, listening(draw):
            found = gather_folder(self.file, spec, self.reading, bench.settings)
        for note in found.folder.notes:
            warn(note)
        roles = found.roles(spec) if keep_roles else None
        return store_data(bench, found.name, found.parquet, found.reading, roles).id, found.counted
