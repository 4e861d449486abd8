# A small engine, bound by luasf_add_bindings and compiled without RTTI, but for zoo/.
set(LUASF_EXECUTABLE_HINT "${PROJECT_SOURCE_DIR}/../../target/debug")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
add_subdirectory(zoo)
add_compile_options($<IF:$<CXX_COMPILER_ID:MSVC>,/GR-,-fno-rtti>)

add_subdirectory(core)
luasf_test(closing engine_host)
foreach(script IN ITEMS aggregates behaviour codecs data fuzz graph language ownership physics)
    luasf_test(${script} engine_host "${CMAKE_CURRENT_SOURCE_DIR}/scripts/${script}.lua")
endforeach()

# The runner finds this module beside its script.
add_library(engine_stage MODULE)
target_link_libraries(engine_stage PRIVATE engine_core LuaSF::LuaSF SFML::Graphics)
set_target_properties(engine_stage PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}>")
luasf_add_bindings(engine_stage MODULE stage HEADERS stage/Stage.hpp NAMESPACES stage IMPORTS core PARTS 1 STRICT)
foreach(script IN ITEMS scene.lua downcasts.lua)
    configure_file(scripts/${script} ${script} COPYONLY)
    luasf_lua_test("${CMAKE_CURRENT_BINARY_DIR}/${script}")
endforeach()
