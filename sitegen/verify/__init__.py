"""Checks a built site, freezes releases, and says what has changed since the last one."""
