#pragma once

// Adds the reason for a failure to a call's result or exception, for libraries that only write the reason to a log.

#include <LuaGlue/Call.hpp>

#include <exception>
#include <initializer_list>
#include <string>

namespace lua_glue {

namespace detail {

/// Prefixes `reason` with the call's file paths, unless its first line already names one. Bit `n` of `paths` is set if
/// argument `n` is a path.
LUAGLUE_API std::string withPaths(Call& call, std::uint32_t paths, std::string reason);

/// Throws the exception's own message, followed by the reason.
[[noreturn]] LUAGLUE_API void failExplained(const std::exception& exception, const std::string& reason);

}  // namespace detail

/// Captures a library's log during one call. `Log` starts capturing in its constructor and stops in its destructor, and
/// its `text()` returns what was written as a std::string.
template <class Log>
class Explanation {
public:
    /// `paths` are the numbers of the arguments that are paths.
    Explanation(Call& call, std::initializer_list<unsigned int> paths) : call_(call) {
        for (const unsigned int argument : paths) paths_ |= 1U << argument;
    }

    /// Runs `work` and returns its result. If it throws, rethrows with the logged reason added to the message.
    template <class Work>
    decltype(auto) run(Work work) const {
        try {
            return work();
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception& exception) {
            detail::failExplained(exception, detail::withPaths(call_, paths_, log_.text()));
        }
    }

    /// Pushes false for a bool `Result` or nil for any other, followed by the reason if there is one. Returns the
    /// number of values pushed.
    template <class Result>
    [[nodiscard]] int pushFailure(const Result& /*result*/) const {
        const std::string reason = detail::withPaths(call_, paths_, log_.text());
        std::is_same_v<Result, bool> ? lua_pushboolean(call_.state(), 0) : lua_pushnil(call_.state());
        if (reason.empty()) return 1;
        pushText(call_.state(), reason);
        return 2;
    }

private:
    Call& call_;
    std::uint32_t paths_ = 0;
    Log log_;
};

}  // namespace lua_glue
