"""One module for each subcommand of `qrelay`."""
