"""Statements: Markdown with maths and samples. Import each module by name, as their libraries load slowly."""
