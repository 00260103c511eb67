"""The glossary."""

from forsetiml.metrics.glossary import GLOSSARY, NOTATION, Term, TermKind
from tools.reference.markdown import joined, labelled, link

_HEADINGS: dict[TermKind, str] = {
    "goal": "Goals",
    "notion": "Notions",
    "metric": "Metrics",
    "rate": "Rates of a group",
    "utility": "Utility",
}


def parts() -> dict[str, str]:
    index, entries = [], []
    for kind, heading in _HEADINGS.items():
        terms = [term for term in GLOSSARY.values() if term.kind == kind]
        links = (link(f"`{term.id}`", _heading(term)) for term in terms)
        index.append(f"- **{heading}:** {', '.join(links)}")
        entries += [f"## {heading}", *map(_entry, terms)]
    return {"notation": NOTATION, "index": "\n".join(index), "entries": joined(*entries)}


def _heading(term: Term) -> str:
    """A title that comes again gets its kind, so that each entry has an anchor of its own."""
    first = next(each for each in GLOSSARY.values() if each.title == term.title)
    return term.title if term is first else f"{term.title} ({term.kind})"


def _entry(term: Term) -> str:
    ideal = f"{term.ideal:g}" if isinstance(term.ideal, float) else term.ideal
    facts = {
        "Id": f"`{term.id}`, for {' and '.join(term.problems)}",
        "Goal": term.goal and GLOSSARY[term.goal].title,
        "Formula": term.formula,
        "Range": term.range,
        "Best score" if term.kind == "notion" else "Best": ideal,
        "When it misleads": term.misleads,
        "Related words": term.related,
        "In other tools": term.peers,
    }
    return joined(f"### {_heading(term)}", term.meaning, labelled(facts))
