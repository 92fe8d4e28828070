"""Kubernetes conditions, with the generation that each was written for."""

import json
from datetime import datetime
from math import inf
from typing import Any

from ._values import as_integer, as_text, as_time


class Condition:
    """One entry of a list of conditions.

    One whose `observedGeneration` is below the object's generation is *stale*: it is neither true nor false, and a
    verdict given `because` of it is `progressing`.
    """

    __slots__ = ("_generation", "message", "observed_generation", "raw", "reason", "status", "type")

    def __init__(self, raw: dict[str, Any], generation: int | None = None) -> None:
        self.raw = raw
        """The whole entry, for other fields such as `severity`."""
        self.type = as_text(raw.get("type"))
        self.status = _truth(raw.get("status"))
        """`True` or `False`, however the object spells it; any other word as it stands."""
        self.reason = as_text(raw.get("reason"))
        self.message = as_text(raw.get("message"))
        self.observed_generation = as_integer(raw.get("observedGeneration"))
        self._generation = generation

    @property
    def is_true(self) -> bool:
        """Whether the status is `True`, and the condition is not stale."""
        return self.status == "True" and not self.is_stale

    @property
    def is_false(self) -> bool:
        """Whether the status is `False`, and the condition is not stale."""
        return self.status == "False" and not self.is_stale

    @property
    def is_stale(self) -> bool:
        """Whether the condition was written for an older generation of the object."""
        return is_behind(self.observed_generation, self._generation)

    @property
    def since(self) -> datetime | None:
        """`lastTransitionTime`, in whole seconds."""
        return as_time(self.raw.get("lastTransitionTime"))

    def of_any_generation(self) -> "Condition":
        """The same condition, never stale: for a controller that does not rewrite it with each generation."""
        return Condition(self.raw)

    def __repr__(self) -> str:
        return f"Condition({self.raw!r})"


def is_behind(observed: int | None, generation: int | None) -> bool:
    return observed is not None and generation is not None and observed < generation


def recency(condition: Condition) -> tuple[float, float, bool, str]:
    """Greater for the later of two entries. Ties are settled by content, so that their order plays no part."""
    observed, since = condition.observed_generation, condition.since
    content = json.dumps(condition.raw, ensure_ascii=False, separators=(",", ":"))
    return (
        -inf if observed is None else observed,
        since.timestamp() if since else -inf,
        condition.status != "True",
        content,
    )


def _truth(status: object) -> str:
    word = str(status) if isinstance(status, bool) else as_text(status)
    return word.capitalize() if word.lower() in ("true", "false") else word
