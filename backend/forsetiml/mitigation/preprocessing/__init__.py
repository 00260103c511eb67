"""Methods that change the training rows."""

from forsetiml.mitigation.method import Method

METHODS: tuple[type[Method], ...] = ()
