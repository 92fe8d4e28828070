// The world `configurable-rule` of wit/rule.wit, by the component model's canonical ABI.

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

#define IMPORT(name) __attribute__((import_module("kubehale:rule/host@0.1.0"), import_name(name)))
#define EXPORT(name) __attribute__((export_name(name)))

typedef struct {
  const char *bytes;
  size_t length;
} wit_string;

typedef struct {
  bool is_some;
  wit_string *items;
  size_t count;
} wit_optional_strings;

typedef struct {
  bool is_some, value;
} wit_optional_bool;

typedef struct {
  bool is_error;
  wit_string message;
} wit_checked;

typedef struct {
  uint32_t is_error;
  uint8_t status;
  wit_string reason, message;
  bool serving, tolerable, finished;
  uint32_t rechecks, recheck_after;
  wit_string (*causes)[4];
  size_t cause_count;
} wit_evaluated;

IMPORT("params") void kh_host_params(wit_string *result);
IMPORT("now") int64_t kh_host_now(void);
IMPORT("reports-status") void kh_host_reports_status(wit_optional_bool *result);
IMPORT("lookup")
void kh_host_lookup(const char *api_version, size_t api_version_length, const char *kind, size_t kind_length,
                    kh_selection by, const char *value, size_t value_length, wit_optional_strings *result);
IMPORT("log") void kh_host_log(const char *message, size_t length);
IMPORT("fail") void kh_host_fail(const char *message, size_t length);

void *kh_allocate(size_t size) {
  // Growing memory costs more than a small evaluation, which this is enough for.
  static _Alignas(8) char first[32 << 10];
  static size_t used;
  if (size < sizeof first && size + 16 < sizeof first - used) {
    char *block = first + used;
    used += (size + 8) & ~(size_t)7;
    return block;
  }
  char *block = malloc(size + 16);
  if (!block) abort();
  block[size] = '\0';
  return block;
}

// The host only ever asks for new blocks, since it knows the length of all that it hands in.
EXPORT("cabi_realloc") void *kh_export_realloc(void *old, size_t old_size, size_t alignment, size_t size) {
  (void)old, (void)old_size, (void)alignment;
  return kh_allocate(size);
}

static const char *format_list(const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(NULL, 0, format, again);
  va_end(again);
  if (length < 0) return format;
  char *text = kh_allocate((size_t)length);
  vsnprintf(text, (size_t)length + 1, format, arguments);
  return text;
}

const char *kh_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = format_list(format, arguments);
  va_end(arguments);
  return text;
}

void kh_log(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *line = format_list(format, arguments);
  va_end(arguments);
  kh_host_log(line, strlen(line));
}

// Objects hold text of any length, and the host refuses a verdict of more than 64 KiB.
static wit_string clip(const char *text, size_t limit) {
  if (text && strlen(text) > limit) {
    size_t end = limit - strlen("…");
    while (end > 0 && (text[end] & 0xC0) == 0x80) end--;
    text = kh_format("%.*s…", (int)end, text);
  }
  return (wit_string){text, text ? strlen(text) : 0};
}

_Noreturn void kh_fail_at(const char *file, int line, const char *message) {
  fflush(NULL);
  wit_string text = clip(kh_format("%s:%d: %s", file, line, message), KH_MAX_MESSAGE_BYTES);
  kh_host_fail(text.bytes, text.length);
  abort();
}

kh_json kh_params(void) {
  wit_string params;
  kh_host_params(&params);
  return kh_parse(params.bytes);
}

int64_t kh_now(void) { return kh_host_now(); }

int kh_reports_status(void) {
  wit_optional_bool reports;
  kh_host_reports_status(&reports);
  return reports.is_some ? reports.value : -1;
}

kh_json kh_lookup(const char *api_version, const char *kind, kh_selection by, const char *value) {
  wit_optional_strings found;
  kh_host_lookup(api_version, strlen(api_version), kind, strlen(kind), by, value, strlen(value), &found);
  if (!found.is_some) return (kh_json){0};
  size_t size = strlen("[]");
  for (size_t at = 0; at < found.count; at++) size += found.items[at].length + 1;
  char *array = kh_allocate(size), *end = array;
  *end++ = '[';
  for (size_t at = 0; at < found.count; at++) {
    if (at > 0) *end++ = ',';
    memcpy(end, found.items[at].bytes, found.items[at].length);
    end += found.items[at].length;
  }
  *end++ = ']';
  *end = '\0';
  return (kh_json){array, end, NULL};
}

EXPORT("evaluate") wit_evaluated *kh_export_evaluate(const char *object, size_t length) {
  kh_verdict verdict = kh_judge((kh_json){object, object + length, NULL});
  fflush(NULL);
  if ((unsigned)verdict.status > KH_TERMINATING) KH_FAIL("%d is not a status", (int)verdict.status);

  static wit_string causes[KH_MAX_CAUSES][4];
  static wit_evaluated result;
  result = (wit_evaluated){
      // Unknown is last in the interface, and first here so that a verdict left zero is not healthy.
      .status = (uint8_t)(verdict.status == KH_UNKNOWN ? KH_TERMINATING : verdict.status - 1),
      .reason = clip(verdict.reason, 256),
      .message = clip(verdict.message, KH_MAX_MESSAGE_BYTES),
      .serving = verdict.serving,
      .tolerable = verdict.tolerable,
      .finished = verdict.finished,
      .rechecks = verdict.recheck_after > 0,
      .recheck_after = verdict.recheck_after,
      .causes = causes,
      .cause_count = verdict.cause_count < KH_MAX_CAUSES ? verdict.cause_count : KH_MAX_CAUSES,
  };
  for (size_t at = 0; at < result.cause_count; at++) {
    causes[at][0] = clip(verdict.causes[at].api_version, 256);
    causes[at][1] = clip(verdict.causes[at].kind, 256);
    causes[at][2] = clip(verdict.causes[at].name, 256);
    causes[at][3] = clip(verdict.causes[at].message, 1024);
  }
  return &result;
}

__attribute__((weak)) const char *kh_check_params(void) { return NULL; }

EXPORT("check-params") wit_checked *kh_export_check_params(void) {
  static wit_checked result;
  const char *refusal = kh_check_params();
  result = (wit_checked){refusal != NULL, clip(refusal, KH_MAX_MESSAGE_BYTES)};
  return &result;
}
