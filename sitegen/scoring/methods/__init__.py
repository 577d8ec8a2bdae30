"""A module per method: its options, its valid verdicts, and how judgments become sums, and sums its measures."""
