"""A module for each kind of page, with the typed context of its template. making.py lists them."""
