/* Makes the state that every object starts from, and runs the script in it. */

/* What gopher-lua calls a script. Scripts see it in the errors that they catch. */
#define CHUNK_NAME "<string>"

/* Most scripts end before they have allocated this much, and never run the collector. */
#define BYTES_BEFORE_COLLECTING (1 << 20)

/* Takes the table on top of the stack. */
static void register_library(lua_State *L, const char *name) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, "_LOADED");
  lua_pushvalue(L, -2);
  lua_setfield(L, -2, name);
  lua_pop(L, 1);
  lua_setglobal(L, name);
}

static void open_library(lua_State *L, const char *name, const luaL_Reg *functions) {
  lua_newtable(L);
  luaL_setfuncs(L, functions, 0);
  register_library(L, name);
}

static void open_libraries(lua_State *L) {
  lua_pushglobaltable(L);
  luaL_setfuncs(L, base_functions, 0);
  register_library(L, "_G");
  lua_pushliteral(L, "Lua 5.1");
  lua_setglobal(L, "_VERSION");
  open_library(L, "coroutine", co_funcs);
  open_library(L, "os", os_functions);
  open_library(L, "table", table_functions);

  open_library(L, "math", mathlib);
  lua_getglobal(L, "math");
  set_number(L, "pi", M_PI);
  set_number(L, "huge", __DBL_MAX__);
  luaL_setfuncs(L, math_changes, 0);

  /* The library is itself the strings' metatable. */
  open_library(L, "string", string_functions);
  lua_pushliteral(L, "");
  lua_getglobal(L, "string");
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
  lua_settop(L, 0);
}

/* gopher-lua has no finalisers and no weak tables. */
static void disable_metamethod(lua_State *L, TMS event) {
  G(L)->tmname[event] = luaS_newliteral(L, "\0no such metamethod");
  luaS_fix(G(L)->tmname[event]);
}

typedef struct {
  Text script;
  size_t *bytes_read;
} Reading;

/* A byte at a time, so that it is known where a syntax error is. */
static const char *read_byte(lua_State *L, void *data, size_t *size) {
  Reading *reading = data;
  *size = *reading->bytes_read < reading->script.length;
  return *size ? reading->script.bytes + (*reading->bytes_read)++ : NULL;
}

/* Gives every error the line that raised it, also one that is not a string. */
static int place_error(lua_State *L) {
  Text message = push_plain_text(L, 1);
  if (message.length > strlen(CHUNK_NAME) && memcmp(message.bytes, CHUNK_NAME ":", strlen(CHUNK_NAME) + 1) == 0) return 1;
  lua_Debug frame;
  for (int level = 1; lua_getstack(L, level, &frame); level++) {
    lua_getinfo(L, "Sl", &frame);
    if (frame.currentline <= 0 || strcmp(frame.short_src, CHUNK_NAME) != 0) continue;
    lua_pushfstring(L, CHUNK_NAME ":%d: %s", frame.currentline, message.bytes);
    break;
  }
  return 1;
}

/* The stack slots of the main state between objects. */
enum { ERROR_HANDLER = 1, SCRIPT };

bool kh_load(Text script, Text *error, size_t *bytes_read) {
  lua_State *L = main_state = lua_newstate(kh_reallocate, NULL);
  disable_metamethod(L, TM_GC);
  disable_metamethod(L, TM_MODE);
  lua_gc(L, LUA_GCSTOP, 0);
  open_libraries(L);
  lua_pushcfunction(L, place_error);
  *bytes_read = 0;
  if (lua_load(L, read_byte, &(Reading){script, bytes_read}, "=" CHUNK_NAME, "t") != LUA_OK) {
    *error = check_text(L, -1);
    return false;
  }
  /* Growing these once here saves doing it for every object. */
  luaS_resize(L, twoto(luaO_ceillog2(G(L)->strt.nuse + 128)));
  lua_checkstack(L, 100);
  lua_gc(L, LUA_GCRESTART, 0);
  luaE_setdebt(G(L), -BYTES_BEFORE_COLLECTING);
  return true;
}

/* Argo CD decodes the result as JSON into a Go struct, which matches keys in any case. */
static bool is_key(lua_State *L, int at, const char *name) {
  if (lua_type(L, at) != LUA_TSTRING || lua_rawlen(L, at) != strlen(name)) return false;
  for (const char *key = lua_tostring(L, at); *name != '\0'; key++, name++)
    if (tolower(uchar(*key)) != *name) return false;
  return true;
}

/* Leaves the text on the stack, where the collector does not take it. */
static Text push_field(lua_State *L, int health, const char *name) {
  int found = lua_gettop(L) + 1;
  lua_pushstring(L, name);
  lua_rawget(L, health);
  for (lua_pushnil(L); lua_isnil(L, found) && lua_next(L, health); lua_pop(L, 1))
    if (is_key(L, -2, name)) lua_copy(L, -1, found);
  return lua_isnil(L, found) ? (Text){"", 0} : push_plain_text(L, found);
}

static bool is_empty_table(lua_State *L, int at) {
  lua_pushnil(L);
  return !lua_next(L, at);
}

void kh_run(Ending *ending) {
  lua_State *L = main_state;
  *ending = (Ending){ENDED_WITH_ERROR, {"", 0}, {"", 0}};
  srand(1);
  sethvalue(L, L->top, unread_table(L, 0));
  L->top++;
  lua_setglobal(L, "obj");
  if (lua_pcall(L, 0, LUA_MULTRET, ERROR_HANDLER) != LUA_OK) {
    ending->message = push_plain_text(L, -1);
    return;
  }
  /* Of several results, Argo CD takes the last. */
  int result = lua_gettop(L);
  lua_checkstack(L, LUA_MINSTACK);
  if (result < SCRIPT || lua_isnil(L, result) || (lua_istable(L, result) && is_empty_table(L, result))) {
    ending->kind = ENDED_WITH_NOTHING;
  } else if (lua_istable(L, result)) {
    *ending = (Ending){ENDED_WITH_HEALTH, push_field(L, result, "status"), push_field(L, result, "message")};
  } else {
    lua_pushfstring(L, CHUNK_NAME ": the result is a %s; return a table such as {status = \"Healthy\"}",
                    luaL_typename(L, result));
    ending->message = check_text(L, -1);
  }
}
