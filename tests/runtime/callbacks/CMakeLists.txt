set(libraries LuaSF::LuaSF LuaSF_lua_shared SFML::Audio SFML::Graphics)
luasf_test_program(bridges LIBRARIES ${libraries}
    SOURCES main.cpp Generic.cpp Effect.cpp EffectThreads.cpp Transfers.cpp Notifications.cpp Recorder.cpp
        ../support/AllocationCount.cpp)
# It is there for the sanitizers, and would take minutes in an emulator.
if(LUASF_SANITIZE)
    luasf_test_program(cycles SOURCES main.cpp Cycles.cpp LIBRARIES ${libraries})
endif()
luasf_test_program(threaded-host SOURCES ../../../examples/threaded-host/main.cpp LIBRARIES ${libraries})

set(scripts "${CMAKE_CURRENT_SOURCE_DIR}/scripts")
add_executable(script-host ScriptHost.cpp)
target_link_libraries(script-host PRIVATE ${libraries})
foreach(name IN ITEMS effects glyphs network drawables streams sound_streams recorders)
    luasf_test(${name} script-host "${scripts}" ${name} "${LUASF_TEST_FONT}")
endforeach()

# SFML has no switch for the null capture device, but falls back on it when no sound library loads. Empty files in their
# place also keep these tests off real speakers and microphones.
set(silence "${CMAKE_CURRENT_BINARY_DIR}/silence")
foreach(library IN ITEMS asound.so asound.so.2 jack.so jack.so.0 pulse.so pulse.so.0)
    file(CONFIGURE OUTPUT "${silence}/lib${library}" CONTENT "")
endforeach()
set_property(TEST callbacks/bridges callbacks/recorders callbacks/threaded-host
    APPEND PROPERTY ENVIRONMENT "LD_LIBRARY_PATH=${silence}")

luasf_lua_test(scripts/isolated.lua "${scripts}/isolated_effect.lua")
luasf_test(sftp bash "${CMAKE_CURRENT_SOURCE_DIR}/with-sftp-server.sh"
    ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:script-host> "${scripts}" sftp)
