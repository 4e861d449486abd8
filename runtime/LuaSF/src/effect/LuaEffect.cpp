// Wraps a Lua function as a native sound effect.

#include <LuaGlue/Callback.hpp>
#include <LuaSF/EffectCodec.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <string_view>

#include "NativeEffect.hpp"
#include "SampleTables.hpp"

namespace lua_sf {
namespace effect {
namespace {

/// Stack indices while a block is processed. `Held` is the table that the callback holds. It stores the script's
/// function and the two sample tables under the keys `Processor`, `Input` and `Output`.
enum StackIndex : std::uint8_t { Held = 1, Processor, Input, Output, Result, Consumed, Produced, Replacement };

struct Block {
    const float* input;
    float* output;
    unsigned int inputCount;
    unsigned int outputCount;
    unsigned int channels;
};

/// Copies the fields of the effect's result table to the stack indices `Consumed`, `Produced` and `Replacement`.
void unpackResult(lua_State* state) {
    if (!lua_istable(state, Result)) {
        luaL_error(state, "an effect must return a table with inputFrameCount and outputFrameCount, got %s",
                   luaL_typename(state, Result));
    }
    lua_settop(state, Replacement);
    lua_pushnil(state);
    while (lua_next(state, Result) != 0) {
        std::size_t size = 0;
        const char* text = lua_type(state, -2) == LUA_TSTRING ? lua_tolstring(state, -2, &size) : "";
        const std::string_view key(text, size);
        if (key == "inputFrameCount") {
            lua_replace(state, Consumed);
        } else if (key == "outputFrameCount") {
            lua_replace(state, Produced);
        } else if (key == "outputFrames") {
            lua_replace(state, Replacement);
        } else {
            luaL_error(state, "the result has the unknown key %s", luaL_tolstring(state, -2, nullptr));
        }
    }
}

/// The state of one Lua effect. All copies of the std::function share it.
class LuaEffect {
public:
    explicit LuaEffect(std::shared_ptr<lua_glue::Callback> callback) : callback_(std::move(callback)) {}

    /// Returns false if the block must bypass the effect.
    bool process(Block& block) noexcept {
        // The sample tables serve one call at a time. The VM's lock keeps other threads out, but not an effect that
        // calls itself.
        if (isRunningOrFailed_.exchange(true, std::memory_order_acquire)) return false;
        const auto outcome =
            callback_->runInRealTime([&](lua_State* state, lua_glue::Invocation&) { run(state, block); });
        // After an error the flag stays set, so every later block bypasses the effect.
        if (outcome != lua_glue::Outcome::Failed) isRunningOrFailed_.store(false, std::memory_order_release);
        return outcome == lua_glue::Outcome::Done;
    }

private:
    void run(lua_State* state, Block& block) {
        for (const StackIndex key : {Processor, Input, Output}) lua_rawgeti(state, Held, key);
        const std::size_t inputSize = sampleCount(state, block.inputCount, block.channels);
        const std::size_t outputSize = sampleCount(state, block.outputCount, block.channels);
        if (block.input) fillTable(state, Input, block.input, inputSize, std::exchange(inputSize_, inputSize));
        fillTable(state, Output, nullptr, outputSize, std::exchange(outputSize_, outputSize));

        lua_pushvalue(state, Processor);
        block.input ? lua_pushvalue(state, Input) : lua_pushnil(state);
        lua_pushinteger(state, block.inputCount);
        lua_pushvalue(state, Output);
        lua_pushinteger(state, block.outputCount);
        lua_pushinteger(state, block.channels);
        lua_call(state, 5, 1);

        unpackResult(state);
        block.inputCount = readCount(state, Consumed, "inputFrameCount", block.inputCount);
        block.outputCount = readCount(state, Produced, "outputFrameCount", block.outputCount);
        const int chosen = lua_isnil(state, Replacement) ? Output : Replacement;
        const bool isScratch = lua_rawequal(state, chosen, Output) != 0 || lua_rawequal(state, chosen, Input) != 0;
        readTable(state, chosen, isScratch ? Origin::FillTable : Origin::Script, "outputFrames", block.output,
                  sampleCount(state, block.outputCount, block.channels), outputSize);
    }

    std::shared_ptr<lua_glue::Callback> callback_;
    std::atomic<bool> isRunningOrFailed_{false};
    std::size_t inputSize_ = 0;
    std::size_t outputSize_ = 0;
};

/// Creates the `Held` table for the function at `index`, and returns a callback that holds the table.
std::shared_ptr<lua_glue::Callback> holdFunctionAndTables(lua_State* state, int index) {
    lua_pushvalue(state, index);
    lua_glue::protect(state, 1, 1, [](lua_State* inner) {
        lua_createtable(inner, Output, 0);
        lua_insert(inner, Held);
        lua_rawseti(inner, Held, Processor);
        for (const StackIndex key : {Input, Output}) {
            lua_newtable(inner);
            lua_rawseti(inner, Held, key);
        }
    });
    auto callback = lua_glue::Callback::hold(state, -1, "sf.SoundSource.EffectProcessor");
    lua_pop(state, 1);
    return callback;
}

}  // namespace
}  // namespace effect

auto callback::InterleavedFloatTransformCodec::read(lua_State* state, int index) -> Function {
    lua_glue::reserveStack(state, 1);
    if (const Function* native = effect::nativeEffectAt(state, index)) return *native;
    return [shared = std::make_shared<effect::LuaEffect>(effect::holdFunctionAndTables(state, index))](
               const float* input, unsigned int& inputCount, float* output, unsigned int& outputCount,
               unsigned int channels) {
        effect::Block block{input, output, input ? inputCount : 0, outputCount, channels};
        if (!shared->process(block)) return bypass(input, inputCount, output, outputCount, channels);
        inputCount = block.inputCount;
        outputCount = block.outputCount;
    };
}

void callback::InterleavedFloatTransformCodec::bypass(const float* input, unsigned int& inputCount, float* output,
                                                      unsigned int& outputCount, unsigned int channelCount) noexcept {
    inputCount = outputCount = input ? (std::min)(inputCount, outputCount) : 0;
    if (outputCount != 0) std::memmove(output, input, std::size_t{outputCount} * channelCount * sizeof(float));
}

}  // namespace lua_sf
