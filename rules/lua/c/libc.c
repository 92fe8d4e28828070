/* The little of C's library that Lua calls and Rust's runtime does not bring. */

#include <stddef.h>
#include <stdint.h>

_Noreturn void abort(void) { __builtin_trap(); }

void *memchr(const void *bytes, int wanted, size_t length) {
  for (const unsigned char *at = bytes; length > 0; at++, length--)
    if (*at == (unsigned char)wanted) return (void *)at;
  return NULL;
}

char *strchr(const char *text, int wanted) {
  for (; *text != (char)wanted; text++)
    if (*text == '\0') return NULL;
  return (char *)text;
}

char *strpbrk(const char *text, const char *wanted) {
  for (; *text != '\0'; text++)
    if (strchr(wanted, *text)) return (char *)text;
  return NULL;
}

int strcmp(const char *left, const char *right) {
  while (*left != '\0' && *left == *right) left++, right++;
  return (unsigned char)*left - (unsigned char)*right;
}

int strcoll(const char *left, const char *right) { return strcmp(left, right); }

static int between(int c, int first, int last) { return c >= first && c <= last; }
int isdigit(int c) { return between(c, '0', '9'); }
int islower(int c) { return between(c, 'a', 'z'); }
int isupper(int c) { return between(c, 'A', 'Z'); }
int isalpha(int c) { return islower(c) || isupper(c); }
int isalnum(int c) { return isalpha(c) || isdigit(c); }
int isgraph(int c) { return between(c, '!', '~'); }
int ispunct(int c) { return isgraph(c) && !isalnum(c); }
int isspace(int c) { return c == ' ' || between(c, '\t', '\r'); }
int iscntrl(int c) { return between(c, 0, 31) || c == 127; }
int isxdigit(int c) { return isdigit(c) || between(c | 32, 'a', 'f'); }
int tolower(int c) { return isupper(c) ? c | 32 : c; }

double modf(double number, double *whole) {
  *whole = __builtin_trunc(number);
  return number - *whole;
}

double frexp(double number, int *exponent) {
  *exponent = 0;
  if (number == 0 || !__builtin_isfinite(number)) return number;
  for (; __builtin_fabs(number) >= 1; number /= 2) ++*exponent;
  for (; __builtin_fabs(number) < 0.5; number *= 2) --*exponent;
  return number;
}

/* Seeded before each object, so a script draws the same numbers every time. */
static uint64_t random_state;

void srand(unsigned seed) { random_state = seed; }

int rand(void) {
  random_state = random_state * 2862933555777941757u + 3037000493u;
  return (int)(random_state >> 33);
}

/* LLVM turns setjmp and longjmp into WebAssembly exceptions, with calls to these three. */
typedef struct {
  void *jump;
  int value;
} Thrown;

typedef struct {
  void *invocation;
  uint32_t label;
  Thrown thrown;
} Jump;

void __wasm_setjmp(Jump *jump, uint32_t label, void *invocation) {
  jump->invocation = invocation;
  jump->label = label;
}

uint32_t __wasm_setjmp_test(Jump *jump, void *invocation) { return jump->invocation == invocation ? jump->label : 0; }

void __wasm_longjmp(Jump *jump, int value) {
  enum { LONGJMP_TAG = 1 };
  jump->thrown = (Thrown){jump, value == 0 ? 1 : value};
  __builtin_wasm_throw(LONGJMP_TAG, &jump->thrown);
}
