#pragma once

// Everything in the host that differs between Windows, macOS and other Unix systems. The sources in this folder are
// compiled separately, so that the macros of system headers do not reach the rest of the host.

#include <filesystem>
#include <string>
#include <string_view>

namespace lua_sf::runner {

using Path = std::filesystem::path;

/// Converts through char8_t, because on Windows a path decodes plain chars in the system's code page.
inline Path fromUtf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

inline std::string toUtf8(const Path& path) {
    const auto text = path.u8string();
    return {text.begin(), text.end()};
}

/// "Windows", "macOS" or "Linux".
extern const char* const systemName;

/// The value of an environment variable, or an empty path if it is not set.
Path environment(const char* name);

/// The path of the running executable. `invokedAs` is argv[0], which is used if the system cannot tell.
Path programPath(const char* invokedAs);

/// The folder in which the user's programs keep their data. Throws if the user has none.
Path userDataFolder();

/// On Windows, switches the console's output to UTF-8 until the process exits. Elsewhere it does nothing.
void printUtf8ToConsole();

/// Shows an error in a dialog, for a player who has no terminal. Does nothing if LUASF_NO_DIALOG is set.
void showError(const std::string& title, const std::string& text);

}  // namespace lua_sf::runner
