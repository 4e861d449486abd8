# Stands in for SFML's own project in tests that have no network. Beside Debian's SFML headers, it offers Debian's
# libraries under the target names that a build from source has.
cmake_minimum_required(VERSION 3.21)
project(SFML LANGUAGES CXX)

function(import_module module)
    string(TOLOWER sfml-${module} target)
    find_library(link ${target} REQUIRED NO_CACHE)
    file(REAL_PATH "${link}" library)
    add_library(${target} SHARED IMPORTED GLOBAL)
    add_library(SFML::${module} ALIAS ${target})
    set_target_properties(${target} PROPERTIES
        IMPORTED_LOCATION "${library}"
        IMPORTED_SONAME lib${target}.so.3.1
        INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/include"
        INTERFACE_LINK_LIBRARIES "${ARGN}")
endfunction()

import_module(System)
import_module(Window sfml-system)
import_module(Graphics sfml-window)
import_module(Audio sfml-system)
import_module(Network sfml-system)
