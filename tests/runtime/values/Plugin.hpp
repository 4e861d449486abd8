#pragma once

// A second shared library, which shares nothing with the program but LuaGlue.

#include <LuaGlue/LuaGlue.hpp>
#include <LuaGlue/Module.hpp>

#if defined(values_plugin_EXPORTS) || !defined(_WIN32)
#define PLUGIN_API LUAGLUE_MODULE_EXPORT
#else
#define PLUGIN_API
#endif

namespace plugin {

template <class T, int N>
struct Grid {
    T cells[N] = {};
};

using Row = Grid<unsigned long, 3>;

/// Binds Row, and a global function that throws.
PLUGIN_API void open(lua_glue::StateView lua);
PLUGIN_API unsigned long sum(const lua_glue::Object& row);
PLUGIN_API lua_glue::Object makeRow(lua_glue::StateView lua);

}  // namespace plugin
