"""Running programs. Knows nothing of statements, gates or contests."""
