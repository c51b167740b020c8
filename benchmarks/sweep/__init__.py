"""Time every page, API call, job, command and library function at two sizes."""
