"""The fit of every constant in qrelay/parameters.json."""
