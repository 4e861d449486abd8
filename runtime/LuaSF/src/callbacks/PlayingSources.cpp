// A set in the Lua registry holds the userdata of each playing source. Each garbage collection sweeps the set, and
// removes the sources that have fallen silent. Closing a userdata releases its object even while the set holds it, so
// `<close>` and closing the state still end a sound.

#include "callbacks/PlayingSources.hpp"

#include <LuaGlue/Finalizers.hpp>

#include <algorithm>
#include <new>

#include "bindings/Types.hpp"
#include "callbacks/EffectSlots.hpp"

namespace lua_sf {
namespace {

lua_glue::detail::RegistryKey playingKey;

/// The least growth in the number of sources with effects that triggers a full collection.
constexpr std::size_t idleEffectAllowance = 32;

/// The bookkeeping for the set. It lives in a userdata, whose user value is the set: a table with the sources as keys.
struct PlayingSources {
    std::size_t keptAtLastSweep = 0;
    std::size_t addedSinceSweep = 0;
    std::size_t fewestEffects = 0;  ///< The lowest `countEffectSources()` since `collectIdleEffects` collected.
    bool isSweepScheduled = false;
};

/// Pushes the set, and creates it on first use. Other values are left on the stack below it.
PlayingSources& pushPlaying(lua_State* state) {
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, &playingKey) == LUA_TNIL) {
        new (lua_newuserdatauv(state, sizeof(PlayingSources), 1)) PlayingSources;
        lua_newtable(state);
        lua_setiuservalue(state, -2, 1);
        // The allocations above may have run a finalizer that played a sound, and so created the set already.
        if (lua_rawgetp(state, LUA_REGISTRYINDEX, &playingKey) == LUA_TNIL) {
            lua_copy(state, -2, -1);
            lua_pushvalue(state, -1);
            lua_rawsetp(state, LUA_REGISTRYINDEX, &playingKey);
        }
    }
    auto& playing = *static_cast<PlayingSources*>(lua_touserdata(state, -1));
    lua_getiuservalue(state, -1, 1);
    return playing;
}

/// The source on top of the stack, or null if it is closed.
sf::SoundSource* sourceOnTop(lua_State* state) noexcept {
    return static_cast<sf::SoundSource*>(
        lua_glue::detail::toObject(state, lua_gettop(state), lua_glue::Bound<sf::SoundSource>::id, false, nullptr));
}

/// Removes from the set, on top of the stack, the sources that are closed, or neither playing nor producing a tail.
void dropStopped(lua_State* state, PlayingSources& playing) {
    playing.keptAtLastSweep = playing.addedSinceSweep = 0;
    for (lua_pushnil(state); lua_next(state, -2) != 0;) {
        lua_pop(state, 1);
        const sf::SoundSource* source = sourceOnTop(state);
        if (source && (source->getStatus() == sf::SoundSource::Status::Playing || hasTail(*source))) {
            ++playing.keptAtLastSweep;
            continue;
        }
        lua_pushvalue(state, -1);
        lua_pushnil(state);
        lua_rawset(state, -4);
    }
}

/// Runs a full collection if the number of sources with effects has grown by half. The mixer runs the effect of an
/// unreachable source until the source is collected, and with a large heap that could take a long time.
void collectIdleEffects(lua_State* state, PlayingSources& playing) {
    const std::size_t effects = countEffectSources();
    playing.fewestEffects = std::min(playing.fewestEffects, effects);
    const std::size_t allowed = playing.fewestEffects + std::max(idleEffectAllowance, playing.fewestEffects / 2);
    if (effects < allowed || lua_gc(state, LUA_GCISRUNNING) != 1) return;
    dropStopped(state, playing);
    lua_gc(state, LUA_GCCOLLECT);
    playing.fewestEffects = countEffectSources();
}

int sweepAtCollection(lua_State* state);

/// Makes the next collection call `sweepAtCollection`, as the finalizer of an unreachable userdata.
void scheduleSweep(lua_State* state, PlayingSources& playing) {
    if (playing.isSweepScheduled) return;
    lua_newuserdatauv(state, 0, 0);
    lua_glue::detail::setFinalizer(state, sweepAtCollection);
    lua_pop(state, 1);
    playing.isSweepScheduled = true;
}

int sweepAtCollection(lua_State* state) {
    PlayingSources& playing = pushPlaying(state);
    playing.isSweepScheduled = false;
    dropStopped(state, playing);
    if (playing.keptAtLastSweep != 0) scheduleSweep(state, playing);
    return 0;
}

}  // namespace

void keepWhilePlaying(lua_State* state, int index) {
    lua_pushvalue(state, index);
    lua_glue::protect(state, 1, 0, [](lua_State* inner) {
        PlayingSources& playing = pushPlaying(inner);
        // Also sweeps whenever the set has doubled. A source that only a collection removes survives that collection,
        // and the larger heap then delays each following collection further.
        if (playing.addedSinceSweep >= playing.keptAtLastSweep) dropStopped(inner, playing);
        lua_pushvalue(inner, 1);
        lua_pushboolean(inner, 1);
        lua_rawset(inner, -3);
        ++playing.addedSinceSweep;
        scheduleSweep(inner, playing);
        collectIdleEffects(inner, playing);
    });
}

void stopPlayingSources(lua_State* state) {
    lua_glue::protect(state, 0, 0, [](lua_State* inner) {
        pushPlaying(inner);
        for (lua_pushnil(inner); lua_next(inner, -2) != 0;) {
            lua_pop(inner, 1);
            if (sf::SoundSource* source = sourceOnTop(inner)) source->stop();
        }
    });
}

}  // namespace lua_sf
