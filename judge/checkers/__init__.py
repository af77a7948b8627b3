"""Deciding whether an output is right: built-in comparators and checker programs."""
