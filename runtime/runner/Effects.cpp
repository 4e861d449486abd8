#include "Effects.hpp"

#include <LuaGlue/Callback.hpp>
#include <LuaSF/EffectCodec.hpp>

#include <algorithm>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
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

class IsolatedEffect {
public:
    /// The file, and then its arguments.
    explicit IsolatedEffect(std::span<char* const> words) : words_(words), folder_(folderOf(words[0])) {
        if (std::string error; !vm_.run(load, this, &error)) throw std::runtime_error(error);
    }

    void process(const float* input, unsigned int& inputCount, float* output, unsigned int& outputCount,
                 unsigned int channels) {
        effect_(input, inputCount, output, outputCount, channels);
        collector_->runInRealTime([this](lua_State* state, lua_glue::Invocation&) { collectSome(state); });
    }

private:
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
            self.kilobytes_ = lua_gc(state, LUA_GCCOUNT);
            self.collectAt_ = 2 * self.kilobytes_;
            return 0;
        });
    }

    // Another thread that did this would take the VM from a block. So it follows each block, in steps that keep up with
    // what the block allocated.
    void collectSome(lua_State* state) {
        constexpr int kilobytesPerStep = 4;
        const int now = lua_gc(state, LUA_GCCOUNT);
        isCollecting_ = isCollecting_ || now >= collectAt_;
        for (int steps = 1 + (std::max)(now - kilobytes_, 0) / kilobytesPerStep; isCollecting_ && steps > 0; --steps) {
            isCollecting_ = lua_gc(state, LUA_GCSTEP, std::size_t{0}) == 0;
            if (!isCollecting_) collectAt_ = 2 * lua_gc(state, LUA_GCCOUNT);
        }
        kilobytes_ = lua_gc(state, LUA_GCCOUNT);
    }

    std::span<char* const> words_;  ///< Valid only in the constructor.
    std::string folder_;
    Vm vm_;
    Codec::Function effect_;
    std::shared_ptr<lua_glue::Callback> collector_;
    int kilobytes_ = 0;
    int collectAt_ = 0;
    bool isCollecting_ = false;
};

}  // namespace

int loadEffect(lua_State* state) {
    const int count = (std::max)(lua_gettop(state), 1);
    for (int index = 1; index <= count; ++index) luaL_checkstring(state, index);
    return raisingExceptions(state, nullptr, [&] {
        std::vector<char*> words;
        for (int index = 1; index <= count; ++index) words.push_back(const_cast<char*>(lua_tostring(state, index)));
        Codec::push(state,
                    [effect = std::make_shared<IsolatedEffect>(words)](auto&&... block) { effect->process(block...); });
        return 1;
    });
}

}  // namespace runner
