"""Turns tables into pages, as plain values. Nothing here knows mkdocs, and no template does arithmetic."""
