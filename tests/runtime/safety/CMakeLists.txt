# The promises of docs/safety.md. Most of these tests have their teeth under the sanitizers.
foreach(script IN ITEMS contexts coroutines extensions finalizers lifetimes limits memory references sounds sockets windows)
    luasf_lua_test(${script}.lua "${LUASF_TEST_FONT}")
endforeach()
luasf_test_program(exhaustion SOURCES Exhaustion.cpp LIBRARIES LuaSF::LuaSF LuaSF_lua_shared)
target_include_directories(exhaustion PRIVATE ../support)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    luasf_lua_test(headless.lua "${LUASF_TEST_FONT}")
    set_property(TEST safety/headless APPEND PROPERTY ENVIRONMENT DISPLAY=)
    luasf_test(descriptors prlimit --nofile=128 ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:LuaSF_runner>
        "${CMAKE_CURRENT_SOURCE_DIR}/descriptors.lua" "${LUASF_TEST_FONT}")
    luasf_lua_test(shaders.lua)
    set_property(TEST safety/shaders APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=max_free_fill_size=1000000:free_fill_byte=0)
    luasf_lua_test(soundless.lua)
    set_property(TEST safety/soundless APPEND PROPERTY ENVIRONMENT
        "ALSA_CONFIG_PATH=${CMAKE_CURRENT_SOURCE_DIR}/soundless.conf" PULSE_SERVER=unix:/dev/null)
    # That folder hides the sound libraries.
    luasf_lua_test(recorder.lua)
    set_property(TEST safety/recorder APPEND PROPERTY ENVIRONMENT "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/callbacks/silence")
endif()

get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT "LUA_PATH=${PROJECT_SOURCE_DIR}/sfml/?.lua")
