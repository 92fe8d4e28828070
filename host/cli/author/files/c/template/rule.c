// The health of a {{kind}}.

#include <string.h>

#include "kubehale.h"

// Not called for an object that is being deleted, is paused, or has a stale status.
kh_verdict kh_evaluate(kh_json object) {
  kh_condition ready = kh_condition_of(object, "Ready");
  if (!ready.exists) {
    return (kh_verdict){.status = KH_PROGRESSING,
                        .reason = "NotReported",
                        .message = "the controller has not reported a Ready condition yet"};
  }
  if (ready.is_true) return kh_because(KH_HEALTHY, ready);
  // KH_FAILED ends a wait, so keep it for what no retry can mend.
  if (strcmp(ready.reason, "InvalidConfig") == 0) return kh_because(KH_FAILED, ready);
  return kh_because(KH_PROGRESSING, ready);
}
