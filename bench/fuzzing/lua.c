// Runs a script that uses most of Lua, and then the input as a chunk, for a bounded time.
#include <lauxlib.h>
#include <lualib.h>
#include <stdint.h>

static const char script[] =
    "local t = {} for i = 1, 50 do t[i] = (i * 7919) % 31 end table.sort(t)\n"
    "local s = table.concat(t, ','):gsub('%d+', function(d) return ('%5.2f'):format(d / 3) end)\n"
    "assert(s:find('(%d)%.%d+,') and #s:upper():reverse():rep(3, '-') > 0)\n"
    "assert(string.unpack('<i4z', string.pack('<i4z', -5, 'text')) == -5)\n"
    "local co = coroutine.wrap(function(a) while true do a = coroutine.yield(a * 2) end end)\n"
    "assert(co(1) + co(2.5) == 7 and not pcall(error, {}) and utf8.len('h\\u{e9}') == 2)\n"
    "local o = setmetatable({}, {__index = function(_, k) return k end, __gc = function() end,\n"
    "                            __close = function() end})\n"
    "do local c <close> = o assert(c.key == 'key') end\n"
    "local function depth(n) return n == 0 and 0 or 1 + depth(n - 1) end assert(depth(300) == "
    "300)\n"
    "assert(load(string.dump(function(...) return select('#', ...) end), 'f', 'b')(1, 2) == 2)\n"
    "assert(math.tointeger(2 ^ 40) >> 38 == 4 and math.floor(-3.5) == -4 and 1 << 63 < 0)\n"
    "collectgarbage('generational') collectgarbage() collectgarbage('incremental')\n";

static void stop(lua_State *lua, lua_Debug *place) {
  (void)place;
  luaL_error(lua, "out of time");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const luaL_Reg libraries[] = {{"_G", luaopen_base},     {"coroutine", luaopen_coroutine},
                                       {"table", luaopen_table}, {"string", luaopen_string},
                                       {"math", luaopen_math},   {"utf8", luaopen_utf8}};
  lua_State *lua = luaL_newstate();
  for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
    luaL_requiref(lua, libraries[i].name, libraries[i].func, 1);
  if (luaL_dostring(lua, script))
    __builtin_trap();
  lua_sethook(lua, stop, LUA_MASKCOUNT, 1000);
  if (luaL_loadbufferx(lua, (const char *)data, size, "input", "t") == LUA_OK)
    lua_pcall(lua, 0, 0, 0);
  lua_close(lua);
  return 0;
}
