#pragma once

#include <LuaGlue/Callback.hpp>

#include <SFML/Graphics/RenderStates.hpp>

#include <array>

/// So that the states which a Lua drawable is given do not keep its target alive.
template <>
struct lua_glue::Pointees<sf::RenderStates> {
    static std::array<const void*, 2> of(const sf::RenderStates& states) { return {states.texture, states.shader}; }
};
