#pragma once

#include <LuaGlue/LuaGlue.hpp>

#include <stdexcept>
#include <string>

#include "../support/Check.hpp"

/// A state that is shut down and closed, and whose stack must be empty by then.
class Lua : public lua_glue::StateView {
public:
    explicit Lua(lua_State* state = luaL_newstate()) : StateView((luaL_openlibs(state), state)) {}
    Lua(const Lua&) = delete;
    Lua& operator=(const Lua&) = delete;

    ~Lua() {
        CHECK_EQ(lua_gettop(*this), 0);
        lua_glue::ShutdownState(*this);
        lua_close(*this);
    }

    /// Runs a script that must not fail. `raises(text, function, ...)` is at hand in it.
    lua_glue::CallResult run(const std::string& source) const {
        const char* prelude =
            "local function raises(text, ...) local ok, message = pcall(...) "
            "if ok or not message:find(text, 1, true) then error(ok and 'no error' or message, 2) end end ";
        lua_glue::CallResult result = script(prelude + source);
        CHECK_EQ(result.error(), "");
        return result;
    }

    /// Enough for what finalizers let go of to be finalized too. Handles that were dropped outside an entry go first.
    void collect() const { run("for _ = 1, 5 do collectgarbage() end"); }
};

inline void checkContains(const std::string& text, const char* part, const char* file, int line) {
    if (text.find(part) == std::string::npos) check::equal(text, part, "the message", file, line);
}

template <class Exception = std::exception, class Work>
std::string messageOf(Work work) {
    try {
        work();
    } catch (const Exception& exception) {
        return exception.what();
    }
    return "nothing was thrown";
}

#define CHECK_CONTAINS(text, part) checkContains(text, part, __FILE__, __LINE__)
#define CHECK_THROWS(part, ...) CHECK_CONTAINS(messageOf([&] { static_cast<void>(__VA_ARGS__); }), part)

/// Counts the objects of the classes that have it as a member.
struct Counted {
    Counted() noexcept { ++alive; }
    Counted(const Counted& /*other*/) noexcept { ++alive; }
    Counted& operator=(const Counted&) = default;
    ~Counted() { --alive; }

    static inline int alive = 0;
};
