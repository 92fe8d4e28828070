/* The `os` library: the host's clock, in UTC, and nothing else. */

static int32_t date_field(lua_State *L, const char *name, int32_t absent) {
  lua_getfield(L, 1, name);
  double number = absent;
  /* Fields cut from a timestamp are strings such as "08", which is not octal here. */
  if (lua_type(L, -1) == LUA_TSTRING) kh_tonumber(check_text(L, -1), 0, &number);
  if (lua_type(L, -1) == LUA_TNUMBER) number = lua_tonumber(L, -1);
  lua_pop(L, 1);
  return (int32_t)number;
}

static int os_time(lua_State *L) {
  double time;
  if (lua_isnoneornil(L, 1)) {
    time = kh_now();
  } else {
    luaL_checktype(L, 1, LUA_TTABLE);
    Civil civil = {
        .year = date_field(L, "year", -1),
        .month = date_field(L, "month", -1),
        .day = date_field(L, "day", -1),
        .hour = date_field(L, "hour", 12),
        .minute = date_field(L, "min", 0),
        .second = date_field(L, "sec", 0),
    };
    luaL_argcheck(L, kh_time(&civil, &time), 1, "the year is out of range");
  }
  lua_pushnumber(L, time);
  return 1;
}

static void set_number(lua_State *L, const char *name, double number) {
  lua_pushnumber(L, number);
  lua_setfield(L, -2, name);
}

static int os_date(lua_State *L) {
  Text format;
  format.bytes = luaL_optlstring(L, 1, "%c", &format.length);
  while (format.bytes[0] == '!') format.bytes++, format.length--;
  Civil civil;
  double time = lua_isnone(L, 2) ? kh_now() : luaL_checknumber(L, 2);
  luaL_argcheck(L, kh_civil(time, &civil), 2, "the time is out of range");
  if (format.bytes[0] != '*' || format.bytes[1] != 't') return push_text(L, kh_date(format, &civil));
  lua_newtable(L);
  set_number(L, "year", civil.year);
  set_number(L, "month", civil.month);
  set_number(L, "day", civil.day);
  set_number(L, "hour", civil.hour);
  set_number(L, "min", civil.minute);
  set_number(L, "sec", civil.second);
  set_number(L, "wday", civil.weekday + 1);
  set_number(L, "yday", 0); /* as in gopher-lua */
  lua_pushboolean(L, false);
  lua_setfield(L, -2, "isdst");
  return 1;
}

static int os_difftime(lua_State *L) {
  lua_pushnumber(L, trunc(luaL_checknumber(L, 1)) - trunc(luaL_checknumber(L, 2)));
  return 1;
}

static const luaL_Reg os_functions[] = {{"date", os_date}, {"difftime", os_difftime}, {"time", os_time}, {NULL, NULL}};
