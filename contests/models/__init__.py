from contests.models.contest import Contest, ContestProblem, Participant
from contests.models.submission import Judging, Submission

__all__ = ["Contest", "ContestProblem", "Judging", "Participant", "Submission"]
