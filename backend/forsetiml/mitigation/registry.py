"""The mitigation methods by id."""

from forsetiml.errors import InputError
from forsetiml.mitigation import inprocessing, postprocessing, preprocessing
from forsetiml.mitigation.method import Method

METHODS: dict[str, type[Method]] = {
    method.id: method
    for method in (*preprocessing.METHODS, *inprocessing.METHODS, *postprocessing.METHODS)
}


def find_method(method_id: str) -> type[Method]:
    if method_id not in METHODS:
        raise InputError(
            f"There is no mitigation method {method_id!r}. Choose from: {', '.join(METHODS)}.",
            field="mitigation",
        )
    return METHODS[method_id]
