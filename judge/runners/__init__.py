"""Running one program on one test."""
