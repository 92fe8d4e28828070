"""The health of a {{kind}}."""

from kubehale import Object, Verdict, failed, healthy, progressing, rule


@rule
def health(judged: Object) -> Verdict:
    """Not called for an object that is being deleted, is paused, or has a stale status."""
    ready = judged.condition("Ready")
    if ready is None:
        return progressing("NotReported", "the controller has not reported a Ready condition yet")
    if ready.is_true:
        return healthy(because=ready)
    if ready.reason == "InvalidConfig":
        # This ends a wait, so keep it for what no retry can mend.
        return failed(because=ready)
    return progressing(because=ready)
