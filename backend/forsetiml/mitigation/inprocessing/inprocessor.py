"""What every in-processing method has in common."""

from forsetiml.errors import InputError
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.method import Method


class InProcessor(Method):
    """Takes over the training itself, so it is the innermost method of a chain."""

    def check_parameters(self) -> None:
        if isinstance(self.estimator, Decider):
            raise InputError(
                f"{self.title} trains the model itself and cannot wrap {self.estimator.title}. "
                "Chain at most one method of each stage, as post(pre(in(learner))).",
                field="mitigation",
            )
        super().check_parameters()
