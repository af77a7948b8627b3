from contests.models.clarification import Clarification
from contests.models.contest import Contest, ContestProblem, Participant
from contests.models.rejudge import Rejudge
from contests.models.submission import Judging, Submission

__all__ = ["Clarification", "Contest", "ContestProblem", "Judging", "Participant", "Rejudge", "Submission"]
