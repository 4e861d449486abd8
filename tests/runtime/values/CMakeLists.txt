# The value API and registration at run time, compiled without RTTI. Only Sfml.cpp needs more than LuaGlue.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
add_compile_options($<IF:$<CXX_COMPILER_ID:MSVC>,/GR-,-fno-rtti>)
add_compile_options($<$<CXX_COMPILER_ID:MSVC>:/bigobj>)

add_library(values_plugin SHARED Plugin.cpp)
target_link_libraries(values_plugin PUBLIC LuaGlue::LuaGlue)

luasf_test_program(values SOURCES main.cpp Handles.cpp Registration.cpp Lifetimes.cpp LIBRARIES values_plugin)
luasf_test(no-shortcuts values)
set_property(TEST values/no-shortcuts APPEND PROPERTY ENVIRONMENT LUAGLUE_NO_SHORTCUTS=1)

luasf_test_program(values-unchecked SOURCES main.cpp Unchecked.cpp LIBRARIES LuaGlue::LuaGlue)
set(unchecked "LuaGlue: unchecked error: ")
set_tests_properties(values/values-unchecked PROPERTIES
    PASS_REGULAR_EXPRESSION "${unchecked}discarded[\r\n]+${unchecked}wrapped[\r\n]+${unchecked}chained[\r\n]+1 tests passed"
    FAIL_REGULAR_EXPRESSION "error: (asked|read|thrown|passed on)")

# This program replaces operator new, which ThreadSanitizer's runtime also defines and does not let a program replace.
if(NOT LUASF_SANITIZE MATCHES "thread")
    luasf_test_program(values-exhaustion SOURCES main.cpp Exhaustion.cpp LIBRARIES LuaGlue::LuaGlue)
endif()
luasf_test_program(values-sfml SOURCES main.cpp Sfml.cpp
    LIBRARIES LuaSF::LuaSF LuaSF_lua_shared SFML::Graphics SFML::Audio)
luasf_test_program(values-example SOURCES ../../../examples/values/main.cpp LIBRARIES LuaSF::LuaSF SFML::Graphics)
set_property(TEST values/values-example PROPERTY PASS_REGULAR_EXPRESSION "Cave, 3 lives.*Come in.*health 11, a bat at 2")
