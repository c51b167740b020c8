"""A document's fields, images and PDFs, and the organiser's choice of what is shown."""
