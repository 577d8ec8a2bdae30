"""Auditable leaderboards for AI mental-health safety benchmarks."""
