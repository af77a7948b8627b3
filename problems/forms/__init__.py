"""The forms of the setter's pages."""
