"""Runs untrusted programs under limits. docs/sandbox.md says what that does and does not promise."""
