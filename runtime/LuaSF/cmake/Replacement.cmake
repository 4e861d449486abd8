# Makes a project rebuild when its copy of LuaSF is replaced. Source and packaged integration share this file.
#
# Files extract from an archive with an old date, so a build tool would keep the objects of the earlier copy. Each copy
# therefore has a file cmake/contents-HASH.id. A new name makes CMake configure again, and a new compile definition
# makes the build tool recompile.

# Sets `result` to a short hash that identifies the copy of LuaSF in `dir`.
function(luasf_contents_id result dir)
    luaglue_glob(id_files "${dir}/cmake" "contents-*.id")
    list(TRANSFORM id_files REPLACE "^.*/" "")
    string(SHA256 id "${id_files}")
    string(SUBSTRING ${id} 0 12 id)
    set(${result} ${id} PARENT_SCOPE)
endfunction()
