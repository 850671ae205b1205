"""Say why nothing fits a board, and why its answer is the answer."""

from keypeg.analysis.diagnosis import Diagnosis, check
from keypeg.analysis.explanation import Explanation, Fact, Step, explain
from keypeg.analysis.other_rules import RuleChange
from keypeg.analysis.repairs import Fix, Repair

__all__ = ["Diagnosis", "Explanation", "Fact", "Fix", "Repair", "RuleChange", "Step", "check", "explain"]
