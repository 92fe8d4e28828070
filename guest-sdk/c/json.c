// Reads JSON in place. The host hands over valid JSON, so nothing here validates.

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wasm_simd128.h>

#include "internal.h"

static const kh_json ABSENT;

static bool starts_with(kh_json value, char first) { return value.start && *value.start == first; }

static size_t length_of(kh_json value) { return (size_t)(value.end - value.start); }

// Just past the string whose opening quote is at `at`. Looks at sixteen bytes at a time.
__attribute__((target("simd128"))) static const char *string_end(const char *at) {
  for (at++;;) {
    v128_t bytes = wasm_v128_load(at);
    uint32_t hits = wasm_i8x16_bitmask(
        wasm_v128_or(wasm_i8x16_eq(bytes, wasm_i8x16_splat('"')), wasm_i8x16_eq(bytes, wasm_i8x16_splat('\\'))));
    at += __builtin_ctz(hits | 1u << 16);
    if (hits && *at == '"') return at + 1;
    if (hits) at += 2;
  }
}

static const char *container_end(const char *at) {
  // Each path from the root steps over the same large values. Text is never changed or freed.
  static kh_json seen[61];
  kh_json *slot = &seen[(uintptr_t)at % (sizeof seen / sizeof *seen)];
  if (slot->start == at) return slot->end;
  slot->start = at;
  int depth = 0;
  do {
    if (*at == '"') {
      at = string_end(at);
    } else {
      depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
      at++;
    }
  } while (depth > 0);
  return slot->end = at;
}

static bool is_separator(char c) { return c == ',' || c == ':' || (c > 0 && c <= ' '); }

static bool is_closer(char c) { return c == '}' || c == ']' || c == '\0'; }

kh_json kh_parse(const char *text) {
  while (is_separator(*text)) text++;
  if (is_closer(*text)) return ABSENT;
  const char *end = text;
  if (*text == '"') {
    end = string_end(text);
  } else if (*text == '{' || *text == '[') {
    end = container_end(text);
  } else {
    while (!is_separator(*end) && !is_closer(*end)) end++;
  }
  return (kh_json){text, end, NULL};
}

static kh_json parse_member(const char *text) {
  kh_json key = kh_parse(text);
  if (!key.start) return ABSENT;
  kh_json value = kh_parse(key.end);
  value.key = key.start;
  return value;
}

kh_json kh_first_item(kh_json array) { return starts_with(array, '[') ? kh_parse(array.start + 1) : ABSENT; }

kh_json kh_first_member(kh_json object) { return starts_with(object, '{') ? parse_member(object.start + 1) : ABSENT; }

kh_json kh_next(kh_json item) {
  if (!item.start) return ABSENT;
  return item.key ? parse_member(item.end) : kh_parse(item.end);
}

const char *kh_key(kh_json member) { return member.key ? kh_text(kh_parse(member.key)) : ""; }

// Whether the string whose opening quote is at `string` is these bytes. It is decoded only if it has an escape.
static bool string_is(const char *string, const char *text, size_t length) {
  for (size_t at = 0;; at++) {
    char c = string[at + 1];
    if (c == '"') return at == length;
    if (c == '\\') break;
    if (at == length || c != text[at]) return false;
  }
  const char *decoded = kh_text(kh_parse(string));
  return strlen(decoded) == length && memcmp(decoded, text, length) == 0;
}

// Of duplicate keys the last counts, as in Go.
static kh_json find_member(kh_json object, const char *key, size_t length) {
  kh_json found = ABSENT;
  KH_EACH_MEMBER(member, object) {
    if (string_is(member.key, key, length)) found = member;
  }
  return found;
}

kh_json kh_get(kh_json object, const char *key) { return find_member(object, key, strlen(key)); }

kh_json kh_at(kh_json object, const char *path) {
  for (const char *dot; (dot = strchr(path, '.')); path = dot + 1) {
    object = find_member(object, path, (size_t)(dot - path));
  }
  return kh_get(object, path);
}

bool kh_exists(kh_json value) { return value.start && *value.start != 'n'; }

bool kh_is_empty(kh_json value) {
  if (starts_with(value, '{') || starts_with(value, '[')) return !kh_parse(value.start + 1).start;
  return starts_with(value, '"') ? length_of(value) == 2 : !kh_exists(value);
}

bool kh_is_true(kh_json value) { return starts_with(value, 't'); }

bool kh_equals(kh_json value, const char *text) {
  return starts_with(value, '"') && string_is(value.start, text, strlen(text));
}

