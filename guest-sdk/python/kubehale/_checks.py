"""The three checks that come before a rule's own function."""

from collections.abc import Callable
from typing import Literal

from ._condition import is_behind
from ._object import Object
from ._values import as_list, as_text
from ._verdict import Verdict, stale, suspended, terminating

Check = Literal["deletion", "paused", "generation"]


def _deletion(judged: Object) -> Verdict | None:
    if judged.at("metadata.deletionTimestamp") in (None, "", [], {}):
        return None
    finalizers = [as_text(name) for name in as_list(judged.at("metadata.finalizers"))]
    waiting = f"; waiting for finalizers: {', '.join(finalizers)}" if finalizers else ""
    return terminating("Deleting", f"being deleted{waiting}")


def _paused(judged: Object) -> Verdict | None:
    for path, reason in ("spec.paused", "Paused"), ("spec.suspend", "Suspended"):
        if judged.at(path) is True:
            return suspended(reason, f"{path} is true")
    return None


def _generation(judged: Object) -> Verdict | None:
    observed, generation = judged.integer("status.observedGeneration"), judged.generation
    return stale(observed, generation) if is_behind(observed, generation) else None


CHECKS: dict[Check, Callable[[Object], Verdict | None]] = {
    "deletion": _deletion,
    "paused": _paused,
    "generation": _generation,
}
