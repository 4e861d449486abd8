# luasf_add_bindings(), for source and packaged integration and for LuaGlue alone.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.31)

# Writes the C++ flags of `target` to `file`, one a line. Only file(GENERATE) can evaluate those that name a language.
function(luaglue_write_compiler_flags target file)
    set(lines "")
    foreach(config IN ITEMS "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
        string(TOUPPER "CMAKE_CXX_FLAGS_${config}" variable)
        string(REGEX REPLACE "_$" "" variable "${variable}")
        separate_arguments(flags NATIVE_COMMAND "${${variable}}")
        list(TRANSFORM flags REPLACE ">" "$<ANGLE-R>")
        list(JOIN flags "\n" flags)
        string(APPEND lines "$<$<OR:$<STREQUAL:${config},>,$<CONFIG:${config}>>:${flags}\n>")
    endforeach()
    # As CMake does, take the precompiled headers of the target whose compiled ones are reused.
    set(reused "$<TARGET_PROPERTY:${target},PRECOMPILE_HEADERS_REUSE_FROM>")
    set(headers "$<TARGET_PROPERTY:$<IF:$<BOOL:${reused}>,${reused},${target}>,PRECOMPILE_HEADERS>")
    set(values
        "$<REMOVE_DUPLICATES:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>>"
        "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>"
        "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>"
        "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:${target},DISABLE_PRECOMPILE_HEADERS>>>:${headers}>")
    set(flags -I -D "" -include)
    foreach(flag value IN ZIP_LISTS flags values)
        string(APPEND lines "$<$<BOOL:${value}>:${flag}$<JOIN:${value},\n${flag}>\n>")
    endforeach()
    file(GENERATE OUTPUT "${file}" CONTENT "${lines}" CONDITION "$<COMPILE_LANGUAGE:CXX>" TARGET ${target})
endfunction()

# Sets `result` to the arguments with which libclang sees the language and the system as the compiler of `target` does.
function(luaglue_parser_arguments target result)
    set(arguments "$<$<VERSION_GREATER:$<TARGET_PROPERTY:${target},CXX_STANDARD>,20>:-std=c++2b>")
    # A toolchain file may know what its compiler's driver adds.
    if(LUAGLUE_CLANG_ARGS)
        list(APPEND arguments ${LUAGLUE_CLANG_ARGS})
    elseif(CMAKE_CXX_COMPILER_TARGET)
        list(APPEND arguments "--target=${CMAKE_CXX_COMPILER_TARGET}")
    elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -dumpmachine
            OUTPUT_VARIABLE machine OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
        list(APPEND arguments "--target=${machine}")
    endif()
    if(CMAKE_SYSROOT)
        list(APPEND arguments "--sysroot=${CMAKE_SYSROOT}")
    endif()
    # The compiler's standard library, but not its builtin headers: libclang needs its own.
    foreach(dir IN LISTS CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
        if(dir MATCHES "/(c\\+\\+|libcxx|libcxxabi)(/|$)")
            list(APPEND arguments -nostdinc++ "-isystem${dir}")
        elseif(NOT dir MATCHES "/(gcc|gcc-cross|clang)/.*/include(-fixed)?$" AND NOT EXISTS "${dir}/__stddef_max_align_t.h")
            list(APPEND arguments "-idirafter${dir}")
        endif()
    endforeach()
    set(${result} "${arguments}" PARENT_SCOPE)
endfunction()

# Sets LUASF_EXECUTABLE, or stops and says that `caller` needs it.
function(luaglue_require_luasf caller)
    find_program(LUASF_EXECUTABLE luasf HINTS ${LUASF_EXECUTABLE_HINT} DOC "The luasf program" NO_CMAKE_FIND_ROOT_PATH)
    if(NOT LUASF_EXECUTABLE)
        message(FATAL_ERROR "${caller} needs the luasf program. Put it on PATH, or set LUASF_EXECUTABLE.")
    endif()
endfunction()

# luasf_add_bindings(target MODULE name [HEADERS file...] [NAMESPACES name...] [RULES file...] [IMPORTS module...]
#                    [STUB_DIR dir] [PARTS count] [STRICT] [CLANG_ARGS argument...])
#
# Compiles Lua bindings of the headers into `target`, and makes them again whenever anything that they include changes.
function(luasf_add_bindings target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "STRICT" "MODULE;STUB_DIR;PARTS" "HEADERS;NAMESPACES;RULES;IMPORTS;CLANG_ARGS")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "luasf_add_bindings does not know '${arg_UNPARSED_ARGUMENTS}'.")
    elseif(NOT arg_MODULE MATCHES "^[A-Za-z][A-Za-z0-9_]*$")
        message(FATAL_ERROR "luasf_add_bindings needs a MODULE of letters, digits and underscores, not '${arg_MODULE}'.")
    elseif(NOT arg_HEADERS AND NOT arg_RULES)
        message(FATAL_ERROR "luasf_add_bindings needs HEADERS, or RULES that name some.")
    endif()
    get_target_property(home ${target} BINARY_DIR)
    if(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
        message(FATAL_ERROR "Call luasf_add_bindings in the folder that makes the target ${target}.")
    endif()
    luaglue_require_luasf(luasf_add_bindings)

    set(out "${CMAKE_CURRENT_BINARY_DIR}/luasf/${target}/${arg_MODULE}")
    set_property(GLOBAL PROPERTY LUASF_MODULE_${arg_MODULE} "${target};${out}")
    if(NOT arg_PARTS)
        set(arg_PARTS 8)
    endif()
    set(options --module ${arg_MODULE} --out "${out}" --parts ${arg_PARTS} --depfile "${out}.d")
    luaglue_write_compiler_flags(${target} "${out}-$<CONFIG>.flags")
    list(APPEND options "--compiler-flags=${out}-$<CONFIG>.flags")
    set(dependencies "${LUASF_EXECUTABLE}" "${out}-$<CONFIG>.flags")
    foreach(namespace IN LISTS arg_NAMESPACES)
        list(APPEND options "--namespace=${namespace}")
    endforeach()
    foreach(file IN LISTS arg_RULES)
        list(APPEND options "--rules=${file}")
    endforeach()
    foreach(module IN LISTS arg_IMPORTS)
        get_property(imported GLOBAL PROPERTY LUASF_MODULE_${module})
        if(NOT imported)
            message(FATAL_ERROR "IMPORTS names '${module}', which no earlier luasf_add_bindings has as its MODULE.")
        endif()
        list(POP_FRONT imported exporter folder)
        list(APPEND options "--import=${folder}")
        list(APPEND dependencies "${folder}/module.json")
        if(exporter STREQUAL target)
            list(APPEND dependencies "${folder}.d")
        else()
            add_dependencies(${target} ${exporter})
        endif()
    endforeach()
    if(arg_STRICT)
        list(APPEND options --strict)
    endif()
    if(NOT TARGET LuaSF::LuaSF)
        list(APPEND options --without-luasf)
    endif()

    set(sources "${out}/src/bindings/Module.cpp")
    foreach(part RANGE 1 ${arg_PARTS})
        list(APPEND sources "${out}/src/bindings/part${part}.bind.cpp")
    endforeach()
    set(stub "${out}/${arg_MODULE}.d.lua")
    set(products ${sources} "${stub}" "${out}/src/bindings/Types.hpp" "${out}/src/bindings/Module.hpp"
        "${out}/include/luaopen_${arg_MODULE}.hpp" "${out}/module.json")
    if(arg_STUB_DIR)
        cmake_path(ABSOLUTE_PATH arg_STUB_DIR)
        set(copy_stub COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${stub}" "${arg_STUB_DIR}/${arg_MODULE}.d.lua")
        list(APPEND products "${arg_STUB_DIR}/${arg_MODULE}.d.lua")
    else()
        set(copy_stub "")
    endif()

    # The depfile is also the stamp. The products keep their times when unchanged, so nothing is compiled needlessly.
    luaglue_parser_arguments(${target} parser_arguments)
    add_custom_command(OUTPUT "${out}.d"
        COMMAND "${LUASF_EXECUTABLE}" bind ${arg_HEADERS} ${options} -- "${parser_arguments}" ${arg_CLANG_ARGS}
        ${copy_stub}
        BYPRODUCTS ${products}
        DEPENDS ${dependencies}
        DEPFILE "${out}.d"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Generating the Lua module ${arg_MODULE}"
        COMMAND_EXPAND_LISTS VERBATIM)

    target_sources(${target} PRIVATE "${out}.d" ${sources})
    set_source_files_properties("${out}.d" PROPERTIES HEADER_FILE_ONLY ON)
    set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON CXX_SCAN_FOR_MODULES OFF)
    if(MSVC)
        set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "/bigobj;/utf-8")
    endif()
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${out}/include>")
    # Not target_link_libraries, whose two forms cannot be mixed on one target.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES LuaGlue::LuaGlue)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES LuaGlue::LuaGlue)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "MODULE_LIBRARY")
        set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${arg_MODULE})
    endif()
endfunction()

cmake_policy(POP)
