# Random calls to the whole API. For a longer run, see run.sh.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    luasf_test(fuzz "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${LUASF_SOURCE_DIR}/LuaSF.d.lua" "${LUASF_TEST_FONT}" 20000 1
        ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:LuaSF_runner>)
endif()
