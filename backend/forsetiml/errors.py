"""Errors whose message is written for the user."""


class ForsetiError(Exception):
    """A failure that the user can understand; `field` names the input to show it beside."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field


class InputError(ForsetiError, ValueError):
    """The data or the settings cannot be used as given."""


class NotFoundError(ForsetiError):
    """Nothing is stored under the given id."""


class UnavailableError(ForsetiError):
    """A service or resource that the request needs cannot be reached."""
