from problems.models.parts import JuryProgram, Part, PlannedCase, Statement, Subtask, Test
from problems.models.problem import CoSetter, Problem, Revision

__all__ = [
    "CoSetter",
    "JuryProgram",
    "Part",
    "PlannedCase",
    "Problem",
    "Revision",
    "Statement",
    "Subtask",
    "Test",
]
