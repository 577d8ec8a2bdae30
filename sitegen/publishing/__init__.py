"""What a publisher does around a build: release, correct, compare and withdraw."""
