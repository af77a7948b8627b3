from enum import StrEnum


class Verdict(StrEnum):
    AC = "AC"
    PC = "PC"
    WA = "WA"
    PE = "PE"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"
    SKIPPED = "SKIPPED"

    @property
    def earns_points(self) -> bool:
        return self in (Verdict.AC, Verdict.PC)
