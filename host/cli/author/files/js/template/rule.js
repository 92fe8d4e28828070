// The health of a {{kind}}.

import { condition, failed, healthy, progressing, rule } from "#kubehale";

// The function is not called for an object that is being deleted, is paused, or has a stale status.
export default rule((object) => {
  const ready = condition(object, "Ready");
  if (!ready) {
    return progressing({ reason: "NotReported", message: "the controller has not reported a Ready condition yet" });
  }
  if (ready.isTrue) return healthy({ because: ready });
  // This ends a wait, so keep it for what no retry can mend.
  if (ready.reason === "InvalidConfig") return failed({ because: ready });
  return progressing({ because: ready });
});
