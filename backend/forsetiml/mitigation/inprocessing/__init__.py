"""Methods that change how the model is trained."""

from forsetiml.mitigation.method import Method

METHODS: tuple[type[Method], ...] = ()
