/* The global functions. Those that are Lua's own in gopher-lua too are taken from lbaselib.c. */

static Text check_text(lua_State *L, int argument) {
  Text text;
  text.bytes = luaL_checklstring(L, argument, &text.length);
  return text;
}

static int push_text(lua_State *L, Text text) {
  lua_pushlstring(L, text.bytes, text.length);
  return 1;
}

/* Pushes a value as text, with no metamethod. An address would differ from run to run. */
static Text push_plain_text(lua_State *L, int at) {
  if (lua_isstring(L, at)) {
    lua_pushvalue(L, at);
  } else if (lua_isnil(L, at) || lua_isboolean(L, at)) {
    lua_pushstring(L, lua_isnil(L, at) ? "nil" : lua_toboolean(L, at) ? "true" : "false");
  } else {
    lua_pushfstring(L, "%s: 0x%d", luaL_typename(L, at), (int)kh_identity(lua_topointer(L, at)));
  }
  return check_text(L, -1);
}

static void push_as_text(lua_State *L, int at) {
  if (!luaL_callmeta(L, at, "__tostring")) push_plain_text(L, at);
}

static int base_tostring(lua_State *L) {
  luaL_checkany(L, 1);
  push_as_text(L, 1);
  return 1;
}

static int base_tonumber(lua_State *L) {
  luaL_checkany(L, 1);
  double number;
  if (lua_type(L, 1) == LUA_TNUMBER) {
    lua_settop(L, 1);
  } else if (lua_isstring(L, 1) && kh_tonumber(check_text(L, 1), luaL_optint(L, 2, 0), &number)) {
    lua_pushnumber(L, number);
  } else {
    lua_pushnil(L);
  }
  return 1;
}

static int base_print(lua_State *L) {
  int count = lua_gettop(L);
  luaL_Buffer line;
  luaL_buffinit(L, &line);
  for (int at = 1; at <= count; at++) {
    if (at > 1) luaL_addchar(&line, '\t');
    push_as_text(L, at);
    luaL_checkstring(L, -1);
    luaL_addvalue(&line);
  }
  luaL_pushresult(&line);
  kh_print(check_text(L, -1));
  return 0;
}

/* Neither `pairs` nor `ipairs` looks for a metamethod. */
static int iterate(lua_State *L, lua_CFunction step) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_pushcfunction(L, step);
  lua_pushvalue(L, 1);
  return 3;
}

static int base_pairs(lua_State *L) {
  int results = iterate(L, luaB_next);
  lua_pushnil(L);
  return results;
}

static int base_ipairs(lua_State *L) {
  int results = iterate(L, ipairsaux);
  lua_pushinteger(L, 0);
  return results;
}

static int base_unpack(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  int64_t first = luaL_optint(L, 2, 1), count = luaL_optint(L, 3, lua_rawlen(L, 1)) - first + 1;
  if (count <= 0) return 0;
  luaL_checkstack(L, count < LUAI_MAXSTACK ? count : LUAI_MAXSTACK, "too many results to unpack");
  for (int at = 0; at < count; at++) lua_rawgeti(L, 1, first + at);
  return count;
}

/* Memory in use would tell one run from another. */
static int base_collectgarbage(lua_State *L) {
  lua_gc(L, LUA_GCCOLLECT, 0);
  return 0;
}

/* Source only: a binary chunk could break out of Lua's own checks. */
static int load_source(lua_State *L, Text source, const char *name) {
  const char *chunk_name = lua_pushfstring(L, "=%s", name);
  source = kh_plain_escapes(source);
  if (luaL_loadbufferx(L, source.bytes, source.length, chunk_name, "t") == LUA_OK) return 1;
  lua_pushnil(L);
  lua_insert(L, -2);
  return 2;
}

static int base_loadstring(lua_State *L) { return load_source(L, check_text(L, 1), luaL_optstring(L, 2, "<string>")); }

static int base_load(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  const char *name = luaL_optstring(L, 2, "?");
  luaL_Buffer source;
  luaL_buffinit(L, &source);
  for (;;) {
    lua_pushvalue(L, 1);
    lua_call(L, 0, 1);
    if (lua_isnil(L, -1) || check_text(L, -1).length == 0) break;
    luaL_addvalue(&source);
  }
  lua_pop(L, 1);
  luaL_pushresult(&source);
  return load_source(L, check_text(L, -1), name);
}

static int base_require(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  lua_getfield(L, LUA_REGISTRYINDEX, "_LOADED");
  lua_getfield(L, -1, name);
  return lua_isnil(L, -1) ? luaL_error(L, "module %s not found; a script can load no file", name) : 1;
}

static const luaL_Reg base_functions[] = {
    {"assert", luaB_assert},
    {"collectgarbage", base_collectgarbage},
    {"error", luaB_error},
    {"getmetatable", luaB_getmetatable},
    {"ipairs", base_ipairs},
    {"load", base_load},
    {"loadstring", base_loadstring},
    {"next", luaB_next},
    {"pairs", base_pairs},
    {"pcall", luaB_pcall},
    {"print", base_print},
    {"rawequal", luaB_rawequal},
    {"rawget", luaB_rawget},
    {"rawset", luaB_rawset},
    {"require", base_require},
    {"select", luaB_select},
    {"setmetatable", luaB_setmetatable},
    {"tonumber", base_tonumber},
    {"tostring", base_tostring},
    {"type", luaB_type},
    {"unpack", base_unpack},
    {"xpcall", luaB_xpcall},
    {NULL, NULL},
};
