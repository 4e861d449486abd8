#pragma once

// Interleaved samples in Lua arrays. These raise Lua errors, and take absolute indices.

#include <LuaGlue/Lua.hpp>

#include <cstddef>

namespace lua_sf::effect {

/// The samples in `frames` frames.
std::size_t sampleCount(lua_State* state, unsigned int frames, unsigned int channels);

/// The number at `index` as a count of at most `most`.
unsigned int readCount(lua_State* state, int index, const char* name, unsigned int most);

/// Sets the first `count` elements from `samples`, or to zero if that is null. Removes those after them, of which there
/// were up to `stale`.
void fillTable(lua_State* state, int table, const float* samples, std::size_t count, std::size_t stale);

/// Who filled a table first.
enum class Origin : bool { Script, FillTable };

/// Copies `count` samples from a dense array of at least that many numbers, and at most `capacity`.
void readTable(lua_State* state, int table, Origin origin, const char* name, float* samples, std::size_t count,
               std::size_t capacity);

}  // namespace lua_sf::effect