static uint32_t hex_unit(const char *digits) {
  uint32_t unit = 0;
  for (int at = 0; at < 4; at++) {
    unit = unit * 16 + (uint32_t)(digits[at] <= '9' ? digits[at] - '0' : (digits[at] | ' ') - 'a' + 10);
  }
  return unit;
}

// Reads the digits after \u, and the second half of a surrogate pair if one follows.
static uint32_t read_code_point(const char **at) {
  uint32_t unit = hex_unit(*at);
  *at += 4;
  if (unit >> 10 == 0x36 && (*at)[0] == '\\' && (*at)[1] == 'u' && hex_unit(*at + 2) >> 10 == 0x37) {
    *at += 6;
    return 0x10000 + ((unit & 0x3FF) << 10) + (hex_unit(*at - 4) & 0x3FF);
  }
  return unit == 0 || unit >> 11 == 0x1B ? 0xFFFD : unit;
}

static char *write_utf8(char *out, uint32_t point) {
  int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
  *out++ = (char)(following ? (0xFF80u >> following) | (point >> (6 * following)) : point);
  while (following--) *out++ = (char)(0x80 | ((point >> (6 * following)) & 0x3F));
  return out;
}

const char *kh_text(kh_json value) {
  if (!starts_with(value, '"')) return "";
  // No escape is shorter than what it stands for.
  char *text = kh_allocate(length_of(value)), *out = text;
  for (const char *at = value.start + 1; at < value.end - 1;) {
    char c = *at++;
    if (c != '\\') {
      *out++ = c;
    } else if ((c = *at++) == 'u') {
      out = write_utf8(out, read_code_point(&at));
    } else {
      const char *letters = "bfnrt", *letter = strchr(letters, c);
      *out++ = letter ? "\b\f\n\r\t"[letter - letters] : c;
    }
  }
  *out = '\0';
  return text;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

int64_t kh_int(kh_json value, int64_t otherwise) {
  if (!value.start) return otherwise;
  const char *at = value.start, *end = value.end;
  if (*at == '"') {
    at++;
    end--;
  } else if (end - at > 2 && end[-2] == '.' && end[-1] == '0') {
    end -= 2;
  }
  int sign = *at == '-' ? -1 : 1;
  at += *at == '-' || *at == '+';
  if (at == end) return otherwise;
  int64_t number = 0;
  for (; at < end; at++) {
    if (!is_digit(*at) || __builtin_mul_overflow(number, 10, &number) ||
        __builtin_add_overflow(number, sign * (*at - '0'), &number)) {
      return otherwise;
    }
  }
  return number;
}

double kh_number(kh_json value, double otherwise) {
  return value.start && (*value.start == '-' || is_digit(*value.start)) ? strtod(value.start, NULL) : otherwise;
}

// Whether text starts like the pattern, in which 0 stands for any digit and ? for any character.
static bool fits(const char *text, const char *pattern) {
  for (; *pattern; text++, pattern++) {
    if (!*text || (*pattern == '0' ? !is_digit(*text) : *pattern != '?' && *pattern != *text)) return false;
  }
  return true;
}

int64_t kh_time(kh_json value, int64_t otherwise) {
  const char *text = kh_text(value);
  if (!fits(text, "0000-00-00?00:00:00") || !strchr("Tt ", text[10])) return otherwise;
  struct tm parts = {.tm_year = atoi(text) - 1900,
                     .tm_mon = atoi(text + 5) - 1,
                     .tm_mday = atoi(text + 8),
                     .tm_hour = atoi(text + 11),
                     .tm_min = atoi(text + 14),
                     .tm_sec = atoi(text + 17)};
  // timegm moves a day that its month does not have into another.
  struct tm day = {.tm_year = parts.tm_year, .tm_mon = parts.tm_mon, .tm_mday = parts.tm_mday};
  timegm(&day);
  if (day.tm_mon != parts.tm_mon || parts.tm_hour > 23 || parts.tm_min > 59 || parts.tm_sec > 60) return otherwise;
  const char *zone = text + 19;
  if (fits(zone, ".0")) zone += 1 + strspn(zone + 1, "0123456789");
  if ((*zone == 'Z' || *zone == 'z') && !zone[1]) return timegm(&parts);
  if (!(fits(zone, "+00:00") || fits(zone, "-00:00")) || zone[6]) return otherwise;
  if (atoi(zone + 1) > 23 || atoi(zone + 4) > 59) return otherwise;
  int offset = atoi(zone + 1) * 3600 + atoi(zone + 4) * 60;
  return timegm(&parts) - (*zone == '+' ? offset : -offset);
}
