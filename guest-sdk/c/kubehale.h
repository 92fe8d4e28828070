// Write a kubehale health rule as one C function: define kh_evaluate.
//
// Each evaluation runs in a fresh instance, so nothing that these functions give needs freeing.
// All text is UTF-8.

#ifndef KUBEHALE_H
#define KUBEHALE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KH_PRINTF(format_at) __attribute__((format(printf, format_at, format_at + 1)))

// ---- JSON

// A value, or the absence of one. Reading never fails: a field that is missing, or of another type
// than asked for, is absent. It is read in place, so keep a value rather than look for it again.
typedef struct {
  // The value's JSON text; both NULL if it is absent.
  const char *start, *end;
  // Private: where its key starts, if it is a member of an object.
  const char *key;
} kh_json;

// A member of an object.
kh_json kh_get(kh_json object, const char *key);
// The value at a path of keys joined by dots, such as "status.readyReplicas".
kh_json kh_at(kh_json object, const char *path);

// Whether there is a value other than null.
bool kh_exists(kh_json value);
// Whether it is absent, null, "", [] or {}.
bool kh_is_empty(kh_json value);
// Whether it is the boolean true.
bool kh_is_true(kh_json value);
// Whether it is this string.
bool kh_equals(kh_json value, const char *text);

// The value if it is a string, else "". A NUL in it becomes U+FFFD.
const char *kh_text(kh_json value);
// The value if it is an integer or a string of one. 3.0 counts as an integer.
int64_t kh_int(kh_json value, int64_t otherwise);
// The value if it is a number.
double kh_number(kh_json value, double otherwise);
// Seconds since the Unix epoch, if the value is an RFC 3339 time.
int64_t kh_time(kh_json value, int64_t otherwise);

// Loops over the elements of an array, or the members of an object. Any other value has none.
#define KH_EACH(item, array) for (kh_json item = kh_first_item(array); item.start; item = kh_next(item))
#define KH_EACH_MEMBER(member, object) \
  for (kh_json member = kh_first_member(object); member.start; member = kh_next(member))
kh_json kh_first_item(kh_json array);
kh_json kh_first_member(kh_json object);
kh_json kh_next(kh_json item);
// The key of a member.
const char *kh_key(kh_json member);

// ---- Conditions

// One entry of a list of conditions. One whose observedGeneration is below the object's generation
// is stale: it is neither true nor false, and a verdict given kh_because of it is progressing.
typedef struct {
  bool exists, is_true, is_false, is_stale;
  // Never NULL. The status is "True" or "False", however the object spells it; any other word as it stands.
  const char *type, *status, *reason, *message;
  // The whole entry, for other fields such as lastTransitionTime.
  kh_json json;
  // INT64_MIN where there is none.
  int64_t observed_generation, object_generation;
} kh_condition;

// The condition of this type in status.conditions. Of several the newest counts, wherever it stands.
kh_condition kh_condition_of(kh_json object, const char *type);
// The same in another of the object's lists, such as one parent's of a Gateway API route.
kh_condition kh_condition_in(kh_json object, kh_json list, const char *type);

// ---- Verdicts

typedef enum {
  KH_UNKNOWN,      // The object does not say.
  KH_HEALTHY,      // Doing what its spec asks, or finished successfully.
  KH_PROGRESSING,  // On its way; waiting is the right thing to do.
  KH_SUSPENDED,    // Paused until a person acts.
  KH_DEGRADED,     // Not working, but may recover by itself.
  KH_FAILED,       // Will not recover without a change. Ends a wait, so say it only when no retry can help.
  KH_TERMINATING,  // Being deleted.
} kh_status;

// Another object that explains a verdict, such as a Deployment's crashing Pod.
typedef struct {
  const char *api_version, *kind, *name, *message;
} kh_cause;

// Set what you need and leave the rest zero. A message of more than 4 KiB is cut short.
typedef struct {
  kh_status status;
  const char *reason;      // One CamelCase word for programs.
  const char *message;     // One sentence for people: counts, names and the cause.
  bool serving;            // Serves its users although not healthy.
  bool tolerable;          // Should not hold up a deploy although not healthy.
  bool finished;           // Has run to its end, so the verdict stands even if it is then deleted.
  uint32_t recheck_after;  // Seconds after which the verdict may change with no change to any object.
  kh_cause *causes;        // Filled by kh_add_cause.
  size_t cause_count;
} kh_verdict;

// A verdict with the reason and the message of a condition.
kh_verdict kh_because(kh_status status, kh_condition condition);
// Adds an object that was looked up as a cause. Those past the 32nd are dropped.
void kh_add_cause(kh_verdict *verdict, kh_json object, const char *message);
// Text for a message, as printf would write it.
const char *kh_format(const char *format, ...) KH_PRINTF(1);

// ---- The host

// The parameters that the user bound to this rule, as an object.
kh_json kh_params(void);
// Seconds since the Unix epoch, fixed for one evaluation. time() gives the same.
int64_t kh_now(void);
// Whether the object's kind has a status subresource or a status in its schema: 1, 0, or -1 if the host cannot tell.
int kh_reports_status(void);
// Writes a line for the rule's author, which users see only on request. So does printf.
void kh_log(const char *format, ...) KH_PRINTF(1);

// Which objects to look up: the one with a name, those that match a label selector, or those that a uid owns.
typedef enum { KH_NAMED, KH_LABELLED, KH_OWNED_BY } kh_selection;

// An array of related objects, sorted by name, from the object's namespace unless the kind is
// cluster-scoped. Absent if the host cannot see that kind, which is not the same as there being no
// such object. The manifest must declare the kind under `lookups`.
kh_json kh_lookup(const char *api_version, const char *kind, kh_selection by, const char *value);

// Ends the evaluation, saying that the rule broke, and where. So does a failed assert.
#define KH_FAIL(...) kh_fail_at(__FILE__, __LINE__, kh_format(__VA_ARGS__))
_Noreturn void kh_fail_at(const char *file, int line, const char *message);

// ---- What a rule defines

// Judges an object. Not called if one of three checks settles it: it is being deleted, it has
// spec.paused or spec.suspend, or its status.observedGeneration is behind.
kh_verdict kh_evaluate(kh_json object);

// Optional: the checks to turn off, as in `const unsigned kh_skipped_checks = KH_SKIP_PAUSED;`
enum { KH_SKIP_DELETION = 1, KH_SKIP_PAUSED = 2, KH_SKIP_GENERATION = 4 };
extern const unsigned kh_skipped_checks;

// Optional: called once for each binding, before anything is judged. Gives NULL, or why the params are refused.
const char *kh_check_params(void);

#endif
