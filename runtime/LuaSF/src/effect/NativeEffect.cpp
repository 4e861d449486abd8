// Wraps a native sound effect as a Lua function.

#include "NativeEffect.hpp"

#include <LuaGlue/Finalizers.hpp>
#include <LuaGlue/Protect.hpp>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <utility>

#include "SampleTables.hpp"

namespace lua_sf {
namespace effect {
namespace {

using Function = callback::InterleavedFloatTransformCodec::Function;

enum Argument : std::uint8_t { InputArgument = 1, InputCount, OutputArgument, OutputCount, ChannelCount };

/// The pointer in the userdata that owns a native effect. It is null once the userdata has been finalized.
Function*& boxAt(lua_State* state, int index) noexcept {
    return *static_cast<Function**>(lua_touserdata(state, index));
}

int destroyBox(lua_State* state) {
    delete std::exchange(boxAt(state, 1), nullptr);
    return 0;
}

/// Pushes a userdata of `count` zero samples. Unlike a std::vector, it does not leak when a Lua error is raised.
float* pushZeroes(lua_State* state, std::size_t count) {
    auto* samples = static_cast<float*>(lua_newuserdatauv(state, count * sizeof(float), 0));
    std::fill_n(samples, count, 0.F);
    return samples;
}

/// The Lua function. Its upvalue owns the native effect.
int callNative(lua_State* state) {
    lua_settop(state, ChannelCount);
    const bool hasInput = !lua_isnil(state, InputArgument);
    const unsigned int offered = readCount(state, InputCount, "inputFrameCount", hasInput ? UINT_MAX : 0);
    const unsigned int room = readCount(state, OutputCount, "outputFrameCount", UINT_MAX);
    const unsigned int channels = readCount(state, ChannelCount, "frameChannelCount", UINT_MAX);
    luaL_argcheck(state, channels != 0, ChannelCount, "a frame has at least one channel");
    const std::size_t inputSize = sampleCount(state, offered, channels);
    const std::size_t outputSize = sampleCount(state, room, channels);
    luaL_checktype(state, OutputArgument, LUA_TTABLE);
    luaL_argcheck(state, !hasInput || lua_rawlen(state, InputArgument) == inputSize, InputArgument,
                  "not as long as its count says");
    luaL_argcheck(state, lua_rawlen(state, OutputArgument) == outputSize, OutputArgument,
                  "not as long as its count says");

    float* input = hasInput ? pushZeroes(state, inputSize) : nullptr;
    if (input) readTable(state, InputArgument, Origin::Script, "inputFrames", input, inputSize, inputSize);
    float* output = pushZeroes(state, outputSize);
    const Function* effect = boxAt(state, lua_upvalueindex(1));
    if (!effect) return luaL_error(state, "the effect has been collected");

    unsigned int consumed = offered;
    unsigned int produced = room;
    lua_glue::detail::raisingExceptions(state, nullptr, [&] {
        (*effect)(input, consumed, output, produced, channels);
        return 0;
    });
    if (consumed > offered || produced > room) return luaL_error(state, "the native effect exceeded its capacities");

    fillTable(state, OutputArgument, output, outputSize, 0);
    lua_createtable(state, 0, 3);
    lua_pushinteger(state, consumed);
    lua_setfield(state, -2, "inputFrameCount");
    lua_pushinteger(state, produced);
    lua_setfield(state, -2, "outputFrameCount");
    lua_pushvalue(state, OutputArgument);
    lua_setfield(state, -2, "outputFrames");
    return 1;
}

}  // namespace

const Function* nativeEffectAt(lua_State* state, int index) noexcept {
    if (lua_tocfunction(state, index) != callNative) return nullptr;
    lua_getupvalue(state, index, 1);
    const Function* effect = boxAt(state, -1);
    lua_pop(state, 1);
    return effect;
}

}  // namespace effect

void callback::InterleavedFloatTransformCodec::push(lua_State* state, Function effect) {
    lua_glue::protect(state, 0, 1, [&](lua_State* inner) {
        *static_cast<Function**>(lua_newuserdatauv(inner, sizeof(Function*), 0)) = nullptr;
        lua_glue::detail::setFinalizer(inner, effect::destroyBox);
        effect::boxAt(inner, -1) = new Function(std::move(effect));
        lua_pushcclosure(inner, effect::callNative, 1);
    });
}

}  // namespace lua_sf
