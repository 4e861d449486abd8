#pragma once

#include <string>

namespace lua_sf {

/// Captures what the constructing thread writes to `sf::err` during this object's lifetime, so that a failed call can
/// give the script SFML's reason (the rule key `explained_by`). With `Echo::Yes`, the text still reaches stderr, or
/// wherever a host has redirected the stream.
class ErrorLog {
public:
    enum class Echo : bool { No, Yes };

    explicit ErrorLog(Echo echo = Echo::Yes);
    ~ErrorLog();
    ErrorLog(const ErrorLog&) = delete;
    ErrorLog& operator=(const ErrorLog&) = delete;

    /// Makes `sf::err` safe for several threads from now on, as constructing an ErrorLog also does.
    static void serializeWriters();

    /// The captured text, without trailing white space, and with SFML's "Reason:" line moved to the end of the first
    /// line. Warnings from the start of the audio device are left out, unless there is nothing else.
    [[nodiscard]] std::string text() const;

private:
    class Tee;

    /// Call when the stream is flushed, which ends each of SFML's messages.
    void endMessage();

    Echo echo_;
    const Tee* tee_;
    ErrorLog* outer_;  ///< The log that was capturing before this one, if calls are nested.
    std::string text_;
    std::size_t messageStart_ = 0;  ///< Where in `text_` the message begins that has not ended yet.
    std::string audioWarnings_;
};

}  // namespace lua_sf
