"""Checks of a problem. Each measures; none trusts a label."""
