"""Input shared by all readers: files and archives, text, CSV and JSON."""
