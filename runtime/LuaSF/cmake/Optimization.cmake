# Decides how hard the compiler works on a Release build.

# CMake's default is -O3, at which GCC takes far longer than it needs to for most code. These lists of options lower the
# level. They are empty for other compilers, and if the user has chosen the flags.
set(luasf_optimize_fully "")
set(luasf_optimize_calls "")
set(luasf_optimize_loops "")
set(luasf_optimize_lightly "")
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
        AND CMAKE_C_FLAGS_RELEASE STREQUAL "-O3 -DNDEBUG" AND CMAKE_CXX_FLAGS_RELEASE STREQUAL "-O3 -DNDEBUG")
    # For one file of a target whose level is lowered.
    set(luasf_optimize_fully -O3)
    # For code that mostly branches and calls, such as Lua's.
    set(luasf_optimize_calls -O2)
    # For loops over samples and vertices, which need the vectorizing and the inlining limits of -O3.
    set(luasf_optimize_loops
        -O2 -ftree-vectorize -fvect-cost-model=dynamic --param=max-inline-insns-auto=30 --param=early-inlining-insns=14)
    # For code that only passes arguments on, such as generated bindings. Without -foptimize-strlen, comparing a key
    # with a field's name would call memcmp.
    set(luasf_optimize_lightly
        -O1 -foptimize-sibling-calls -foptimize-strlen -ftree-loop-distribute-patterns -fno-inline-functions-called-once)
    foreach(options IN ITEMS luasf_optimize_fully luasf_optimize_calls luasf_optimize_loops luasf_optimize_lightly)
        list(TRANSFORM ${options} REPLACE ".+" "$<$<CONFIG:Release>:\\0>")
    endforeach()
endif()

# Turns on link-time optimization for the Release builds of the given targets, unless the parent project has set it.
# It stays off for static libraries, which would hold one compiler's bitcode, and for GCC, where it costs much and
# gains little on units this large. With MinGW it is also unreliable.
function(luasf_optimize_at_link_time)
    if(LUASF_BUILD_STATIC OR MINGW OR CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
            OR DEFINED CMAKE_INTERPROCEDURAL_OPTIMIZATION OR DEFINED CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
        return()
    endif()
    if(NOT DEFINED CACHE{LUASF_HAS_LTO})
        include(CheckIPOSupported)
        check_ipo_supported(RESULT supported LANGUAGES C CXX)
        set(LUASF_HAS_LTO ${supported} CACHE INTERNAL "Whether the toolchain can optimize at link time")
    endif()
    set_target_properties(${ARGN} PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ${LUASF_HAS_LTO})

    # ThinLTO names private symbols after a hash of their source's full path, so a reproducible binary has none.
    if(LUASF_HAS_LTO AND NOT LUASF_KEEP_SYMBOLS AND CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND NOT WIN32)
        set(strip "$<IF:$<BOOL:${APPLE}>,LINKER:-x,LINKER:-s>")
        set_property(TARGET ${ARGN} APPEND PROPERTY LINK_OPTIONS "$<$<CONFIG:Release>:${strip}>")
    endif()
endfunction()
