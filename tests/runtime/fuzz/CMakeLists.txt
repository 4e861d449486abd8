# Random calls to the whole API. For a longer run, see run.sh.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    luasf_test(fuzz "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${LUASF_SOURCE_DIR}/LuaSF.d.lua" "${LUASF_TEST_FONT}" 20000 1
        ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:LuaSF_runner>)

    # The sanitizer's allocator gives an exact count of bytes.
    if(LUASF_SANITIZE MATCHES "address")
        add_library(meter MODULE Meter.cpp)
        target_link_libraries(meter PRIVATE LuaGlue::LuaGlue ${CMAKE_DL_LIBS})
        set_target_properties(meter PROPERTIES PREFIX "")
        luasf_test(growth "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${LUASF_SOURCE_DIR}/LuaSF.d.lua" "${LUASF_TEST_FONT}" 64 1
            $<TARGET_FILE:LuaSF_runner>)
        set_property(TEST fuzz/growth APPEND PROPERTY ENVIRONMENT FUZZ_SCRIPT=growth.lua "LUA_CPATH=$<TARGET_FILE_DIR:meter>/?.so")
    endif()
endif()
