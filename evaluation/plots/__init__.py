"""Plots are SVG written by templates, so they follow the page's colours and width."""
