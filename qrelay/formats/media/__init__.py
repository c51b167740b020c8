"""Images and PDFs: finding those that records name, and converting them for a browser."""
