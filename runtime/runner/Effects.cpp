#include "Effects.hpp"

#include <LuaGlue/Callback.hpp>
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
#include <vector>

#include "Script.hpp"
#include "Vm.hpp"

namespace runner {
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

class IsolatedEffect {
public:
    /// The file, and then its arguments.
    explicit IsolatedEffect(std::span<char* const> words) : words_(words), folder_(folderOf(words[0])) {
        if (std::string error; !vm_.run(load, this, &error)) throw std::runtime_error(error);
        cleaning_.emplace(std::chrono::milliseconds(50), [this] { destroyClosedObjects(); });
    }

    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

    void process(const float* input, unsigned int& inputCount, float* output, unsigned int& outputCount,
                 unsigned int channels) {
        if (!takeTurn(User::Block)) return Codec::bypass(input, inputCount, output, outputCount, channels);
        effect_(input, inputCount, output, outputCount, channels);
        collector_->runInRealTime([this](lua_State* state, lua_glue::Invocation&) { collectSome(state); });
        user_ = User::Nobody;
    }

private:
    enum class User : std::uint8_t { Nobody, Block, Cleaner };

    /// A block waits for the cleaner, which takes microseconds. The wait is limited, because the destructor of a sound
    /// in turn waits for the audio thread. A block never waits for another block.
    bool takeTurn(User user) noexcept {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
        for (User other = User::Nobody; !user_.compare_exchange_strong(other, user); other = User::Nobody) {
            if (other == user || std::chrono::steady_clock::now() > deadline) return false;
            std::this_thread::yield();
        }
        return true;
    }

    /// What a block closes or collects is left for another thread to destroy.
    void destroyClosedObjects() noexcept {
        if (!takeTurn(User::Cleaner)) return;
        vm_.deliverPosted();
        user_ = User::Nobody;
    }

    static int load(lua_State* state) {
        auto& self = *static_cast<IsolatedEffect*>(lua_touserdata(state, 1));
        setExit(state, exitAtOnce, &self.vm_);
        searchModulesIn(state, self.folder_.c_str());
        runFile(state, self.words_[0], self.words_.subspan(1));
        if (!lua_isfunction(state, -1)) return luaL_error(state, "%s must return a function", self.words_[0]);
        return raisingExceptions(state, nullptr, [&] {
            self.effect_ = Codec::read(state, -1);
            self.collector_ = lua_glue::Callback::hold(state, -1, "collecting an effect's garbage");
            lua_gc(state, LUA_GCCOLLECT);
            self.bytes_ = heapBytes(state);
            return 0;
        });
    }

    // Another thread that did this would take the VM from a block. So it follows each block, in steps that keep up with
    // what the block allocated. Any growth starts a cycle, since a small handle may hold much native memory.
    void collectSome(lua_State* state) {
        constexpr std::size_t bytesPerStep = 4096;
        const std::size_t growth = (std::max)(heapBytes(state), bytes_) - bytes_;
        isCollecting_ = isCollecting_ || growth != 0;
        for (std::size_t steps = 1 + growth / bytesPerStep; isCollecting_ && steps > 0; --steps) {
            isCollecting_ = lua_gc(state, LUA_GCSTEP, std::size_t{0}) == 0;
        }
        bytes_ = heapBytes(state);
    }

    std::span<char* const> words_;  ///< Valid only in the constructor.
    std::string folder_;
    Vm vm_;
    Codec::Function effect_;
    std::shared_ptr<lua_glue::Callback> collector_;
    std::size_t bytes_ = 0;
    bool isCollecting_ = false;
    std::atomic<User> user_{User::Nobody};
    std::optional<lua_sf::PeriodicTask> cleaning_;
};

lua_glue::detail::RegistryKey loadedBytesKey;

/// The collector sees only an effect's small handle. So this collects once the VMs that were loaded since the last time
/// outweigh the script's own heap.
void collectReplacedEffects(lua_State* state, std::size_t newBytes) {
    lua_rawgetp(state, LUA_REGISTRYINDEX, &loadedBytesKey);
    const std::size_t loaded = static_cast<std::size_t>(lua_tointeger(state, -1)) + newBytes;
    lua_pop(state, 1);
    const bool isDue = lua_gc(state, LUA_GCISRUNNING) == 1 && loaded >= heapBytes(state);
    lua_pushinteger(state, isDue ? 0 : static_cast<lua_Integer>(loaded));
    lua_rawsetp(state, LUA_REGISTRYINDEX, &loadedBytesKey);
    if (isDue) lua_gc(state, LUA_GCCOLLECT);
}

}  // namespace

int loadEffect(lua_State* state) {
    const int count = (std::max)(lua_gettop(state), 1);
    for (int index = 1; index <= count; ++index) luaL_checkstring(state, index);
    std::size_t bytes = 0;
    raisingExceptions(state, nullptr, [&] {
        std::vector<char*> words;
        for (int index = 1; index <= count; ++index) words.push_back(const_cast<char*>(lua_tostring(state, index)));
        const auto effect = std::make_shared<IsolatedEffect>(words);
        bytes = effect->bytes();
        Codec::push(state, [effect](auto&&... block) { effect->process(block...); });
        return 1;
    });
    collectReplacedEffects(state, bytes);
    return 1;
}

}  // namespace runner
