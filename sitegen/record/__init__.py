"""What stands beside the scores: conflicts of interest, releases, and what changed between them."""
