#include "Plugin.hpp"

#include <stdexcept>

namespace plugin {

void open(lua_glue::StateView lua) {
    const auto row = lua_glue::BindClass<Row>(lua.globals(), "Row");
    lua_glue::BindMethod(row, "first", [](const Row& self) { return self.cells[0]; });
    lua.set_function("explode", [] { throw std::logic_error("from the plugin"); });
}

unsigned long sum(const lua_glue::Object& row) {
    const auto& cells = row.as<const Row&>().cells;
    return cells[0] + cells[1] + cells[2];
}

lua_glue::Object makeRow(lua_glue::StateView lua) { return MakeObject(lua, Row{{4, 5, 6}}); }

}  // namespace plugin
