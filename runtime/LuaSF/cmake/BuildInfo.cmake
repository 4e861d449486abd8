# Writes build-info-CONFIG.json: the platform, tools and files that CMake chose, for luasf to read.

function(luasf_json_string result text)
    string(REGEX REPLACE "([\\\"])" "\\\\\\1" text "${text}")
    if(text STREQUAL "")
        set(${result} null PARENT_SCOPE)
    else()
        set(${result} "\"${text}\"" PARENT_SCOPE)
    endif()
endfunction()

function(luasf_json_array result)
    set(items "")
    foreach(item IN LISTS ARGN)
        luasf_json_string(item "${item}")
        list(APPEND items "${item}")
    endforeach()
    list(JOIN items ", " items)
    set(${result} "[${items}]" PARENT_SCOPE)
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/Platform.cmake")
string(TOLOWER ${luasf_library_type} linkage)

file(STRINGS "${LUASF_SFML_ROOT}/include/SFML/Config.hpp" lines REGEX "^#define SFML_VERSION_(MAJOR|MINOR|PATCH)")
string(REGEX MATCHALL "[0-9]+" sfml_version "${lines}")
list(JOIN sfml_version "." sfml_version)

set(runner null)
if(TARGET LuaSF_runner)
    luasf_json_string(runner "$<TARGET_FILE:LuaSF_runner>")
endif()
get_property(artifacts GLOBAL PROPERTY LUASF_PACKAGED_TARGETS)
if(TARGET LuaSF_luac)
    list(APPEND artifacts LuaSF_luac)
endif()
list(TRANSFORM artifacts REPLACE ".+" "$<TARGET_FILE:\\0>")

set(dependency_dirs "")
if(FETCHCONTENT_BASE_DIR)
    string(REGEX REPLACE "([][*?])" "[\\1]" base "${FETCHCONTENT_BASE_DIR}")
    file(GLOB names RELATIVE "${FETCHCONTENT_BASE_DIR}" "${base}/*-src")
    include(FetchContent)
    # An earlier configure run may have unpacked dependencies that this run does not use.
    foreach(folder IN LISTS names)
        string(REGEX REPLACE "-src$" "" name "${folder}")
        FetchContent_GetProperties(${name} POPULATED is_used)
        if(is_used)
            list(APPEND dependency_dirs "${FETCHCONTENT_BASE_DIR}/${folder}")
        endif()
    endforeach()
endif()

luasf_json_array(artifacts ${artifacts})
luasf_json_array(compiler_runtime ${luasf_compiler_runtime})
luasf_json_array(dependency_dirs ${dependency_dirs})
luasf_json_array(emulator ${CMAKE_CROSSCOMPILING_EMULATOR})
luasf_json_string(sysroot "${CMAKE_SYSROOT}")
luasf_json_string(zig_library "${LUASF_ZIG_LIBRARY}")
luasf_json_string(sfml_root "${LUASF_SFML_ROOT}")

file(GENERATE OUTPUT "build-info-$<CONFIG>.json" CONTENT "{
  \"platform\": {
    \"os\": \"${luasf_os}\",
    \"arch\": \"${luasf_arch}\",
    \"compiler\": \"${luasf_compiler}\",
    \"compiler_version\": \"${luasf_compiler_version}\",
    \"linkage\": \"${linkage}\"
  },
  \"cmake_version\": \"${CMAKE_VERSION}\",
  \"sfml_version\": \"${sfml_version}\",
  \"cross\": $<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,true,false>,
  \"sysroot\": ${sysroot},
  \"emulator\": ${emulator},
  \"runner\": ${runner},
  \"artifacts\": ${artifacts},
  \"compiler_runtime\": $<${luasf_ships_compiler_runtime}:${compiler_runtime}>$<$<NOT:${luasf_ships_compiler_runtime}>:[]>,
  \"zig_library\": ${zig_library},
  \"sfml_root\": ${sfml_root},
  \"dependency_dirs\": ${dependency_dirs}
}
")
