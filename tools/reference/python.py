"""The public names, from the docstrings that `help()` shows."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import forsetiml
from forsetiml.docstrings import type_name
from forsetiml.metrics.flat import Measured
from forsetiml.mitigation.decider import Decider
from forsetiml.present.notebook import ShowsReport
from tools.reference import results
from tools.reference.markdown import (
    codes,
    headed,
    joined,
    link,
    prose,
    sections,
    shared,
    some_of,
    summary,
    table,
)

USAGE = ("", "Pipelines and model selection")
"""The sections of `forsetiml.mitigation` that are about Python, and not about the methods."""

_COMMON_METHODS: list[Callable[..., Any]] = [
    ShowsReport.to_html,
    ShowsReport.to_word,
    ShowsReport.table,
    Measured.flat_metrics,
]
_DECIDING = ("fit", "predict", "predict_score", "score")
_OWN_METHODS = ("again", "keep", "predict", "save")


class Entry(NamedTuple):
    """One parameter or attribute."""

    name: str
    kind: str
    default: str
    text: str


def parts() -> dict[str, str]:
    public = [getattr(forsetiml, name) for name in sorted(dir(forsetiml))]
    calls, classes = ([*filter(it, public)] for it in (inspect.isfunction, inspect.isclass))
    keywords = shared(map(_optional, calls))
    usage, method = sections(forsetiml.mitigation), forsetiml.mitigation.Reweighing
    return {
        "head": headed(sections(forsetiml), 2),
        "index": table(
            ["Call", "What it does"],
            [[link(f"`forsetiml.{c.__name__}`", c.__name__), summary(c)] for c in calls],
        ),
        "calls": joined(*(_call(call, keywords) for call in calls)),
        "keywords": _table("Keyword", keywords),
        "common_methods": joined(*map(_method, _COMMON_METHODS)),
        "classes": joined(*map(_class, classes)),
        "usage": headed({title: usage[title] for title in USAGE}, 3),
        "settings": _table("Parameter", _entries(method, "Parameters")),
        "fitted": _table("Attribute", _entries(method, "Attributes")),
        "deciding": joined(*(_method(getattr(Decider, name)) for name in _DECIDING)),
        "learners": prose(sections(forsetiml.models)[""]),
        "learner_example": prose(sections(forsetiml.models.XGBoost)["Examples"]),
    }


def _entries(documented: object, section: str) -> list[Entry]:
    def read(text: str, within: str) -> Iterator[Entry]:
        for item in filter(None, re.split(r"\n(?=\S)", text)):
            head, _, body = item.partition("\n")
            name, _, typed = head.partition(" : ")
            kind, _, default = typed.partition(", default ")
            kind = kind.removesuffix(" | None") if section == "Parameters" else kind
            about, *keys = re.split(r"\n(?=\w+ : )", textwrap.dedent(body), maxsplit=1)
            yield Entry(f'{within}["{name}"]' if within else name, kind, default, about)
            yield from read("".join(keys), name)

    return list(read(sections(documented).get(section, ""), ""))


def _optional(call: Callable[..., Any]) -> list[Entry]:
    parameters = inspect.signature(call).parameters.values()
    required = {each.name for each in parameters if each.default is each.empty}
    return [each for each in _entries(call, "Parameters") if each.name not in required]


def _table(title: str, entries: list[Entry]) -> str:
    rows = (
        [f"`{name}`", f"`{_brief(kind)}`", default and f"`{default}`", text]
        for name, kind, default, text in entries
    )
    return table([title, "Type", "Default", "Meaning"], rows)


def _brief(kind: str) -> str:
    """The page's head says once that one value stands for a list, and a number for a text."""
    kind = re.sub(r"([\w |]+?) \| Sequence\[\1\]", r"list[\1]", kind.replace("str | float", "str"))
    return re.sub(r"Literal\[(.*?)\]", lambda found: found[1].replace("', ", "' | "), kind)


def _signature(call: Callable[..., Any], prefix: str, folded: set[str]) -> str:
    """Without types, which the table has, and with the folded keywords as one."""
    signature = inspect.signature(call)
    kept = [
        inspect.Parameter(each.name, each.kind, default=each.default)
        for each in signature.parameters.values()
        if each.name not in {"self", *folded}
    ]
    if folded:
        kept.append(inspect.Parameter("shared", inspect.Parameter.VAR_KEYWORD))
    line = f"{prefix}{call.__name__}{inspect.Signature(kept)}"
    lines = textwrap.wrap(line, 100, subsequent_indent="    ")
    return "\n".join(lines) + f" -> {type_name(signature.return_annotation)}"


def _call(call: Callable[..., Any], keywords: list[Entry]) -> str:
    doc, entries = sections(call), _entries(call, "Parameters")
    folded = {each.name for each in entries if each in keywords}
    own = [each for each in entries if each.name not in folded]
    names = [each.name for each in keywords if each.name.isidentifier()]
    taken = folded | {each.name for each in own}
    kind, _, returned = doc["Returns"].partition("\n")
    returns = link(f"`{kind}`", f"class {kind}") if hasattr(forsetiml, kind) else f"`{kind}`"
    return joined(
        f"### {call.__name__}",
        f"```text\n{_signature(call, 'forsetiml.', folded)}\n```",
        prose(doc[""]),
        _table("Parameter", own),
        f"It takes {some_of('the [shared keywords](#shared-keywords)', names, taken)}."
        * bool(folded),
        f"**Returns** {returns}. {' '.join(returned.split())}",
        prose(doc["Examples"]),
    )


def _method(method: Callable[..., Any]) -> str:
    signature = " ".join(_signature(method, "", set()).split(" -> ")[0].split())
    return f"**`{signature}`**: {prose(sections(method)[''])}"


def _class(cls: type) -> str:
    doc = sections(cls)
    shape = results.shape_of(cls)
    elsewhere = [*shape.model_fields, *dir(shape)] if shape else []
    # What has no docstring serves the package itself.
    own = [e for e in _entries(cls, "Attributes") if e.text and e.name not in elsewhere]
    common = [each.__name__ for each in _COMMON_METHODS if hasattr(cls, each.__name__)]
    return joined(
        f"### class {cls.__name__}",
        f"`forsetiml.{cls.__name__}`: {prose(doc[''])}",
        f"Its attributes are the keys of {results.named(shape, 'results.md')}." if shape else "",
        _table("Attribute", own),
        *(_method(getattr(cls, name)) for name in _OWN_METHODS if hasattr(cls, name)),
        f"Of the [common methods](#results-and-errors) it has {codes(common)}." * bool(common),
        prose(doc["Examples"]),
    )
