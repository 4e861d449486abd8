#pragma once

// Copies interleaved samples to and from Lua arrays. These functions raise Lua errors, and take absolute stack indices.

#include <LuaGlue/Lua.hpp>

#include <cstddef>

namespace lua_sf::effect {

/// Returns `frames * channels`. Raises if that many floats would take 2 GiB or more.
std::size_t sampleCount(lua_State* state, unsigned int frames, unsigned int channels);

/// Reads the integer at `index`, and raises unless it is from 0 to `most`. `name` is for the error message.
unsigned int readCount(lua_State* state, int index, const char* name, unsigned int most);

/// Sets the table's first `count` elements from `samples`, or to zero if `samples` is null, and removes the elements
/// after them. `previousCount` is the `count` of the last call on this table.
void fillTable(lua_State* state, int table, const float* samples, std::size_t count, std::size_t previousCount);

/// Whether a table was created by the script, or first filled by `fillTable`, which makes it cheaper to validate.
enum class Origin : bool { Script, FillTable };

/// Copies the table's first `count` elements to `samples`, and raises if one is not a finite float. The table must be a
/// dense array of `count` to `capacity` numbers, with no other keys. `name` is for error messages.
void readTable(lua_State* state, int table, Origin origin, const char* name, float* samples, std::size_t count,
               std::size_t capacity);

}  // namespace lua_sf::effect
