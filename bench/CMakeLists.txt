# The benchmarks, built against a collected package. run.sh configures this project.
cmake_minimum_required(VERSION 3.21...3.31)
project(LuaSFBench LANGUAGES CXX)

set(BENCH_PACKAGE "" CACHE PATH "A collected Release package of LuaSF")
set(BENCH_SOL2 "" CACHE PATH "sol2's folder of headers, which holds sol.hpp")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_subdirectory("${BENCH_PACKAGE}" LuaSF)

# sol2 lies among another system's headers, which must stay out of the search path.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${BENCH_SOL2}" "${PROJECT_BINARY_DIR}/include/sol" SYMBOLIC)

# A peer gets LuaSF's own compiler options, and the same Lua and SFML libraries.
function(add_peer name source)
    add_library(${name} SHARED peers/${source})
    target_compile_definitions(${name} PRIVATE ${ARGN})
    target_include_directories(${name} SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/include")
    target_link_libraries(${name} PRIVATE LuaSF::Lua SFML::Graphics SFML::Network SFML::System)
    luaglue_tune_target(${name})
endfunction()

add_peer(sol2_safe Sol2.cpp OPEN_SOL2=openSol2Safe SOL_ALL_SAFETIES_ON=1)
add_peer(sol2_unchecked Sol2.cpp OPEN_SOL2=openSol2Unchecked SOL_ALL_SAFETIES_ON=0)
add_peer(sol2_features Sol2Features.cpp SOL_ALL_SAFETIES_ON=1)
add_peer(floor Floor.cpp)
add_peer(values_sol2 ValuesSol2.cpp SOL_ALL_SAFETIES_ON=1)
add_peer(values_luaglue ValuesLuaGlue.cpp)
target_link_libraries(values_luaglue PRIVATE LuaGlue::LuaGlue)

set(model "${PROJECT_SOURCE_DIR}/../tests/runtime/fuzz/model.lua")
add_custom_command(OUTPUT SweepCases.cpp
    COMMAND "${LUASF_RUNTIME_DIR}/luasf-run" "${PROJECT_SOURCE_DIR}/sweep/generate.lua"
        "${model}" "${LUASF_STUB_FILE}" "${PROJECT_BINARY_DIR}/SweepCases.cpp"
    DEPENDS sweep/generate.lua sweep/fixtures.lua "${model}" "${LUASF_STUB_FILE}"
    VERBATIM)
# The sweep also calls what SFML has deprecated.
set_source_files_properties("${PROJECT_BINARY_DIR}/SweepCases.cpp" PROPERTIES COMPILE_OPTIONS -w)
find_file(BENCH_FONT DejaVuSans.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH
    PATHS "${BENCH_SOL2}/../../share/fonts" /usr/share/fonts PATH_SUFFIXES truetype/dejavu)

file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp)
add_executable(bench ${sources} "${PROJECT_BINARY_DIR}/SweepCases.cpp")
target_include_directories(bench PRIVATE harness)
target_compile_definitions(bench PRIVATE BENCH_DIR="${PROJECT_SOURCE_DIR}" BENCH_FONT="${BENCH_FONT}")
target_compile_options(bench PRIVATE -Wall -Wextra)
target_link_libraries(bench PRIVATE LuaSF::LuaSF LuaSF::Lua SFML::Graphics SFML::Window SFML::Audio SFML::Network SFML::System
    sol2_safe sol2_unchecked sol2_features floor values_sol2 values_luaglue)
# The hand-written sides of the effect and of the tables call Lua the way that LuaSF does.
luaglue_tune_target(bench)
