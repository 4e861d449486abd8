# Makes a project rebuild when its copy of LuaSF is replaced. Source and packaged integration share this file.
#
# Files extract from an archive with an old date, so a build tool would keep the objects of the earlier copy. Each copy
# therefore has a file cmake/contents-HASH.id, which lists its files. A new name makes CMake configure again, and a new
# compile definition makes the build tool recompile.
#
# An archive that is extracted over another copy leaves that copy's id and some of its files. They are deleted, or they
# would be compiled, and the id would be no news if that copy came back.

# Deletes the files that `id_file` lists and `manifest` does not, unless they were edited.
function(luasf_remove_leftovers dir id_file manifest)
    file(STRINGS "${id_file}" lines ENCODING UTF-8)
    foreach(line IN LISTS lines)
        if(NOT line MATCHES "^([0-9a-f]+  |#\t)([^\t]+)")
            continue()
        endif()
        string(STRIP "${CMAKE_MATCH_1}" listed_hash)
        set(name "${CMAKE_MATCH_2}")
        string(FIND "${manifest}" "  ${name}\n" as_file)
        string(FIND "${manifest}" "\t${name}\t" as_link)
        # The names in a source archive start with the folder of their project, which may have been moved.
        if(name MATCHES "^LuaGlue/(.*)")
            set(file "${LUASF_GLUE_ROOT}/${CMAKE_MATCH_1}")
        else()
            string(REGEX MATCH "^(LuaSF/)?(.*)" file "${name}")
            set(file "${dir}/${CMAKE_MATCH_2}")
        endif()
        if(as_file GREATER -1 OR as_link GREATER -1 OR name MATCHES "(^|/)[.][.]/")
            continue()
        elseif(IS_SYMLINK "${file}")
            set(hash "#")
        elseif(EXISTS "${file}" AND NOT IS_DIRECTORY "${file}")
            file(SHA256 "${file}" hash)
        else()
            continue()
        endif()
        if(hash STREQUAL listed_hash)
            file(REMOVE "${file}")
        endif()
    endforeach()
    file(REMOVE "${id_file}")
    if(EXISTS "${id_file}")
        message(FATAL_ERROR "${dir} has files of two copies of LuaSF. Delete it, and extract the archive again.")
    endif()
endfunction()

# Sets `result` to a short hash that identifies the copy of LuaSF in `dir`. Call it before listing that copy's files.
function(luasf_contents_id result dir)
    # CMake must watch only the listing that follows the removal.
    string(REGEX REPLACE "([][*?])" "[\\1]" literal "${dir}")
    file(GLOB id_files "${literal}/cmake/contents-*.id")
    list(LENGTH id_files count)
    if(count GREATER 1)
        file(READ "${dir}/manifest.txt" manifest)
        string(REPLACE "\r" "" manifest "${manifest}")
        foreach(id_file IN LISTS id_files)
            cmake_path(GET id_file FILENAME name)
            if(NOT manifest MATCHES "/${name}\n")
                message(STATUS "Removing what an earlier copy of LuaSF left in ${dir}")
                luasf_remove_leftovers("${dir}" "${id_file}" "${manifest}")
            endif()
        endforeach()
    endif()
    luaglue_glob(id_files "${dir}/cmake" "contents-*.id")
    list(TRANSFORM id_files REPLACE "^.*/" "")
    string(SHA256 id "${id_files}")
    string(SUBSTRING ${id} 0 12 id)
    set(${result} ${id} PARENT_SCOPE)
endfunction()
