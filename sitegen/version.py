"""The tool's version, and the version of the scoring rules that a site names in its manifest."""

VERSION = "3.0.0"

# The default. Whenever the same judgments would give another table, add a version in scoring/rules.py.
RULES = 3
