// What the SDK's own files share.

#ifndef KUBEHALE_INTERNAL_H
#define KUBEHALE_INTERNAL_H

#include "kubehale.h"

#define KH_NO_GENERATION INT64_MIN
#define KH_MAX_CAUSES 32
#define KH_MAX_MESSAGE_BYTES 4096

// Never NULL, and followed by a NUL and fifteen more bytes that may be read.
void *kh_allocate(size_t size);

// The value that a NUL-terminated text holds.
kh_json kh_parse(const char *text);

// The rule's verdict, after the three checks.
kh_verdict kh_judge(kh_json object);

#endif
