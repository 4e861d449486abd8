#pragma once

// How the arguments of `Drawable::draw` are passed to a drawable that is written in Lua.

#include <LuaGlue/Callback.hpp>

#include <SFML/Graphics/RenderStates.hpp>
#include <SFML/Graphics/RenderTarget.hpp>

#include <array>

/// The drawable gets its target as a plain RenderTarget that is valid only during the call. With the script's own
/// window or render texture, it could resize or close the target in the middle of a draw.
template <>
inline constexpr bool lua_glue::isAlwaysLent<sf::RenderTarget> = true;

/// Lists the pointers in RenderStates, so that the drawable's copy keeps only its texture and shader alive. By default
/// the copy would keep every argument of the draw call alive, including the target.
template <>
struct lua_glue::Pointees<sf::RenderStates> {
    static std::array<const void*, 2> of(const sf::RenderStates& states) { return {states.texture, states.shader}; }
};
