from contests.models.clarification import Clarification
from contests.models.contest import Contest, ContestProblem, Participant
from contests.models.grading import Grading
from contests.models.rejudge import Rejudge
from contests.models.submission import Judging, Submission
from contests.models.trial import Trial

__all__ = [
    "Clarification",
    "Contest",
    "ContestProblem",
    "Grading",
    "Judging",
    "Participant",
    "Rejudge",
    "Submission",
    "Trial",
]
