"""A home folder with thousands of runs, copied from one real experiment."""

from datetime import timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import insert

from forsetiml.provenance import new_id
from forsetiml.settings import Settings
from forsetiml.storage.records import AnalysisRecord, Record
from forsetiml.storage.store import Store, Transaction, find


def copy_experiment(home: Path, experiment_id: str, numbers: range) -> None:
    """Each copy has its own runs, job and tasks, and is older than the one before."""
    store = Store(Settings(home=home, database_url=None))
    with store.writing() as session:
        original = find(session, AnalysisRecord, experiment_id)
        for number in numbers:
            started = original.created_at - timedelta(hours=number)
            copy = _copy(session, original, name=f"Review {number}", created_at=started)
            for run in original.runs:
                run_id = new_id()
                summary = run.summary | {"id": run_id}
                _copy(session, run, id=run_id, analysis_id=copy, summary=summary)
            for job in original.jobs:
                job_id = _copy(session, job, analysis_id=copy)
                for task in job.tasks:
                    _copy(session, task, job_id=job_id)
    store.close()


def _copy(session: Transaction, record: Record, **changes: Any) -> str:
    values = {column.name: getattr(record, column.name) for column in record.__table__.columns}
    values |= {"id": new_id(), **changes}
    session.execute(insert(type(record)), [values])
    return str(values["id"])
