#pragma once

#include <LuaSF/EffectCodec.hpp>

namespace lua_sf::effect {

/// The native effect that the Lua function at `index` wraps, or null if the codec's `push` did not create that
/// function. Needs one free stack slot.
const callback::InterleavedFloatTransformCodec::Function* nativeEffectAt(lua_State* state, int index) noexcept;

}  // namespace lua_sf::effect
