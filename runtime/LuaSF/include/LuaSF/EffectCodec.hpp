#pragma once

#include <LuaSF.hpp>

#include <functional>

namespace lua_sf::callback {

/// Converts between a Lua function and `sf::SoundSource::EffectProcessor`, as docs/callbacks.md describes. The Lua
/// function gets copies of the samples. The audio thread never waits for the VM: while another thread holds the VM,
/// blocks pass through unchanged.
struct LUASF_API InterleavedFloatTransformCodec {
    using Function = std::function<void(const float*, unsigned int&, float*, unsigned int&, unsigned int)>;
    static constexpr bool allowsNil = true;

    /// Wraps the Lua function at `index` as a native effect. If `push` created that function, returns the original
    /// native effect, which runs without this VM.
    static Function read(lua_State* state, int index);
    /// Pushes a Lua function that calls `effect`, with the arguments and the result of an effect that is written in
    /// Lua. Throws on failure, and never raises a Lua error.
    static void push(lua_State* state, Function effect);

    /// Copies the input to the output unchanged, as far as both counts allow, and sets both counts to the frames
    /// copied.
    static void bypass(const float* input, unsigned int& inputCount, float* output, unsigned int& outputCount,
                       unsigned int channelCount) noexcept;
};

}  // namespace lua_sf::callback
