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

    /// Enters the VM and calls `body` with `context` as a light userdata. On an error it returns false, and prints
    /// the message unless `error` takes it.
    bool run(lua_CFunction body, void* context, std::string* error = nullptr);

    /// Enters the VM to run the work that other threads have left for it, such as destroying closed objects.
    void deliverPosted() noexcept;

    /// Quiesces, prints the last deferred errors, shuts down and closes. It may be called from inside run() by a
    /// caller that never returns to Lua. Repeatable.
    void close() noexcept;

    /// Prints the last deferred errors and ends the process without closing anything. Closing would destroy sounds, and
    /// on the audio thread that waits for itself.
    [[noreturn]] void exitAtOnce(int status) noexcept;

private:
    std::unique_ptr<lua_State, decltype(&lua_close)> state_;
    std::optional<ErrorReporter> reporter_;
};

}  // namespace lua_sf::runner
