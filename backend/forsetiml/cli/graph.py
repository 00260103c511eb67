"""`forsetiml graph`"""

from contextlib import closing

import typer

from forsetiml.cli.options import AsJson
from forsetiml.cli.output import print_json, say

app = typer.Typer(help="Keep the knowledge graph in Neo4j.", no_args_is_help=True)


@app.command()
def load(as_json: AsJson = False) -> None:
    """Fill or update the Neo4j at FORSETIML_NEO4J_URI. What your team added stays."""
    from forsetiml.knowledge.opening import open_neo4j
    from forsetiml.knowledge.shipped import shipped_graph
    from forsetiml.settings import Settings

    with closing(open_neo4j(Settings())) as store:
        report = store.load(shipped_graph())
    if as_json:
        print_json(report)
        return
    say(
        f"Neo4j holds ForsetiML's {report.nodes} nodes and {report.edges} edges "
        f"({report.created} new, {report.removed} retired)."
    )
    say(f"Left alone: {report.team_nodes} of your own nodes and {report.team_edges} of your edges.")
