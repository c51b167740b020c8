class InputError(ValueError):
    """Something a user gave us cannot be used. The message says where, why and what to do."""
