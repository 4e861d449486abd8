# The scripts run from a folder with an awkward name, beside the native module `probe`.
set(folder "${CMAKE_CURRENT_BINARY_DIR}/é 中@")

add_library(probe MODULE Probe.cpp)
target_link_libraries(probe PRIVATE LuaGlue::LuaGlue)
set_target_properties(probe PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "$<1:${folder}>")

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/scripts" scripts/*.lua)
foreach(file IN LISTS files)
    configure_file(scripts/${file} "${folder}/${file}" COPYONLY)
endforeach()

# Tests the runner's exit status, and its stdout and stderr together against a regular expression.
function(expect_run name status output)
    luasf_test(${name} "${CMAKE_COMMAND}" "-DSTATUS=${status}" "-DOUTPUT=${output}"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/Expect.cmake" -- ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:LuaSF_runner> ${ARGN})
endfunction()

set(endings "${folder}/endings.lua")
set(shutdown "quiesced\nluasf: probe: at quiesce\nfinalized after shutdown\n$")

expect_run(usage 2 "^luasf: usage: ")
expect_run(missing_script 1 "^luasf: cannot open [^\n]*absent.lua" absent.lua)
expect_run(arguments_and_modules 0 "^$" "${folder}/environment.lua" "two words" "é中" --flag)
expect_run(return 0 "^${shutdown}" "${endings}" return)
expect_run(error 1 "^luasf: [^\n]*endings.lua:[0-9]+: broken\nstack traceback:\n.*main chunk.*\n${shutdown}" "${endings}" error)
expect_run(error_object 1 "^luasf: described\nstack traceback:" "${endings}" errorObject)
expect_run(exit 3 "^${shutdown}" "${endings}" exit)
expect_run(exit_in_coroutine 1 "^${shutdown}" "${endings}" exitInCoroutine)
expect_run(exit_in_finalizer 4 "^quiesced\nluasf: probe: at quiesce\n$" "${endings}" exitInFinalizer)
expect_run(exit_on_native_thread 5 "^luasf: probe: last words\n$" "${endings}" exitOnNativeThread)
expect_run(error_while_running 0 "^luasf: probe: early\nstill running\n${shutdown}" "${endings}" errorWhileRunning)
