#include "Effects.hpp"

#include <LuaGlue/Callback.hpp>
#include <LuaGlue/Finalizers.hpp>
#include <LuaSF/AudioVmScope.hpp>
#include <LuaSF/EffectCodec.hpp>
#include <LuaSF/PeriodicTask.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "Game.hpp"
#include "Parameters.hpp"
#include "Script.hpp"
#include "Vm.hpp"

namespace lua_sf::runner {
namespace {

using Codec = lua_sf::callback::InterleavedFloatTransformCodec;
using lua_glue::detail::raisingExceptions;

int exitAtOnce(lua_State* state) {
    static_cast<Vm*>(lua_touserdata(state, lua_upvalueindex(1)))->exitAtOnce(exitStatus(state));
}

std::size_t heapBytes(lua_State* state) {
    return static_cast<std::size_t>(lua_gc(state, LUA_GCCOUNT)) * 1024 +
           static_cast<std::size_t>(lua_gc(state, LUA_GCCOUNTB));
}

lua_glue::detail::RegistryKey receiverKey;

/// A sound effect that runs in a VM of its own. Three threads take turns in that VM: the audio thread, a script that
/// calls `send`, and a periodic cleaner.
class IsolatedEffect {
public:
    /// `commandLine` holds the path of the effect's file, and then the file's arguments.
    IsolatedEffect(const Game& game, std::span<char* const> commandLine)
        : game_(game), commandLine_(commandLine), folder_(toUtf8(absolute(fromUtf8(commandLine[0])).parent_path())) {
        if (std::string error; !run(load, this, error)) throw std::runtime_error(error);
        cleaning_.emplace(std::chrono::milliseconds(50), [this] { destroyClosedObjects(); });
    }

    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

    void process(const float* input, unsigned int& inputCount, float* output, unsigned int& outputCount,
                 unsigned int channels) {
        if (!acquireVm(Occupant::Block)) return Codec::bypass(input, inputCount, output, outputCount, channels);
        effect_(input, inputCount, output, outputCount, channels);
        collector_->runInRealTime([this](lua_State* state, lua_glue::Invocation&) { stepCollector(state); });
        occupant_ = Occupant::Nobody;
    }

    /// Calls the receiver with copies of the values on the stack of `sender`, from index 2 on. Throws if the receiver
    /// fails.
    void send(lua_State* sender) {
        if (!acquireVm(Occupant::Sender, std::chrono::seconds(5)))
            throw std::runtime_error("the effect does not respond");
        std::string error;
        const int top = lua_gettop(sender);
        const bool succeeded = run(receive, sender, error);
        occupant_ = Occupant::Nobody;
        lua_settop(sender, top);
        if (!succeeded) throw std::runtime_error(error);
    }

private:
    enum class Occupant : std::uint8_t { Nobody, Block, Cleaner, Sender };

    /// Calls `function` in the effect's VM, from the script's thread.
    bool run(lua_CFunction function, void* argument, std::string& error) {
        const AudioVmScope scope;
        return vm_.run(function, argument, &error);
    }

    /// Spins until the VM is free, and claims it for `occupant`. The cleaner and senders normally need only
    /// microseconds. Returns false after `timeout`, because the cleaner may be destroying a sound, which waits for the
    /// audio thread. Returns false at once if the same kind of occupant has the VM, so one block never waits for
    /// another.
    bool acquireVm(Occupant occupant, std::chrono::milliseconds timeout = std::chrono::milliseconds(20)) noexcept {
        const auto deadline = std::chrono::steady_clock::now() + timeout;
        for (Occupant other = Occupant::Nobody; !occupant_.compare_exchange_strong(other, occupant);
             other = Occupant::Nobody) {
            if (other == occupant || std::chrono::steady_clock::now() > deadline) return false;
            std::this_thread::yield();
        }
        return true;
    }

    /// Destroys the objects that the effect has closed or collected. The audio thread must not run their destructors.
    void destroyClosedObjects() noexcept {
        if (!acquireVm(Occupant::Cleaner)) return;
        vm_.deliverPosted();
        occupant_ = Occupant::Nobody;
    }

    static int load(lua_State* state) {
        auto& self = *static_cast<IsolatedEffect*>(lua_touserdata(state, 1));
        setExit(state, exitAtOnce, &self.vm_);
        attachGame(state, self.game_);
        if (!self.game_.isLooseScript) {
            forgetSearchPaths(state);
            searchModulesIn(state, ".");
        }
        searchModulesIn(state, self.folder_.c_str());
        runFile(state, self.commandLine_[0], self.commandLine_.subspan(1));
        lua_rawsetp(state, LUA_REGISTRYINDEX, &receiverKey);
        if (!lua_isfunction(state, -1)) return luaL_error(state, "%s must return a function", self.commandLine_[0]);
        return raisingExceptions(state, nullptr, [&] {
            self.effect_ = Codec::read(state, -1);
            self.collector_ = lua_glue::Callback::hold(state, -1, "collecting an effect's garbage");
            lua_gc(state, LUA_GCCOLLECT);
            self.bytes_ = heapBytes(state);
            return 0;
        });
    }

    static int receive(lua_State* state) {
        auto* sender = static_cast<lua_State*>(lua_touserdata(state, 1));
        if (lua_rawgetp(state, LUA_REGISTRYINDEX, &receiverKey) != LUA_TFUNCTION) {
            return luaL_error(state, "the effect's file must return a second function, which receives what is sent");
        }
        lua_call(state, copyParameters(sender, 2, state), 0);
        return 0;
    }

