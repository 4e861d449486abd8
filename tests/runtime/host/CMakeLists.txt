luasf_test_program(abi SOURCES Abi.cpp LIBRARIES LuaSF::LuaSF LuaSF_lua_shared)
target_compile_definitions(abi PRIVATE GENERATED_STUB="${LUASF_SOURCE_DIR}/LuaSF.d.lua")
luasf_test_program(shortcuts SOURCES Shortcuts.cpp LIBRARIES LuaSF::LuaSF LuaSF_lua_shared)
luasf_test(no-shortcuts shortcuts)
set_property(TEST host/no-shortcuts APPEND PROPERTY ENVIRONMENT LUAGLUE_NO_SHORTCUTS=1)
luasf_test_program(require SOURCES Require.cpp LIBRARIES LuaSF_lua_shared ARGS $<TARGET_FILE:LuaSF>)
target_compile_features(require PRIVATE cxx_std_17)
add_dependencies(require LuaSF)

# A host may be older than the library.
add_library(header_in_cxx17 OBJECT HeaderInCxx17.cpp)
target_include_directories(header_in_cxx17 PRIVATE "${LUASF_SOURCE_DIR}/include")
set_target_properties(header_in_cxx17 PROPERTIES CXX_STANDARD 17)
