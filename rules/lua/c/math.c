/* Where gopher-lua's `math` is not Lua's. */

static int math_modulo(lua_State *L) {
  lua_pushnumber(L, modulo(luaL_checknumber(L, 1), luaL_checknumber(L, 2)));
  return 1;
}

/* It takes no base. */
static int math_natural_log(lua_State *L) {
  lua_settop(L, 1);
  return math_log(L);
}

static const luaL_Reg math_changes[] = {{"log", math_natural_log}, {"mod", math_modulo}, {NULL, NULL}};
