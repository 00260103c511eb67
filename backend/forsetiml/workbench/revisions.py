"""Changes that were made on an older version of a spec: they merge, or they are refused."""

from collections.abc import Collection
from typing import Any, TypeVar

from forsetiml.errors import ConflictError
from forsetiml.options import field_of
from forsetiml.schema import Spec

S = TypeVar("S", bound=Spec)


def merged(base: S, mine: S, theirs: S, together: Collection[Collection[str]] = ()) -> S:
    """`theirs` with the changes that lead from `base` to `mine`.

    Lists merge entry by entry. Fields that belong `together` can be changed by one side only.
    """
    fields = type(mine).model_fields
    groups = [*together, *([name] for name in fields if not any(name in g for g in together))]
    changes: dict[str, Any] = {}
    for group in groups:
        was, wanted, now = (
            [getattr(spec, name) for name in group] for spec in (base, mine, theirs)
        )
        if wanted in (was, now):
            continue
        if now == was:
            changes |= zip(group, wanted, strict=True)
        elif len(group) == 1 and (both := _both(*was, *wanted, *now)) is not None:
            changes |= dict.fromkeys(group, both)
        else:
            name = next(n for n, old, new in zip(group, was, now, strict=True) if old != new)
            title = field_of(type(mine), name).title
            raise ConflictError(
                f"The setting “{title}” was changed elsewhere meanwhile, so nothing was "
                "saved. Check your change, and make it again if it should stand."
            )
    return theirs.model_copy(update=changes)


def _both(was: Any, wanted: Any, now: Any) -> Any:
    """None where the two changes cannot both stand."""
    if all(isinstance(each, Spec) for each in (was, wanted, now)):
        return merged(was, wanted, now)
    # The order of a list of lists, such as tiers, is its meaning.
    if not isinstance(now, list) or any(isinstance(each, list) for each in (*wanted, *now)):
        return None
    kept = [each for each in now if each in wanted or each not in was]
    return [*kept, *(each for each in wanted if each not in was and each not in now)]


def require_unchanged(seen: object, stored: object) -> None:
    """Under the write lock, since checking a change takes too long to hold that lock."""
    if seen != stored:
        raise ConflictError("This was changed elsewhere at the same moment. Try again.")
