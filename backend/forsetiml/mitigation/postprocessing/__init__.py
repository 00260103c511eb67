"""Methods that change a trained model's scores or decisions."""

from forsetiml.mitigation.method import Method

METHODS: tuple[type[Method], ...] = ()
