#pragma once

#include <vector>

#include "Host.hpp"

using EffectCodec = lua_sf::callback::InterleavedFloatTransformCodec;
using Effect = EffectCodec::Function;
using Samples = std::vector<float>;

/// What an effect made of one stereo block. No input is the end of the stream.
struct Block {
    Block(const Effect& effect, const Samples& input, unsigned int capacity)
        : consumed(static_cast<unsigned int>(input.size() / 2)), output(std::size_t{capacity} * 2, -99.F) {
        effect(input.empty() ? nullptr : input.data(), consumed, output.data(), capacity, 2);
        CHECK(std::size_t{capacity} * 2 <= output.size());
        output.resize(std::size_t{capacity} * 2);
    }

    unsigned int consumed;
    Samples output;
};

inline std::string effectWith(const std::string& body) {
    return "function(input, inputCount, output, outputCount, channels) " + body + " end";
}

inline const std::string doubling = effectWith(R"(
    for i = 1, inputCount * channels do output[i] = 2 * input[i] end
    return { inputFrameCount = inputCount, outputFrameCount = inputCount })");
