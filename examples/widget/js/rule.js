// The health of Acme's Widget: its `Ready` condition, and enough replicas behind it.

/** @import { Condition, KubeObject } from "#kubehale" */
import { cause, condition, integer, lookup, now, params, rule } from "#kubehale";
import { degraded, failed, healthy, progressing, unknown } from "#kubehale";

const DEFAULT_GRACE_SECONDS = 300;

export default rule((widget) => {
  const wanted = integer(widget.spec?.replicas) ?? 1;
  const up = integer(widget.status?.readyReplicas) ?? 0;
  if (wanted < 0) throw new RangeError("spec.replicas is negative");

  const ready = condition(widget, "Ready");
  if (!ready) return progressing({ reason: "NotReported", message: "the controller has not seen it yet" });
  if (ready.isTrue && up >= wanted) return healthy({ because: ready });
  if (ready.isTrue) {
    return progressing({ reason: "ScalingUp", message: `${up} of ${wanted} replicas ready`, serving: up > 0 });
  }
  if (!ready.isFalse) return unknown({ because: ready });
  if (ready.reason === "InvalidConfig") return failed({ because: ready });
  return notReady(widget, ready);
});

/**
 * A Widget gets some time to become ready. After that, its failed Pods are the likely cause.
 * @param {KubeObject} widget
 * @param {Condition} ready
 */
function notReady(widget, ready) {
  const { graceSeconds = DEFAULT_GRACE_SECONDS } = params();
  const { since } = ready;
  const waited = since ? (now().getTime() - since.getTime()) / 1000 : 0;
  console.log(`not ready for ${waited}s of ${graceSeconds}s`);
  if (waited < graceSeconds) return progressing({ because: ready, recheckAfter: graceSeconds - waited });

  const pods = lookup("v1", "Pod", { ownedBy: widget.metadata?.uid ?? "" }) ?? [];
  const causes = pods.filter((pod) => pod.status?.phase === "Failed").map((pod) => cause(pod, pod.status?.message));
  return degraded({ because: ready, causes });
}
