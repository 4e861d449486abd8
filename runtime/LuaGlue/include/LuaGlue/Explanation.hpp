#pragma once

// Gives a failed call the reason that its library wrote to a log.

#include <LuaGlue/Call.hpp>

#include <exception>
#include <initializer_list>
#include <string>

namespace lua_glue {

namespace detail {

/// `reason`, with the call's `paths` before it unless its first line names one. `paths` has a bit an argument.
LUAGLUE_API std::string withPaths(Call& call, std::uint32_t paths, std::string reason);

/// Throws the exception's own message, followed by the reason.
[[noreturn]] LUAGLUE_API void failExplained(const std::exception& exception, const std::string& reason);

}  // namespace detail

/// A `Log` collects what the library writes while the `Log` exists, and its `text()` gives that as a std::string.
template <class Log>
class Explanation {
public:
    /// `paths` are the numbers of the arguments that are paths.
    Explanation(Call& call, std::initializer_list<unsigned int> paths) : call_(call) {
        for (const unsigned int argument : paths) paths_ |= 1U << argument;
    }

    /// Runs `work`, and adds the reason to an exception.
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

    /// Pushes the false or empty `result`, and the reason if there is one. Returns how many values that is.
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
