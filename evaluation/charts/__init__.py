"""Tables and plots. Plots are SVG templates, so they follow the page's colours and width."""
