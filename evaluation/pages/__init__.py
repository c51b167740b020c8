"""What all pages share: rendering, downloads, live updates and action forms."""
