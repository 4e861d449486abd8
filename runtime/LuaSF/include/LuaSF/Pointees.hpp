#pragma once

#include <LuaGlue/Callback.hpp>

#include <SFML/Graphics/RenderStates.hpp>
#include <SFML/Graphics/RenderTarget.hpp>

#include <array>

/// A drawable must not resize or close its target, which it could do through the target's own class.
template <>
inline constexpr bool lua_glue::isAlwaysLent<sf::RenderTarget> = true;

/// So that the states which a Lua drawable is given do not keep its target alive.
template <>
struct lua_glue::Pointees<sf::RenderStates> {
    static std::array<const void*, 2> of(const sf::RenderStates& states) { return {states.texture, states.shader}; }
};
