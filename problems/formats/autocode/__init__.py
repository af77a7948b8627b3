"""The AutoCode layout, which is also our native format."""
