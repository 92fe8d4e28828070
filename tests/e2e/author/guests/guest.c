#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "kubehale.h"

const unsigned kh_skipped_checks = KH_SKIP_PAUSED;

const char *kh_check_params(void) { return kh_exists(kh_get(kh_params(), "refuse")) ? "refused" : NULL; }

static const char *attempt(kh_json action, const char *target) {
  if (kh_equals(action, "file")) return fopen(target, "r") ? "opened" : NULL;
  if (kh_equals(action, "environment")) return getenv(target);
  if (kh_equals(action, "clock")) return kh_format("%lld", (long long)time(NULL));
  if (kh_equals(action, "echo")) return target;
  if (kh_equals(action, "socket")) {
    // This C library has no socket() or connect(), only calls on descriptors that are open already.
    for (int fd = 0; fd < 8; fd++) {
      if (send(fd, "x", 1, 0) > 0 || accept(fd, NULL, NULL) >= 0) return "connected";
    }
  }
  if (kh_equals(action, "sleep")) sleep((unsigned)atoi(target));
  if (kh_equals(action, "print")) printf("%s", target);
  if (kh_equals(action, "throw")) KH_FAIL("%s", target);  // throws here
  assert(!kh_equals(action, "assert"));
  for (volatile bool loops = kh_equals(action, "loop"); loops;) continue;
  return NULL;
}

kh_verdict kh_evaluate(kh_json object) {
  KH_EACH_MEMBER(value, kh_at(object, "spec.values")) {
    kh_log("%s: %lld %g %lld %d", kh_key(value), kh_int(value, 7), kh_number(value, 7), kh_time(value, 7),
           kh_is_empty(value));
  }
  const char *got = attempt(kh_at(object, "spec.do"), kh_text(kh_at(object, "spec.target")));
  return (kh_verdict){.status = got ? KH_HEALTHY : KH_UNKNOWN, .message = got};
}
