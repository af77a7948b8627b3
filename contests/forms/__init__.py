"""The forms of a contest's pages."""
