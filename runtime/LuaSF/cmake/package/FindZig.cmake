# Sets LUASF_ZIG for toolchain.cmake. The zig must be of the series that built the package, to have the same C++ runtime.

string(REGEX MATCH "^[0-9]+[.][0-9]+" luasf_zig_series "${LUASF_ZIG_VERSION}")
set(luasf_zigs zig python-zig)
foreach(python IN ITEMS python3 python py)
    execute_process(COMMAND ${python} -X utf8 -c "import shutil, ziglang; print(shutil.which('zig', path=ziglang.__path__[0]), end='')"
        OUTPUT_VARIABLE luasf_zig ERROR_QUIET ENCODING UTF8 WORKING_DIRECTORY "${CMAKE_ROOT}")
    list(APPEND luasf_zigs ${luasf_zig})
endforeach()
# The folders into which the command that `luasf doctor` suggests installs zig, on each system.
foreach(data IN ITEMS "$ENV{XDG_DATA_HOME}" "$ENV{HOME}/.local/share" "$ENV{HOME}/Library/Application Support" "$ENV{LOCALAPPDATA}")
    list(APPEND luasf_zigs "${data}/luasf/zig/ziglang/zig")
endforeach()
foreach(zig IN LISTS luasf_zigs)
    string(REPLACE "\\" "/" zig "${zig}")
    get_filename_component(zig "${zig}" PROGRAM)
    execute_process(COMMAND "${zig}" version OUTPUT_VARIABLE luasf_zig_found ERROR_QUIET)
    if(luasf_zig_found MATCHES "^${luasf_zig_series}[.]")
        set(LUASF_ZIG "${zig}" CACHE FILEPATH "The zig program" FORCE)
        break()
    endif()
endforeach()
if(NOT LUASF_ZIG)
    message(FATAL_ERROR "This package needs zig ${luasf_zig_series}. Put it on PATH, install the Python package "
        "ziglang==${LUASF_ZIG_VERSION}, or give its path as -DLUASF_ZIG=FILE.")
endif()
