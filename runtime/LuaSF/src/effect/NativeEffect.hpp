#pragma once

#include <LuaSF/EffectCodec.hpp>

namespace lua_sf::effect {

/// The native effect behind the function at `index`, or null if it is any other function. Needs one free stack slot.
const callback::InterleavedFloatTransformCodec::Function* nativeEffectAt(lua_State* state, int index) noexcept;

}  // namespace lua_sf::effect
