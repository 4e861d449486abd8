#pragma once

#include <LuaCallbackCodec.hpp>
#include <LuaSF.hpp>

#include <string>

#include "../lifecycle/Fixtures.hpp"

inline bool contains(const std::string& text, const char* part) {
    if (text.find(part) == std::string::npos) std::cerr << "no \"" << part << "\" in: " << text << '\n';
    return text.find(part) != std::string::npos;
}

/// A state with `sf` that is shut down in order, and must not leave a deferred error behind.
class Host : public BareVm {
public:
    explicit Host(lua_State* created = luaL_newstate()) : BareVm(created) {
        CHECK_EQ(LuaSF_register(state), 0);
        CHECK_EQ(LuaSF_set_state_leaves_during_waits(state, 1), 0);
    }

    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host() { shutDown(); }

    void shutDown() {
        if (state == nullptr) return;
        LuaSF_quiesce_state(state);
        CHECK_EQ(takeError(state), "none");
        LuaSF_shutdown_state(state);
        close();
    }

    void run(const std::string& code) {
        const lua_glue::ExecutionScope scope(state);
        runLua(state, code.c_str());
    }

    /// The value of a Lua expression, as `read(state, index)` converts it.
    template <class Read>
    auto evaluate(const std::string& expression, Read read) {
        const lua_glue::ExecutionScope scope(state);
        runLua(state, ("return " + expression).c_str());
        auto value = read(state, -1);
        lua_pop(state, 1);
        return value;
    }

    template <class Codec>
    auto convert(const std::string& expression) {
        return evaluate(expression, lua_sf::callback::from_object<decltype(Codec::read(state, 0)), Codec>);
    }
};
