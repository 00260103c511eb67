"""The glossary as a page of the manual."""

from forsetiml.metrics.glossary import GLOSSARY, NOTATION, Term, TermKind

_HEADINGS: dict[TermKind, str] = {
    "goal": "Goals",
    "notion": "Notions",
    "metric": "Metrics",
    "rate": "Rates of a group",
    "utility": "Utility",
}

_INTRODUCTION = f"""# Goals, notions and metrics

{NOTATION}

[Intervals and verdicts](uncertainty.md) explains how far each number can be trusted. The
dashboard's Glossary shows these same entries. Both come from the YAML files in
`backend/forsetiml/metrics/glossary`, and this page is written by
`python -m forsetiml.metrics.glossary.manual > docs/metrics.md`."""


def page() -> str:
    blocks = [_INTRODUCTION]
    for kind, heading in _HEADINGS.items():
        blocks.append(f"## {heading}")
        blocks.extend(_entry(term) for term in GLOSSARY.values() if term.kind == kind)
    return "\n\n".join(blocks)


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
    lines = [f"- **{label}:** {fact}" for label, fact in facts.items() if fact]
    return "\n".join([f"### {term.title}", "", term.meaning, "", *lines])


if __name__ == "__main__":
    print(page())
