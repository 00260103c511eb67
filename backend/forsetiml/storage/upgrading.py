"""Bringing a database to this version's format."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Engine

from forsetiml.errors import UnavailableError


def upgrade(engine: Engine) -> None:
    config = Config()
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    with engine.execution_options(writes=True).begin() as connection:
        current = MigrationContext.configure(connection).get_current_revision()
        if current is not None and current not in known:
            raise UnavailableError(
                "A newer ForsetiML wrote this home folder. Upgrade ForsetiML to open it."
            )
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
