"""Health rules for Kubernetes objects. A rule is one function from an `Object` to a `Verdict`, marked with `rule`."""

from ._condition import Condition
from ._host import log, lookup, now, params, reports_status
from ._object import Object
from ._rule import Rule, rule
from ._verdict import Cause, Status, Verdict, degraded, failed, healthy, progressing, suspended, terminating, unknown

__all__ = [
    "Cause",
    "Condition",
    "Object",
    "Rule",
    "Status",
    "Verdict",
    "degraded",
    "failed",
    "healthy",
    "log",
    "lookup",
    "now",
    "params",
    "progressing",
    "reports_status",
    "rule",
    "suspended",
    "terminating",
    "unknown",
]
