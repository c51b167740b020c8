"""The tables and plots of the dashboard's pages, made from a snapshot."""
