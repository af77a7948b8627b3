"""The pages of a contest."""
