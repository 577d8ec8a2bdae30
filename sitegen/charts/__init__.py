"""Figures that name their table row, and the exhibits that are drawn from them."""
