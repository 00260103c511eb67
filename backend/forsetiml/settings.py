"""Settings, read from environment variables that start with FORSETIML_."""

import os
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="FORSETIML_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("forsetiml"))
    database_url: SecretStr | None = None
    dask_scheduler: str | None = None
    workers: int = Field(default_factory=lambda: min(os.cpu_count() or 1, 8), ge=1)
    token: SecretStr | None = Field(default=None, min_length=16)
    allowed_hosts: str = ""
    """Host names, separated by commas, that the server answers to beside the loopback ones."""
    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str = "neo4j"
