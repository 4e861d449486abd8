#pragma once

#include <LuaGlue/Lua.hpp>

#include <memory>
#include <optional>
#include <string>

#include "ErrorReporter.hpp"

namespace lua_sf::runner {

/// A Lua state with the standard libraries and `sf`, whose errors go to stderr. Any number can exist at once.
class Vm {
public:
    /// Throws std::runtime_error if the state cannot be set up.
    Vm();
    ~Vm() { close(); }

    Vm(const Vm&) = delete;
    Vm& operator=(const Vm&) = delete;

    /// Enters the VM, and calls `body` in protected mode with `context` as a light userdata. Returns false on a Lua
    /// error. The message is stored in `*error`, or reported if `error` is null.
    bool run(lua_CFunction body, void* context, std::string* error = nullptr);

    /// Enters the VM to run the work that other threads have left for it, such as destroying closed objects.
    void deliverPosted() noexcept;

    /// Reports the last deferred errors, shuts LuaSF down and closes the state. A second call does nothing. Code inside
    /// `run` may call this only if it never returns to Lua, as os.exit does.
    void close() noexcept;

    /// Reports the last deferred errors and ends the process without closing the state. For os.exit on the audio
    /// thread, where destroying a sound would deadlock.
    [[noreturn]] void exitAtOnce(int status) noexcept;

private:
    std::unique_ptr<lua_State, decltype(&lua_close)> state_;
    std::optional<ErrorReporter> reporter_;
};

}  // namespace lua_sf::runner
