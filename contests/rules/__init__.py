"""Submissions in, standings out. One file for each set of rules."""
