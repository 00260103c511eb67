"""Fetching a data set by name, as a frame or into the home folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import Field

from forsetiml.docstrings import documented
from forsetiml.options import as_list
from forsetiml.progress import listening
from forsetiml.schema import Result, Spec
from forsetiml.settings import Settings
from forsetiml.tables.samples.public import SOURCES, load_source
from forsetiml.tables.table import ReadOptions
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.datasets import Dataset, add_dataset


class PublicSource(Result):
    name: str
    title: str
    description: str
    credit: str


class Download(Result):
    share: float
    """0 where the size is not known."""
    step: str


class PublicSources(Result):
    sources: list[PublicSource]
    downloads: dict[str, Download]
    """By name, those that are under way."""


class PublicDataRequest(Spec):
    name: str
    """One of the listed names; never an address or a path."""
    states: list[str] = Field(default_factory=list, max_length=60)
    """For ACS Income, two-letter codes; all by default."""


@documented
@dataclass(frozen=True)
class FetchedData:
    """What `fetch` gives.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> loans.roles["sensitive"]
    ['gender']
    """

    frame: pd.DataFrame
    """The rows."""
    roles: dict[str, Any]
    """Keywords for `audit`, `experiment` and the other calls."""
    credit: str
    """Whose data it is."""


@documented
def fetch(name: str, *, states: str | Sequence[str] = ()) -> FetchedData:
    """The data set `lending`, `payroll`, `adult` or `acs_income`, with roles that suit it.

    Parameters
    ----------
    name : str
        The last two are downloaded from openml.org once. Without a connection that raises
        `forsetiml.UnavailableError`.
    states : str | Sequence[str]
        Narrows ACS Income, as in `"CA"`.

    Returns
    -------
    FetchedData
        The `frame`, and `roles` to pass as keywords.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> loans.frame.shape
    (4000, 14)
    """
    source, frame = load_source(name, as_list(states), _downloads(Settings()))
    return FetchedData(frame, source.roles.model_dump(exclude_defaults=True), source.credit)


def public_sources(bench: Workbench) -> PublicSources:
    """The public data sets that can be downloaded, and how far any download is."""
    return PublicSources(
        sources=[
            PublicSource(name=name, title=one.title, description=one.description, credit=one.credit)
            for name, one in SOURCES.items()
            if one.openml_id
        ],
        downloads={
            name: Download(share=share, step=step)
            for name, (share, step) in bench.downloads.copy().items()
        },
    )


def add_public_dataset(bench: Workbench, request: PublicDataRequest) -> Dataset:
    """Download a public data set from openml.org, once, and store it with its roles."""

    def tell(share: float, step: str) -> None:
        bench.downloads[request.name] = share, step

    try:
        with listening(tell):
            source, frame = load_source(request.name, request.states, _downloads(bench.settings))
    finally:
        bench.downloads.pop(request.name, None)
    states = f" ({', '.join(request.states).upper()})" if request.states else ""
    return add_dataset(
        bench, source.title + states, frame.to_parquet(index=False), ReadOptions(), source.roles
    )


def _downloads(settings: Settings) -> Path:
    home = settings.home.expanduser()
    # Created here, since scikit-learn would leave a new home folder open to other users.
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home / "downloads"
