// Making verdicts, and the three checks that come before a rule's own function.

#include <inttypes.h>
#include <string.h>

#include "internal.h"

__attribute__((weak)) const unsigned kh_skipped_checks = 0;

static const char STALE_REASON[] = "GenerationNotObserved";

static kh_verdict stale(int64_t observed, int64_t generation) {
  const char *message = kh_format(
      "waiting for the controller to see generation %" PRId64 "; the status is for %" PRId64, generation, observed);
  return (kh_verdict){.status = KH_PROGRESSING, .reason = STALE_REASON, .message = message};
}

kh_verdict kh_because(kh_status status, kh_condition condition) {
  if (condition.is_stale) return stale(condition.observed_generation, condition.object_generation);
  kh_verdict verdict = {.status = status, .reason = condition.reason, .message = condition.message};
  if (!*verdict.reason) verdict.reason = condition.is_true ? condition.type : kh_format("Not%s", condition.type);
  if (!*verdict.message && !condition.is_true) {
    verdict.message = kh_format("%s is %s", condition.type, *condition.status ? condition.status : "not set");
  }
  return verdict;
}

void kh_add_cause(kh_verdict *verdict, kh_json object, const char *message) {
  if (verdict->cause_count >= KH_MAX_CAUSES) return;
  kh_cause *causes = kh_allocate((verdict->cause_count + 1) * sizeof *causes);
  for (size_t at = 0; at < verdict->cause_count; at++) causes[at] = verdict->causes[at];
  causes[verdict->cause_count++] = (kh_cause){.api_version = kh_text(kh_get(object, "apiVersion")),
                                              .kind = kh_text(kh_get(object, "kind")),
                                              .name = kh_text(kh_at(object, "metadata.name")),
                                              .message = message};
  verdict->causes = causes;
}

static kh_verdict being_deleted(kh_json metadata) {
  const char *message = "being deleted", *separator = "; waiting for finalizers: ";
  KH_EACH(finalizer, kh_get(metadata, "finalizers")) {
    if (strlen(message) > KH_MAX_MESSAGE_BYTES) break;
    message = kh_format("%s%s%s", message, separator, kh_text(finalizer));
    separator = ", ";
  }
  return (kh_verdict){.status = KH_TERMINATING, .reason = "Deleting", .message = message};
}

kh_verdict kh_judge(kh_json object) {
  kh_json metadata = kh_get(object, "metadata"), spec = kh_get(object, "spec");
  if (!(kh_skipped_checks & KH_SKIP_DELETION) && !kh_is_empty(kh_get(metadata, "deletionTimestamp"))) {
    return being_deleted(metadata);
  }
  if (!(kh_skipped_checks & KH_SKIP_PAUSED) && kh_is_true(kh_get(spec, "paused"))) {
    return (kh_verdict){.status = KH_SUSPENDED, .reason = "Paused", .message = "spec.paused is true"};
  }
  if (!(kh_skipped_checks & KH_SKIP_PAUSED) && kh_is_true(kh_get(spec, "suspend"))) {
    return (kh_verdict){.status = KH_SUSPENDED, .reason = "Suspended", .message = "spec.suspend is true"};
  }
  int64_t observed = kh_int(kh_at(object, "status.observedGeneration"), KH_NO_GENERATION);
  int64_t generation = kh_int(kh_get(metadata, "generation"), KH_NO_GENERATION);
  if (!(kh_skipped_checks & KH_SKIP_GENERATION) && observed != KH_NO_GENERATION && observed < generation) {
    return stale(observed, generation);
  }
  kh_verdict verdict = kh_evaluate(object);
  // What the rule added was meant for a condition that turned out to be stale.
  if (verdict.reason == STALE_REASON) verdict.tolerable = verdict.finished = false;
  return verdict;
}
