"""The Files page, with the history of imports, and the page of a staged import."""
