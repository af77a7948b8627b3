"""Edits that keep a spec consistent: each takes one and returns the next."""
