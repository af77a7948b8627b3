"""One small file for each language, and the cache of what they build."""
