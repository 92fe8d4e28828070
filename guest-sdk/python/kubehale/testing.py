"""Runs a rule natively, for pytest.

There is no sandbox here: no fuel, and the manifest's `reads` and `lookups` are not applied.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from . import _host
from ._object import Object
from ._rule import Rule
from ._values import as_time
from ._verdict import Verdict

__all__ = ["judge"]

# One part of a label selector: a negation, a key, and an operator with its values.
_REQUIREMENT = re.compile(r"(!?)\s*([\w./-]+)\s*(?:(in|notin)\s*\(([^)]*)\)|(!=|==?)\s*([\w.-]*))?")


def judge(
    rule: Rule,
    judged: Mapping[str, Any],
    *,
    params: Mapping[str, Any] | None = None,
    now: datetime | str = "2026-01-01T00:00:00Z",
    related: Iterable[Mapping[str, Any]] = (),
    reports_status: bool | None = None,
) -> Verdict:
    """Runs the rule, its checks included, and lets what it raises through.

    `related` is what lookups can find. A kind with no object there cannot be seen.
    """
    time = as_time(str(now))
    if time is None:
        raise ValueError(f"now must be a time with a zone, such as 2026-01-01T00:00:00Z, not {now!r}")
    subject, others = _copy(judged), sorted(map(_copy, related), key=lambda other: other.name)
    _host.current = _Case(json.dumps(params or {}), int(time.timestamp()), reports_status, subject.namespace, others)
    try:
        if rule._check_params:
            rule._check_params(_host.params())
        return rule._evaluate(subject)
    finally:
        _host.current = None


def _copy(value: Mapping[str, Any]) -> Object:
    return Object(json.loads(json.dumps(dict(value))))


@dataclass
class _Case:
    bound: str
    seconds: int
    has_status: bool | None
    namespace: str
    related: list[Object]

    def params(self) -> str:
        return self.bound

    def now(self) -> int:
        return self.seconds

    def reports_status(self) -> bool | None:
        return self.has_status

    def lookup(self, api_version: str, kind: str, by: str, value: str) -> list[str] | None:
        of_kind = [other for other in self.related if (other.api_version, other.kind) == (api_version, kind)]
        near = [other for other in of_kind if other.namespace in ("", self.namespace)]
        return [json.dumps(other) for other in near if _is_selected(other, by, value)] if of_kind else None


def _is_selected(other: Object, by: str, value: str) -> bool:
    if by == "named":
        return other.name == value
    if by == "owned_by":
        return value != "" and any(owner.text("uid") == value for owner in other.objects("metadata.ownerReferences"))
    for negation, key, set_operator, members, operator, single in _REQUIREMENT.findall(value):
        label, allowed = other.labels.get(key), [member.strip() for member in (members + single).split(",")]
        holds = label in allowed if set_operator or operator else label is not None
        if holds == (negation + set_operator + operator in ("!", "!=", "notin")):
            return False
    return True
