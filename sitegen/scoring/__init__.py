"""Turns tallies into the tables that a site prints: estimates, comparisons, ranks and the checks on them."""
