# A FetchContent dependency provider that serves the verified archives beside this file.
#
# FETCHCONTENT_FULLY_DISCONNECTED keeps CMake off the network, but also skips the patch step. So this provider unpacks
# and patches each dependency where FetchContent expects it, and leaves the rest to FetchContent.

# Registers a dependency's archive. `wanted` is the GIT_TAG or URL that the archive replaces.
function(luasf_offer name wanted archive sha256)
    string(TOLOWER "${name}" name)
    set_property(GLOBAL PROPERTY "LUASF_ARCHIVE ${name} ${wanted}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${archive}")
    set_property(GLOBAL PROPERTY "LUASF_SHA256 ${name} ${wanted}" "${sha256}")
endfunction()

function(luasf_unpack archive source_dir)
    # The scratch folder has a short name, because the archive's top folder lengthens paths that Windows limits to 259
    # characters.
    cmake_path(REPLACE_FILENAME source_dir .new OUTPUT_VARIABLE scratch)
    file(REMOVE_RECURSE "${scratch}" "${source_dir}")
    file(MAKE_DIRECTORY "${scratch}")

    # The archive is linked under an ASCII name: in the C locale, CMake silently unpacks nothing from a non-ASCII path.
    file(CREATE_LINK "${archive}" "${scratch}/.luasf-archive" COPY_ON_ERROR)
    execute_process(COMMAND "${CMAKE_COMMAND}" -E tar xf .luasf-archive --touch
        WORKING_DIRECTORY "${scratch}" COMMAND_ERROR_IS_FATAL ANY)
    file(REMOVE "${scratch}/.luasf-archive")

    # Strip a single top-level folder, as FetchContent does. Glob characters in the path are escaped first.
    string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${scratch}")
    file(GLOB top RELATIVE "${scratch}" "${pattern}/*")
    if(IS_DIRECTORY "${scratch}/${top}" AND NOT top STREQUAL "")
        file(RENAME "${scratch}/${top}" "${source_dir}")
    else()
        file(RENAME "${scratch}" "${source_dir}")
    endif()
    file(REMOVE_RECURSE "${scratch}")
endfunction()

# Runs a PATCH_COMMAND: one command, or several with COMMAND between them.
function(luasf_patch name source_dir words)
    string(REPLACE "<SOURCE_DIR>" "${source_dir}" words "${words}")
    set(command "")
    foreach(word IN LISTS words ITEMS COMMAND)
        if(NOT word MATCHES "^(COMMAND|&&)$")
            list(APPEND command "${word}")
        elseif(NOT command STREQUAL "")
            execute_process(COMMAND ${command} WORKING_DIRECTORY "${source_dir}" RESULT_VARIABLE result)
            if(NOT result EQUAL 0)
                message(FATAL_ERROR "The patch step of ${name} failed: ${result}")
            endif()
            set(command "")
        endif()
    endforeach()
endfunction()

function(luasf_provide method name)
    # Any keyword of FetchContent_Declare can end the patch command, so the parser must know the unused ones too.
    set(other_keywords
        BINARY_DIR BUILD_COMMAND CONFIGURE_COMMAND DOWNLOAD_COMMAND DOWNLOAD_DIR DOWNLOAD_EXTRACT_TIMESTAMP DOWNLOAD_NAME
        DOWNLOAD_NO_EXTRACT DOWNLOAD_NO_PROGRESS EXCLUDE_FROM_ALL EXTERNALPROJECT_INTERNAL_ARGUMENT_SEPARATOR GIT_CONFIG
        GIT_PROGRESS GIT_REMOTE_NAME GIT_REMOTE_UPDATE_STRATEGY GIT_SHALLOW GIT_SUBMODULES GIT_SUBMODULES_RECURSE
        HTTP_HEADER INACTIVITY_TIMEOUT INSTALL_COMMAND LOG_DOWNLOAD LOG_PATCH OVERRIDE_FIND_PACKAGE SOURCE_SUBDIR SYSTEM
        TEST_COMMAND TIMEOUT TLS_CAINFO TLS_VERIFY TLS_VERSION UPDATE_COMMAND UPDATE_DISCONNECTED URL_HASH URL_MD5)
    cmake_parse_arguments(PARSE_ARGV 2 arg
        "" "GIT_REPOSITORY;GIT_TAG;SOURCE_DIR;URL" "FIND_PACKAGE_ARGS;PATCH_COMMAND;${other_keywords}")
    if(DEFINED arg_GIT_TAG)
        set(wanted "${arg_GIT_TAG}")
    elseif(DEFINED arg_GIT_REPOSITORY)
        set(wanted master)
    elseif(DEFINED arg_URL)
        set(wanted "${arg_URL}")
    else()
        return()
    endif()

    string(TOLOWER "${name}" lower_name)
    get_property(archive GLOBAL PROPERTY "LUASF_ARCHIVE ${lower_name} ${wanted}")
    get_property(sha256 GLOBAL PROPERTY "LUASF_SHA256 ${lower_name} ${wanted}")
    get_property(sfml_commit GLOBAL PROPERTY LUASF_SFML_COMMIT)
    get_property(init GLOBAL PROPERTY LUASF_INIT_COMMAND)
    if(NOT archive)
        message(FATAL_ERROR
            "SFML needs ${name} (${wanted}), which is not fetched. Run `${init}` where it can be reached. "
            "If luasf does not find its declaration, give CMake FETCHCONTENT_SOURCE_DIR_<NAME>.")
    endif()

    # The patch scripts are part of SFML, so the stamp includes SFML's commit.
    set(stamp "${arg_SOURCE_DIR}.luasf-stamp")
    string(SHA256 state "${sha256} ${sfml_commit} ${arg_PATCH_COMMAND}")
    if(EXISTS "${stamp}" AND IS_DIRECTORY "${arg_SOURCE_DIR}")
        file(READ "${stamp}" recorded)
        if(recorded STREQUAL state)
            return()
        endif()
    endif()

    file(SHA256 "${archive}" actual)
    if(NOT actual STREQUAL sha256)
        file(REMOVE "${archive}")
        message(FATAL_ERROR "The archive of ${name} is damaged. Run `${init}`.")
    endif()
    message(STATUS "Unpacking ${name}")
    file(REMOVE "${stamp}")
    luasf_unpack("${archive}" "${arg_SOURCE_DIR}")
    luasf_patch("${name}" "${arg_SOURCE_DIR}" "${arg_PATCH_COMMAND}")
    file(WRITE "${stamp}" "${state}")
endfunction()

cmake_language(SET_DEPENDENCY_PROVIDER luasf_provide SUPPORTED_METHODS FETCHCONTENT_MAKEAVAILABLE_SERIAL)
