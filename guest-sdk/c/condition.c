// Kubernetes conditions, with the generation that each was written for.

#include <string.h>
#include <strings.h>

#include "internal.h"

static const char *truth(kh_json status) {
  const char *word = kh_text(status);
  if (kh_is_true(status) || strcasecmp(word, "true") == 0) return "True";
  if ((status.start && *status.start == 'f') || strcasecmp(word, "false") == 0) return "False";
  return word;
}

static kh_condition read_condition(kh_json entry, const char *type, int64_t generation) {
  kh_condition condition = {
      .exists = entry.start != NULL,
      .type = type,
      .status = truth(kh_get(entry, "status")),
      .reason = kh_text(kh_get(entry, "reason")),
      .message = kh_text(kh_get(entry, "message")),
      .json = entry,
      .observed_generation = kh_int(kh_get(entry, "observedGeneration"), KH_NO_GENERATION),
      .object_generation = generation,
  };
  condition.is_stale = condition.observed_generation != KH_NO_GENERATION && condition.observed_generation < generation;
  condition.is_true = !condition.is_stale && strcmp(condition.status, "True") == 0;
  condition.is_false = !condition.is_stale && strcmp(condition.status, "False") == 0;
  return condition;
}

static int64_t since(const kh_condition *condition) {
  return kh_time(kh_get(condition->json, "lastTransitionTime"), INT64_MIN);
}

// Ties are settled by content, so that the order of a list plays no part.
static bool is_newer(const kh_condition *one, const kh_condition *other) {
  if (one->observed_generation != other->observed_generation) {
    return one->observed_generation > other->observed_generation;
  }
  if (since(one) != since(other)) return since(one) > since(other);
  bool other_says_true = strcmp(other->status, "True") == 0;
  if ((strcmp(one->status, "True") == 0) != other_says_true) return other_says_true;
  return strncmp(one->json.start, other->json.start, (size_t)(one->json.end - one->json.start)) > 0;
}

kh_condition kh_condition_in(kh_json object, kh_json list, const char *type) {
  int64_t generation = kh_int(kh_at(object, "metadata.generation"), KH_NO_GENERATION);
  kh_condition newest = read_condition((kh_json){0}, type, generation);
  KH_EACH(entry, list) {
    if (!kh_equals(kh_get(entry, "type"), type)) continue;
    kh_condition condition = read_condition(entry, type, generation);
    if (!newest.exists || is_newer(&condition, &newest)) newest = condition;
  }
  return newest;
}

kh_condition kh_condition_of(kh_json object, const char *type) {
  return kh_condition_in(object, kh_at(object, "status.conditions"), type);
}
