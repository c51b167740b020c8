"""Whether the grades can be trusted, and what an organiser can do where they cannot."""
