"""Making a problem: its description, formats, checks and the setter's pages."""
