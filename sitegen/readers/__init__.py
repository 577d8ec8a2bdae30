"""Turns result files into one long table of judgments."""
