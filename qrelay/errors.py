"""The exception for errors in a user's input."""


class InputError(ValueError):
    """A user's input is invalid. The message says where, why and what to do."""
