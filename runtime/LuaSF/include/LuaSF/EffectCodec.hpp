#pragma once

#include <LuaSF.hpp>

#include <functional>

namespace lua_sf::callback {

/// A sound effect. Lua gets copies of the samples, and the audio thread never waits for the VM.
struct LUASF_API InterleavedFloatTransformCodec {
    using Function = std::function<void(const float*, unsigned int&, float*, unsigned int&, unsigned int)>;
    static constexpr bool allowsNil = true;

    /// A function that `push` made gives back its native effect, which then runs without this VM.
    static Function read(lua_State* state, int index);
    /// Pushes a Lua function that follows the same contract. Throws; never raises.
    static void push(lua_State* state, Function effect);

    /// The effect that changes nothing.
    static void bypass(const float* input, unsigned int& inputCount, float* output, unsigned int& outputCount,
                       unsigned int channelCount) noexcept;
};

}  // namespace lua_sf::callback
