"""The legacy ICPC (Kattis) package format."""
