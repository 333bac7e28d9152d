// Lua runs a script of tables, strings and calls.
// package: lua5.4
// build: -Isrc src/!(lua|luac|linit|loadlib|liolib|loslib).c
#include <lauxlib.h>
#include <lualib.h>

static const char script[] =
    "local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end\n"
    "local t = {} for i = 1, 100000 do t[i] = i * 7919 % 10007 end table.sort(t)\n"
    "local words = {} for i = 1, 100000 do local k = 'w' .. t[i] words[k] = (words[k] or 0) + 1 "
    "end\n"
    "assert(fib(29) == 514229 and words.w1 > 0)";

int main(void) {
  lua_State *lua = luaL_newstate();
  luaL_requiref(lua, "_G", luaopen_base, 1);
  luaL_requiref(lua, "table", luaopen_table, 1);
  if (luaL_dostring(lua, script))
    __builtin_trap();
  lua_close(lua);
  return 0;
}
