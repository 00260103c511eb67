"""What `help()` shows: short signatures, and lists of parameters made from the fields.

Docstrings have NumPy's sections, which editors and scikit-learn's diagrams read.
"""

import ast
import functools
import inspect
import itertools
import textwrap
from collections.abc import Callable, Iterable
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel

Documented = TypeVar("Documented", bound=Callable[..., Any])

_WIDTH = 88
_ORDER = ("Parameters", "Attributes", "Returns", "Raises", "Notes", "Examples")


def type_name(kind: Any) -> str:
    """A type as a person would write it: without modules, and without `Annotated`'s extras."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return type_name(arguments[0])
    if origin in (Union, UnionType):
        return " | ".join(map(type_name, arguments))
    if origin is not None:
        inner = map(repr if origin is Literal else type_name, arguments)
        return f"{type_name(origin)}[{', '.join(inner)}]"
    return "None" if kind is NoneType else str(getattr(kind, "__name__", kind))


class _Parameter(inspect.Parameter):
    def __str__(self) -> str:
        typed = "" if self.annotation is self.empty else f": {type_name(self.annotation)}"
        default = "" if self.default is self.empty else f" = {self.default!r}"
        return f"{'*' * (self.kind is self.VAR_POSITIONAL)}{self.name}{typed}{default}"


class _Signature(inspect.Signature):
    def format(self, **_: Any) -> str:
        """One parameter a line, unless all fit on one."""
        parts = list(map(str, self.parameters.values()))
        kinds = [each.kind for each in self.parameters.values()]
        if _Parameter.KEYWORD_ONLY in kinds and _Parameter.VAR_POSITIONAL not in kinds:
            parts.insert(kinds.index(_Parameter.KEYWORD_ONLY), "*")
        returned = self.return_annotation
        end = "" if returned in (None, self.empty) else f" -> {type_name(returned)}"
        line = f"({', '.join(parts)}){end}"
        listed = "".join(f"    {part},\n" for part in parts)
        return line if len(line) <= _WIDTH else f"(\n{listed}){end}"

    __str__ = format


def readable(parameters: Iterable[inspect.Parameter], returned: Any) -> inspect.Signature:
    """A signature with the same types, which prints them by their short names."""
    shown = [
        _Parameter(each.name, each.kind, default=each.default, annotation=each.annotation)
        for each in parameters
    ]
    return _Signature(shown, return_annotation=returned)


def entry(name: str, kind: Any, text: str, default: Any = None, indent: str = "") -> str:
    """One parameter or attribute."""
    usual = "" if default is None else f", default {default!r}"
    deeper = indent + "    "
    lines = textwrap.wrap(text, _WIDTH, initial_indent=deeper, subsequent_indent=deeper)
    return "\n".join([f"{indent}{name} : {type_name(kind)}{usual}", *lines])


def with_sections(doc: str, **sections: str) -> str:
    """A docstring with more sections, each in its usual place."""
    for title in filter(sections.get, _ORDER):
        later = (doc.find(f"\n\n{each}\n---") for each in _ORDER[_ORDER.index(title) + 1 :])
        at = min((place for place in later if place >= 0), default=len(doc))
        doc = f"{doc[:at]}\n\n{title}\n{'-' * len(title)}\n{sections[title]}{doc[at:]}"
    return doc


def attribute_docs(cls: type) -> dict[str, str]:
    """The docstring under each field of a class and of its bases."""
    return {name: doc for base in cls.__mro__[::-1] for name, doc in _own_docs(base).items()}


@functools.cache
def _own_docs(cls: type) -> dict[str, str]:
    if not cls.__module__.startswith("forsetiml."):
        return {}
    [definition] = ast.parse(textwrap.dedent(inspect.getsource(cls))).body
    docs = {}
    for statement in itertools.pairwise(getattr(definition, "body", [])):
        match statement:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(doc))):
                docs[name] = " ".join(doc.split())
    return docs


class _LazyDoc:
    """Reading the source takes longer than an import should, so it waits for `help()`."""

    def __init__(self, write: Callable[[], str]) -> None:
        self._write = functools.cache(write)

    def __get__(self, instance: object, owner: type | None = None) -> str:
        return self._write()


def document(cls: type, sections: Callable[[], dict[str, str]]) -> None:
    """Give a class a readable signature, and these sections in its docstring."""
    doc = inspect.cleandoc(cls.__doc__ or "")
    cls.__doc__ = _LazyDoc(lambda: with_sections(doc, **sections()))  # type: ignore[assignment]
    if issubclass(cls, BaseModel):
        cls.model_rebuild()  # at its first use, that would replace the signature
    _shorten(cls if issubclass(cls, BaseModel) else cls.__init__)


def documented(public: Documented) -> Documented:
    """For a public call, a readable signature; for a result's class also its attributes."""
    if isinstance(public, type):
        document(public, lambda: {"Attributes": "\n".join(_attributes(public))})
    else:
        _shorten(public)
    return public


def _shorten(call: Any) -> None:
    signature = inspect.signature(call)
    call.__signature__ = readable(signature.parameters.values(), signature.return_annotation)


def _attributes(cls: type) -> Iterable[str]:
    docs = attribute_docs(cls)
    found: dict[str, Any] = {}
    for base in (each for each in cls.__mro__[::-1] if each.__module__.startswith("forsetiml.")):
        found |= inspect.get_annotations(base)
        for name, member in vars(base).items():
            if isinstance(member, property) and member.fget:
                found[name] = inspect.signature(member.fget).return_annotation
                docs[name] = " ".join((member.__doc__ or "").split())
    return (entry(name, kind, docs.get(name, "")) for name, kind in found.items() if name[0] != "_")
