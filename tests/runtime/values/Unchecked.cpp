// CMakeLists.txt checks what this prints to stderr: each unchecked error once, and no checked one.

#include <functional>

#include "Fixtures.hpp"

using namespace lua_glue;

TEST(an_error_that_nobody_checks_is_printed) {
    const Lua lua;
    SetErrorHandler(lua, [](lua_State* /*state*/) { return 1; });
    const Function fail = lua.run("return function(text) error(text, 0) end");
    CHECK(!fail("asked"));
    CHECK_EQ(fail("read").error(), "read");
    CHECK_THROWS("thrown", fail("thrown").get<int>());
    CHECK(!fail("passed on")());

    fail("discarded");
    const std::function<void(const char*)> wrapped = fail;
    wrapped("wrapped");
    fail("chained")();
}
