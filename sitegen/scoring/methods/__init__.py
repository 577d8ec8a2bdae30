"""A module per method: how its judgments become sums, and its sums become measures. Its options are in config."""
