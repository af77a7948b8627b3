"""Running a contest: participants, submissions, standings and the pages that contestants see."""
