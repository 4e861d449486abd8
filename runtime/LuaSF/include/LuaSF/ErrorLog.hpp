#pragma once

#include <string>

namespace lua_sf {

/// While it exists, it gets a copy of what its own thread writes to `sf::err`. The text also goes where it went before:
/// to stderr, or where a host has redirected it.
class ErrorLog {
public:
    ErrorLog();
    ~ErrorLog();
    ErrorLog(const ErrorLog&) = delete;
    ErrorLog& operator=(const ErrorLog&) = delete;

    /// Without the last line break.
    [[nodiscard]] std::string text() const;

private:
    class Tee;

    const Tee* tee_;
    ErrorLog* outer_;  ///< Of the call whose callback made this call.
    std::string text_;
};

}  // namespace lua_sf
