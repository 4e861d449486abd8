# Scripts that use the real SFML and check what comes back. They write their files in this build folder.
set(root "${PROJECT_SOURCE_DIR}/../..")

foreach(script IN ITEMS audio batches calls conversions drawing errors events images names network operators packets shaders spellings streams vectors)
    luasf_lua_test(${script}.lua)
endforeach()
luasf_lua_test(text.lua "${LUASF_TEST_FONT}")
luasf_lua_test(stub.lua "${LUASF_SOURCE_DIR}/LuaSF.d.lua")
luasf_lua_test(http.lua ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:LuaSF_runner> "${CMAKE_CURRENT_SOURCE_DIR}/http_server.lua")
luasf_lua_test(game.lua "${root}/examples/game" "${LUASF_TEST_FONT}")
luasf_lua_test(tour.lua "${root}/examples/tour" "${LUASF_TEST_FONT}")
luasf_lua_test(samples.lua
    README.md docs/games.md docs/lua.md docs/additions.md docs/callbacks.md docs/scripting.md docs/migrating.md)
set_tests_properties(sfml/samples PROPERTIES WORKING_DIRECTORY "${root}")

# As on a Lua whose stack LuaGlue does not know.
foreach(script IN ITEMS batches calls conversions operators vectors)
    luasf_test(${script}-without-shortcuts LuaSF_runner "${CMAKE_CURRENT_SOURCE_DIR}/${script}.lua")
    set_property(TEST sfml/${script}-without-shortcuts APPEND PROPERTY ENVIRONMENT LUAGLUE_NO_SHORTCUTS=1)
endforeach()

# Text and paths are UTF-8 whatever the locale.
get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT LC_ALL=C)
