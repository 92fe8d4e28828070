/* The `string` library: Lua's patterns, with gopher-lua's ways around them. */

static int string_format(lua_State *L) {
  Text format = check_text(L, 1);
  int count = lua_gettop(L) - 1;
  luaL_checkstack(L, count + 1, "too many arguments to format");
  Datum *arguments = lua_newuserdata(L, count * sizeof(Datum));
  for (int at = 0; at < count; at++) {
    if (lua_type(L, at + 2) == LUA_TNUMBER) {
      arguments[at] = (Datum){.kind = DATUM_NUMBER, .number = lua_tonumber(L, at + 2)};
    } else {
      arguments[at] = (Datum){.kind = DATUM_STRING, .text = push_plain_text(L, at + 2)};
    }
  }
  return push_text(L, kh_format(format, arguments, count));
}

static int string_lower(lua_State *L) { return push_text(L, kh_change_case(check_text(L, 1), false)); }
static int string_upper(lua_State *L) { return push_text(L, kh_change_case(check_text(L, 1), true)); }

/* With no position, it gives every byte. */
static int string_byte(lua_State *L) {
  if (lua_gettop(L) == 1) {
    lua_pushinteger(L, 1);
    lua_pushinteger(L, -1);
  }
  return str_byte(L);
}

/* It takes no separator. */
static int string_rep(lua_State *L) {
  lua_settop(L, 2);
  return str_rep(L);
}

/* The empty pattern is found at the start, wherever the search begins. */
static int string_find(lua_State *L) {
  if (check_text(L, 2).length == 0) lua_settop(L, 2);
  return str_find(L);
}

/* No match gives no value, rather than nil. */
static int string_match(lua_State *L) {
  int results = str_match(L);
  return lua_isnil(L, -1) ? 0 : results;
}

/* A pattern that starts with ^ is anchored, and matches once. */
static int match_at_start(lua_State *L) {
  if (lua_isnil(L, lua_upvalueindex(1))) return 0;
  lua_settop(L, 0);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_pushvalue(L, lua_upvalueindex(2));
  lua_pushnil(L);
  lua_replace(L, lua_upvalueindex(1));
  return string_match(L);
}

static int string_gmatch(lua_State *L) {
  luaL_checkstring(L, 1);
  if (luaL_checkstring(L, 2)[0] != '^') return gmatch(L);
  lua_settop(L, 2);
  lua_pushcclosure(L, match_at_start, 2);
  return 1;
}

/* In a replacement, a % before anything but a digit or a % stands for itself. */
static int string_gsub(lua_State *L) {
  if (lua_type(L, 3) == LUA_TSTRING) {
    Text given = check_text(L, 3);
    luaL_Buffer escaped;
    luaL_buffinit(L, &escaped);
    for (size_t at = 0; at < given.length; at++) {
      luaL_addchar(&escaped, given.bytes[at]);
      if (given.bytes[at] != '%' || isdigit(uchar(given.bytes[at + 1]))) continue;
      luaL_addchar(&escaped, '%');
      at += given.bytes[at + 1] == '%';
    }
    luaL_pushresult(&escaped);
    lua_replace(L, 3);
  }
  return str_gsub(L);
}

static const luaL_Reg string_functions[] = {
    {"byte", string_byte},     {"char", str_char},        {"find", string_find}, {"format", string_format},
    {"gfind", string_gmatch},  {"gmatch", string_gmatch}, {"gsub", string_gsub}, {"len", str_len},
    {"lower", string_lower},   {"match", string_match},   {"rep", string_rep},   {"reverse", str_reverse},
    {"sub", str_sub},          {"upper", string_upper},   {NULL, NULL},
};
