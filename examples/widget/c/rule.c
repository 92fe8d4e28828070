// The health of Acme's Widget: its Ready condition, and enough replicas behind it.

#include <inttypes.h>
#include <string.h>

#include "kubehale.h"

enum { DEFAULT_GRACE_SECONDS = 300 };

// A Widget gets some time to become ready. After that, its failed Pods are the likely cause.
static kh_verdict not_ready(kh_json widget, kh_condition ready) {
  int64_t grace = kh_int(kh_get(kh_params(), "graceSeconds"), DEFAULT_GRACE_SECONDS);
  int64_t waited = kh_now() - kh_time(kh_get(ready.json, "lastTransitionTime"), kh_now());
  kh_log("not ready for %" PRId64 "s of %" PRId64 "s", waited, grace);
  if (waited < grace) {
    kh_verdict verdict = kh_because(KH_PROGRESSING, ready);
    verdict.recheck_after = (uint32_t)(grace - waited);
    return verdict;
  }
  kh_verdict verdict = kh_because(KH_DEGRADED, ready);
  KH_EACH(pod, kh_lookup("v1", "Pod", KH_OWNED_BY, kh_text(kh_at(widget, "metadata.uid")))) {
    if (kh_equals(kh_at(pod, "status.phase"), "Failed")) {
      kh_add_cause(&verdict, pod, kh_text(kh_at(pod, "status.message")));
    }
  }
  return verdict;
}

kh_verdict kh_evaluate(kh_json widget) {
  int64_t wanted = kh_int(kh_at(widget, "spec.replicas"), 1), up = kh_int(kh_at(widget, "status.readyReplicas"), 0);
  if (wanted < 0) KH_FAIL("spec.replicas is negative");
  kh_condition ready = kh_condition_of(widget, "Ready");
  if (!ready.exists) {
    return (kh_verdict){
        .status = KH_PROGRESSING, .reason = "NotReported", .message = "the controller has not seen it yet"};
  }
  if (ready.is_true && up >= wanted) return kh_because(KH_HEALTHY, ready);
  if (ready.is_true) {
    return (kh_verdict){.status = KH_PROGRESSING,
                        .reason = "ScalingUp",
                        .message = kh_format("%" PRId64 " of %" PRId64 " replicas ready", up, wanted),
                        .serving = up > 0};
  }
  if (!ready.is_false) return kh_because(KH_UNKNOWN, ready);
  if (strcmp(ready.reason, "InvalidConfig") == 0) return kh_because(KH_FAILED, ready);
  return not_ready(widget, ready);
}
