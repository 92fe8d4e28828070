/* What C and Rust call of each other. src/bridge.rs is the other side. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Text from Rust lasts until the next call into Rust. */
typedef struct {
  const char *bytes;
  size_t length;
} Text;

typedef enum { DATUM_NIL, DATUM_FALSE, DATUM_TRUE, DATUM_NUMBER, DATUM_STRING, DATUM_JSON } DatumKind;

typedef struct {
  DatumKind kind;
  uint32_t json; /* an object or array, for kh_members */
  double number;
  Text text;
} Datum;

/* An array's members have no key: `key.bytes` is NULL. */
typedef struct {
  Text key;
  Datum value;
} Member;

typedef struct {
  int32_t year, month, day, hour, minute, second, weekday;
} Civil;

typedef enum { ENDED_WITH_NOTHING, ENDED_WITH_HEALTH, ENDED_WITH_ERROR } EndingKind;

typedef struct {
  EndingKind kind;
  Text status;
  Text message;
} Ending;

/* In Rust. */
void *kh_reallocate(void *unused, void *block, size_t old_size, size_t new_size);
const Member *kh_members(uint32_t json, size_t *count);
Text kh_number_text(double number);
bool kh_coerce(Text text, double *number);
bool kh_tonumber(Text text, int32_t base, double *number);
Text kh_format(Text format, const Datum *arguments, size_t count);
Text kh_change_case(Text text, bool upper);
Text kh_plain_escapes(Text source);
uint32_t kh_identity(const void *address);
double kh_now(void);
bool kh_civil(double time, Civil *civil);
bool kh_time(const Civil *civil, double *time);
Text kh_date(Text format, const Civil *civil);
void kh_print(Text line);

/* In C. */
bool kh_load(Text script, Text *error, size_t *bytes_read);
void kh_run(Ending *ending);
