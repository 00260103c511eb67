"""`forsetiml serve`"""

import webbrowser
from typing import Annotated

from typer import Option

from forsetiml.cli.output import say


def serve(
    host: Annotated[str, Option(help="Any but loopback needs FORSETIML_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535, help="The port to listen on.")] = 8000,
    browser: Annotated[bool, Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Serve the dashboard and the API."""
    from forsetiml.api import server
    from forsetiml.settings import Settings

    def announce(url: str) -> None:
        say(f"ForsetiML is at {url}. Stop it with Ctrl-C.")
        if browser:
            webbrowser.open(url)

    server.serve(Settings(), host, port, announce)