    /// Runs a few steps of the garbage collector after a block, in proportion to what the block allocated. Collecting
    /// on another thread would keep the VM from the next block. Any growth of the heap starts a cycle, because a small
    /// userdata may hold much native memory.
    void stepCollector(lua_State* state) {
        constexpr std::size_t bytesPerStep = 4096;
        const std::size_t growth = (std::max)(heapBytes(state), bytes_) - bytes_;
        isCollecting_ = isCollecting_ || growth != 0;
        for (std::size_t steps = 1 + growth / bytesPerStep; isCollecting_ && steps > 0; --steps) {
            isCollecting_ = lua_gc(state, LUA_GCSTEP, std::size_t{0}) == 0;
        }
        bytes_ = heapBytes(state);
    }

    const Game& game_;
    std::span<char* const> commandLine_;  ///< Valid only in the constructor.
    std::string folder_;
    Vm vm_;
    Codec::Function effect_;
    std::shared_ptr<lua_glue::Callback> collector_;
    std::size_t bytes_ = 0;
    bool isCollecting_ = false;
    std::atomic<Occupant> occupant_{Occupant::Nobody};
    std::optional<lua_sf::PeriodicTask> cleaning_;
};

lua_glue::detail::RegistryKey loadedBytesKey;

/// Runs a full collection once the effect VMs that were loaded since the last one are larger than the script's own
/// heap. The script's collector sees only a small function for each VM, and would let unused VMs pile up.
void collectReplacedEffects(lua_State* state, std::size_t newBytes) {
    lua_rawgetp(state, LUA_REGISTRYINDEX, &loadedBytesKey);
    const std::size_t loaded = static_cast<std::size_t>(lua_tointeger(state, -1)) + newBytes;
    lua_pop(state, 1);
    const bool isDue = lua_gc(state, LUA_GCISRUNNING) == 1 && loaded >= heapBytes(state);
    lua_pushinteger(state, isDue ? 0 : static_cast<lua_Integer>(loaded));
    lua_rawsetp(state, LUA_REGISTRYINDEX, &loadedBytesKey);
    if (isDue) lua_gc(state, LUA_GCCOLLECT);
}

/// The registry key of a table with weak keys. It maps each function that `loadEffect` returned to a userdata that
/// holds an EffectReference*.
lua_glue::detail::RegistryKey loadedEffectsKey;
using EffectReference = std::weak_ptr<IsolatedEffect>;

EffectReference*& referenceAt(lua_State* state, int index) {
    return *static_cast<EffectReference**>(lua_touserdata(state, index));
}

int destroyReference(lua_State* state) {
    delete std::exchange(referenceAt(state, 1), nullptr);
    return 0;
}

void pushLoadedEffects(lua_State* state) {
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, &loadedEffectsKey) == LUA_TTABLE) return;
    lua_pop(state, 1);
    lua_newtable(state);
    lua_createtable(state, 0, 1);
    lua_pushliteral(state, "k");
    lua_setfield(state, -2, "__mode");
    lua_setmetatable(state, -2);
    lua_pushvalue(state, -1);
    lua_rawsetp(state, LUA_REGISTRYINDEX, &loadedEffectsKey);
}

/// Records that the function on top of the stack is `effect`, so that `send` can find it. Throws on failure, and never
/// raises a Lua error.
void registerEffect(lua_State* state, const std::shared_ptr<IsolatedEffect>& effect) {
    lua_pushvalue(state, -1);
    lua_glue::protect(state, 1, 0, [&](lua_State* inner) {
        pushLoadedEffects(inner);
        lua_pushvalue(inner, 1);
        *static_cast<EffectReference**>(lua_newuserdatauv(inner, sizeof(EffectReference*), 0)) = nullptr;
        lua_glue::detail::setFinalizer(inner, destroyReference);
        referenceAt(inner, -1) = new EffectReference(effect);
        lua_rawset(inner, -3);
    });
}

}  // namespace

int sendToEffect(lua_State* state) {
    luaL_checkany(state, 1);
    pushLoadedEffects(state);
    lua_pushvalue(state, 1);
    luaL_argexpected(state, lua_rawget(state, -2) == LUA_TUSERDATA, 1, "effect from loadEffect");
    const EffectReference* reference = referenceAt(state, -1);
    lua_pop(state, 2);
    return raisingExceptions(state, nullptr, [&] {
        const auto effect = reference != nullptr ? reference->lock() : nullptr;
        if (!effect) throw std::runtime_error("the effect has been collected");
        effect->send(state);
        return 0;
    });
}

int loadEffect(lua_State* state) {
    const int count = (std::max)(lua_gettop(state), 1);
    for (int index = 1; index <= count; ++index) luaL_checkstring(state, index);
    std::size_t bytes = 0;
    raisingExceptions(state, nullptr, [&] {
        std::vector<char*> commandLine;
        for (int index = 1; index <= count; ++index)
            commandLine.push_back(const_cast<char*>(lua_tostring(state, index)));
        const auto effect = std::make_shared<IsolatedEffect>(gameOf(state), commandLine);
        bytes = effect->bytes();
        Codec::push(state, [effect](auto&&... block) { effect->process(block...); });
        registerEffect(state, effect);
        return 1;
    });
    collectReplacedEffects(state, bytes);
    return 1;
}

}  // namespace lua_sf::runner
