import grimp
import networkx as nx

from forsetiml.analyses.registry import KINDS


def test_no_module_imports_itself_by_any_path():
    """Imports inside functions and for type checking count, and so do the registry's."""
    found = grimp.build_graph("forsetiml", cache_dir=None)
    imports = nx.DiGraph(
        {name: found.find_modules_directly_imported_by(name) for name in found.modules}
    )
    for kind in KINDS.values():
        imports.add_edge("forsetiml.analyses.registry", kind.workflow.partition(":")[0])
    assert imports.has_edge("forsetiml.cli.session", "forsetiml.workbench.bench")  # a late one
    assert [each for each in nx.strongly_connected_components(imports) if len(each) > 1] == []
