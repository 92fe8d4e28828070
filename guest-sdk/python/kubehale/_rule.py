"""What `@rule` makes of an author's function."""

from collections.abc import Callable, Collection
from math import ceil
from typing import Any, overload

from ._checks import CHECKS, Check
from ._object import Object
from ._verdict import Cause, Status, Verdict

Judge = Callable[[Object], Verdict]
CheckParams = Callable[[dict[str, Any]], object]


class Rule:
    """A rule's function together with its checks. Test it with `kubehale.testing.judge`."""

    def __init__(self, judge: Judge, skip: Collection[Check], check_params: CheckParams | None) -> None:
        if not set(skip) <= CHECKS.keys():
            raise ValueError(f"skip must be a list of any of {list(CHECKS)}, not {skip!r}")
        self._judge = judge
        self._checks = [check for name, check in CHECKS.items() if name not in skip]
        self._check_params = check_params

    def _evaluate(self, judged: Object) -> Verdict:
        for check in self._checks:
            if settled := check(judged):
                return _fitted(settled)
        verdict = self._judge(judged)
        if not isinstance(verdict, Verdict):
            raise TypeError(f"the rule returned {verdict!r}; return a verdict, such as healthy()")
        return _fitted(verdict)


@overload
def rule(judge: Judge, /) -> Rule: ...
@overload
def rule(*, skip: Collection[Check] = (), check_params: CheckParams | None = None) -> Callable[[Judge], Rule]: ...
def rule(
    judge: Judge | None = None, /, *, skip: Collection[Check] = (), check_params: CheckParams | None = None
) -> Rule | Callable[[Judge], Rule]:
    """Marks the one function of `rule.py` that judges an object.

    It is not called for an object that is being deleted, is paused, or has a stale status, unless `skip` names that
    check. `check_params` is given the params once for each binding, and refuses them by raising.
    """
    return Rule(judge, skip, check_params) if judge else lambda judge: Rule(judge, skip, check_params)


def _fitted(verdict: Verdict) -> Verdict:
    """Objects hold text of any length, the host refuses too much, and a value of the wrong type would trap."""
    status, reason, message, serving, tolerable, finished, seconds, causes = verdict
    return Verdict(
        Status(status),
        clipped(reason, 256),
        clipped(message, 4096),
        bool(serving),
        bool(tolerable),
        bool(finished),
        None if seconds is None else ceil(min(max(seconds, 0), 2**32 - 1)),
        tuple(Cause._make(map(clipped, cause, (256, 256, 256, 1024))) for cause in causes[:32]),
    )


def clipped(text: object, limit: int) -> str:
    """Valid UTF-8 of at most so many bytes."""
    if not isinstance(text, str):
        raise TypeError(f"a verdict's text must be a str, not {text!r}")
    if text.isascii() and len(text) <= limit:
        return text
    data = text[: limit + 1].encode(errors="replace")
    return data.decode() if len(data) <= limit else data[: limit - 3].decode(errors="ignore") + "…"
