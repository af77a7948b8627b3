"""Finding contestants and their sources in folders, zips and Verdict workspaces. See docs/grading.md."""
