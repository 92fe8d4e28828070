/* The `table` library. gopher-lua's forgives positions that Lua's refuses, and its sort takes
 * any comparison. */

static int check_list(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  return lua_rawlen(L, 1);
}

static void copy_item(lua_State *L, int from_list, int from, int to_list, int to) {
  lua_rawgeti(L, from_list, from);
  lua_rawseti(L, to_list, to);
}

static int list_length(lua_State *L) {
  lua_pushinteger(L, check_list(L));
  return 1;
}

static int list_insert(lua_State *L) {
  int length = check_list(L), position = length + 1;
  if (lua_gettop(L) < 2) return luaL_error(L, "wrong number of arguments");
  if (lua_gettop(L) > 2) {
    position = luaL_checkint(L, 2);
    lua_settop(L, 3);
  }
  for (int at = length; position > 0 && at >= position; at--) copy_item(L, 1, at, 1, at + 1);
  lua_rawseti(L, 1, position);
  return 0;
}

static int list_remove(lua_State *L) {
  int length = check_list(L), position = luaL_optint(L, 2, length);
  if (length == 0 || position > length) {
    lua_pushnil(L);
    return 1;
  }
  if (position < 1) position = length;
  lua_rawgeti(L, 1, position);
  for (; position <= length; position++) copy_item(L, 1, position + 1, 1, position);
  return 1;
}

static int list_concat(lua_State *L) {
  int length = check_list(L), first = luaL_optint(L, 3, 1), last = luaL_optint(L, 4, length);
  Text separator;
  separator.bytes = luaL_optlstring(L, 2, "", &separator.length);
  if (lua_gettop(L) == 3 && (first < 1 || first > length)) last = 0;
  if (first > length) first = length;
  if (first < 1) first = 1;
  if (last > length) last = length;
  luaL_Buffer joined;
  luaL_buffinit(L, &joined);
  for (int at = first; at <= last; at++) {
    if (at > first) luaL_addlstring(&joined, separator.bytes, separator.length);
    lua_rawgeti(L, 1, at);
    if (!lua_isstring(L, -1))
      return luaL_error(L, "invalid value (%s) at index %d in table for concat", luaL_typename(L, -1), at);
    luaL_addvalue(&joined);
  }
  luaL_pushresult(&joined);
  return 1;
}

/* The stack slots of `sort`. */
enum { LIST = 1, COMPARISON, LEFT_HALF };

/* Go sorts this many by insertion, which fixes the order of equal items. */
#define SHORT_LIST 12

static bool comes_before(lua_State *L, int list, int at, int other_list, int other_at) {
  lua_pushvalue(L, COMPARISON);
  lua_rawgeti(L, list, at);
  lua_rawgeti(L, other_list, other_at);
  if (lua_isnil(L, COMPARISON)) {
    bool is_less = lua_compare(L, -2, -1, LUA_OPLT);
    lua_pop(L, 3);
    return is_less;
  }
  lua_call(L, 2, 1);
  bool is_before = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return is_before;
}

static void sort_by_insertion(lua_State *L, int first, int last) {
  for (int next = first + 1; next <= last; next++) {
    for (int at = next; at > first && comes_before(L, LIST, at, LIST, at - 1); at--) {
      lua_rawgeti(L, LIST, at);
      copy_item(L, LIST, at - 1, LIST, at);
      lua_rawseti(L, LIST, at - 1);
    }
  }
}

static void sort_by_merging(lua_State *L, int first, int last) {
  if (last - first < SHORT_LIST) return sort_by_insertion(L, first, last);
  int half = (last - first + 1) / 2, right = first + half;
  sort_by_merging(L, first, right - 1);
  sort_by_merging(L, right, last);
  for (int at = 0; at < half; at++) copy_item(L, LIST, first + at, LEFT_HALF, at + 1);
  for (int left = 1, to = first; left <= half; to++) {
    if (right <= last && comes_before(L, LIST, right, LEFT_HALF, left)) {
      copy_item(L, LIST, right++, LIST, to);
    } else {
      copy_item(L, LEFT_HALF, left++, LIST, to);
    }
  }
}

static int list_sort(lua_State *L) {
  int length = check_list(L);
  if (!lua_isnone(L, COMPARISON)) luaL_checktype(L, COMPARISON, LUA_TFUNCTION);
  lua_settop(L, COMPARISON);
  lua_newtable(L);
  sort_by_merging(L, 1, length);
  return 0;
}

static const luaL_Reg table_functions[] = {
    {"concat", list_concat}, {"getn", list_length}, {"insert", list_insert}, {"maxn", list_length},
    {"remove", list_remove}, {"sort", list_sort},   {NULL, NULL},
};
