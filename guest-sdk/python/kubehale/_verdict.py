"""What a rule answers."""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import NamedTuple

from ._condition import Condition
from ._object import Object


class Status(StrEnum):
    """How an object is doing. Calling a status makes a verdict; `healthy` is short for `Status.HEALTHY`."""

    HEALTHY = auto()
    """Doing what its spec asks, or finished successfully."""
    PROGRESSING = auto()
    """On its way; waiting is the right thing to do."""
    SUSPENDED = auto()
    """Paused until a person acts. A pause that ends by itself is `progressing`."""
    DEGRADED = auto()
    """Not working, but may recover by itself."""
    FAILED = auto()
    """Will not recover without a change. The only status that ends a wait early."""
    TERMINATING = auto()
    """Being deleted."""
    UNKNOWN = auto()
    """The object does not say."""

    def __call__(
        self,
        reason: str = "",
        message: str = "",
        *,
        because: Condition | None = None,
        serving: bool = False,
        tolerable: bool = False,
        finished: bool = False,
        recheck_after: float | None = None,
        causes: Iterable["Cause"] = (),
    ) -> "Verdict":
        """A verdict with this status; see `Verdict` for its fields.

        `because` gives the reason and the message unless you do. If that condition is stale, the verdict is
        `progressing` and says so, and is neither tolerable nor finished.
        """
        if because is not None:
            if because.is_stale:
                lag = stale(because.observed_generation, because._generation)
                return lag._replace(serving=serving, recheck_after=recheck_after, causes=tuple(causes))
            is_true = because.status == "True"
            reason = reason or because.reason or ("" if is_true else "Not") + because.type
            message = message or because.message or ("" if is_true else _state(because))
        return Verdict(self, reason, message, serving, tolerable, finished, recheck_after, tuple(causes))


healthy, progressing, suspended = Status.HEALTHY, Status.PROGRESSING, Status.SUSPENDED
degraded, failed, terminating, unknown = Status.DEGRADED, Status.FAILED, Status.TERMINATING, Status.UNKNOWN


class Cause(NamedTuple):
    """Another object that explains a verdict, such as a Deployment's crashing Pod."""

    api_version: str
    kind: str
    name: str
    message: str

    @classmethod
    def of(cls, other: Object, message: str) -> "Cause":
        """A cause that was looked up."""
        return cls(other.api_version, other.kind, other.name, message)


class Verdict(NamedTuple):
    """A status with its explanation. A message past 4 KiB is cut short on its way to the host, as are causes past 32."""

    status: Status
    reason: str = ""
    """One CamelCase word for programs."""
    message: str = ""
    """One sentence for people: counts, names and the cause."""
    serving: bool = False
    """Serves its users although not healthy."""
    tolerable: bool = False
    """Should not hold up a deploy although not healthy."""
    finished: bool = False
    """Has run to its end, so the verdict stands even if the object is then deleted."""
    recheck_after: float | None = None
    """Seconds after which the verdict may change with no change to any object."""
    causes: tuple[Cause, ...] = ()


def _state(condition: Condition) -> str:
    return f"{condition.type} is {condition.status or 'not set'}"


def stale(observed: int | None, generation: int | None) -> Verdict:
    message = f"waiting for the controller to see generation {generation}; the status is for {observed}"
    return progressing("GenerationNotObserved", message)
