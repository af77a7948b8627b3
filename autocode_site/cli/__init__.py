"""The `autocode` command. Django is imported only by the commands that need it."""
