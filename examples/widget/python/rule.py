"""The health of Acme's Widget: its `Ready` condition, and enough replicas behind it."""

import kubehale
from kubehale import Cause, Condition, Object, Verdict, degraded, failed, healthy, progressing, unknown

DEFAULT_GRACE_SECONDS = 300


@kubehale.rule
def health(widget: Object) -> Verdict:
    wanted, up = widget.integer("spec.replicas", 1), widget.integer("status.readyReplicas", 0)
    if wanted < 0:
        raise ValueError("spec.replicas is negative")
    ready = widget.condition("Ready")
    if ready is None:
        return progressing("NotReported", "the controller has not seen it yet")
    if ready.is_true and up >= wanted:
        return healthy(because=ready)
    if ready.is_true:
        return progressing("ScalingUp", f"{up} of {wanted} replicas ready", serving=up > 0)
    if not ready.is_false:
        return unknown(because=ready)
    if ready.reason == "InvalidConfig":
        return failed(because=ready)
    return not_ready(widget, ready)


def not_ready(widget: Object, ready: Condition) -> Verdict:
    """A Widget gets some time to become ready. After that, its failed Pods are the likely cause."""
    grace = kubehale.params().get("graceSeconds", DEFAULT_GRACE_SECONDS)
    waited = int((kubehale.now() - ready.since).total_seconds()) if ready.since else 0
    print(f"not ready for {waited}s of {grace}s")
    if waited < grace:
        return progressing(because=ready, recheck_after=grace - waited)
    pods = kubehale.lookup("v1", "Pod", owned_by=widget.uid) or []
    causes = [Cause.of(pod, pod.text("status.message")) for pod in pods if pod.text("status.phase") == "Failed"]
    return degraded(because=ready, causes=causes)
