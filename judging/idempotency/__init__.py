"""Every form is safe to submit twice: a repeat gets the response of the first submission."""
