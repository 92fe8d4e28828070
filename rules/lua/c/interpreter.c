/* Lua 5.2 and our changes to it, as one unit: the compiler drops all that no script can reach,
 * such as files and binary chunks, and our libraries can name Lua's static functions. */

#include "bridge.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define LUA_CORE
#define LUA_LIB
#define LUA_ANSI /* numbers are truncated to integers, as in Go, and not rounded */
#define LUA_COMPAT_LOG10
#define lobject_c
#define lvm_c
#include "luaconf.h"

#undef LUA_API
#undef LUAI_FUNC
#undef LUAI_DDEC
#undef LUAI_DDEF
#define LUA_API static
#define LUAI_FUNC static
#define LUAI_DDEC static
#define LUAI_DDEF static

/* Endless recursion is then an error of the script, well before the memory limit. */
#undef LUAI_MAXSTACK
#define LUAI_MAXSTACK 100000
/* Every byte of a key is hashed: annotations differ in few. */
#define LUAI_HASHLIMIT 24
#define luai_makeseed() 0
#define getlocaledecpoint() '.'

static int write_number(char *buffer, double number) {
  Text text = kh_number_text(number);
  memcpy(buffer, text.bytes, text.length);
  return (int)text.length;
}
#undef lua_number2str
#define lua_number2str(buffer, number) write_number(buffer, number)

static double modulo(double dividend, double divisor) {
  double rest = fmod(dividend, divisor);
  return (divisor > 0 && rest < 0) || (divisor < 0 && rest > 0) ? rest + divisor : rest;
}
#undef luai_nummod
#define luai_nummod(L, dividend, divisor) modulo(dividend, divisor)

/* gopher-lua drops one leading zero of a literal, so 010 is ten, though "010" + 0 is eight. */
static int read_literal(const char *digits, size_t length, double *number) {
  size_t zeros = digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9';
  return kh_coerce((Text){digits + zeros, length - zeros}, number);
}

#include "lua.h"

#include "lauxlib.h"
#include "ldebug.h"
#include "lgc.h"
#include "lstring.h"
#include "ltable.h"
#include "lundump.h"
#include "lvm.h"

/* The one state. It lives in the heap that src/heap.rs restores. */
static lua_State *main_state;

#include "table.c"

#define luaU_dump(...) 1
#include "lapi.c"
#include "lctype.c"
#include "ldebug.c"
#include "lfunc.c"
#include "lgc.c"
#include "lmem.c"
#include "lopcodes.c"
#include "lstate.c"
#include "lstring.c"
#include "ltm.c"
#include "lzio.c"

#define luaU_undump(L, stream, buffer, name) (abort(), NULL)
#include "ldo.c"

/* Only for "%p", which nothing that is kept uses. */
#define sprintf(...) 0
#include "lobject.c"
#undef sprintf

#define luaO_str2d(text, length, number) kh_coerce((Text){text, length}, number)
#include "lvm.c"
#undef luaO_str2d

/* The compiler keys a table by the script's constants; 86400 must not make an array that long. */
#define luaH_set set_in_hash
#include "lcode.c"
#undef luaH_set

/* A decimal literal ends at a letter, as in `x == 1and y`. */
#undef lisxdigit
#define lisxdigit(c) (lisdigit(c) || (isxdigit(c) && luaZ_bufflen(ls->buff) > 1 && (luaZ_buffer(ls->buff)[1] | 32) == 'x'))
#define luaO_str2d read_literal
#include "llex.c"
#undef next
#include "lparser.c"

#include "lauxlib.c"
#include "lbaselib.c"
#include "lcorolib.c"
#include "lmathlib.c"
#include "lstrlib.c"

#include "base.c"
#include "lists.c"
#include "math.c"
#include "os.c"
#include "strings.c"

#include "run.c"
