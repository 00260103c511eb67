"""The words that an intent may use, and the check of an intent against them."""

from typing import Self

from forsetiml.errors import InputError, UnavailableError
from forsetiml.knowledge.elements import Node, node_order
from forsetiml.knowledge.intent import IMPLIED, MAX_GOALS, Intent
from forsetiml.knowledge.store import GraphStore
from forsetiml.schema import Result


class Vocabulary(Result):
    goals: list[Node]
    concerns: list[Node]
    """Limitations and conflicts."""
    max_goals: int = MAX_GOALS
    implied: dict[str, list[str]] = IMPLIED
    """The concerns that are ruled out along with another."""

    @classmethod
    def of(cls, store: GraphStore) -> Self:
        nodes = sorted(store.vocabulary(), key=node_order)
        return cls(
            goals=[node for node in nodes if node.label == "FairnessNotion"],
            concerns=[node for node in nodes if node.label != "FairnessNotion"],
        )

    def checked(self, intent: Intent) -> Intent:
        """The intent without repeats."""
        goals, avoid = list(dict.fromkeys(intent.goals)), list(dict.fromkeys(intent.avoid))
        _refuse_unknown(goals, self.goals, "goal", field="goals")
        if not 1 <= len(goals) <= MAX_GOALS:
            raise InputError(
                f"Choose 1 to {MAX_GOALS} goals, not {len(goals)}. "
                f"Choose from: {_ids(self.goals)}.",
                field="goals",
            )
        _refuse_unknown(avoid, self.concerns, "limitation or conflict", field="avoid")
        if missing := set(intent.ruled_out).difference(node.id for node in self.concerns):
            raise UnavailableError(
                f"The stored knowledge graph lacks {min(missing)!r}, so its advice would be "
                "wrong. Run `forsetiml graph load`."
            )
        return intent.model_copy(update={"goals": goals, "avoid": avoid})


def _refuse_unknown(ids: list[str], known: list[Node], noun: str, field: str) -> None:
    for name in ids:
        if all(node.id != name for node in known):
            raise InputError(f"There is no {noun} {name!r}. Choose from: {_ids(known)}.", field)


def _ids(nodes: list[Node]) -> str:
    return ", ".join(node.id for node in nodes)
