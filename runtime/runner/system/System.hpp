#pragma once

// All that differs between Windows, macOS and the other Unix systems. The sources of this folder are compiled apart
// from the rest, which so never meets the macros of a system's headers.

#include <filesystem>
#include <string>
#include <string_view>

namespace lua_sf::runner {

using Path = std::filesystem::path;

// Through char8_t, because a path takes plain chars to be in the C locale's encoding on Windows.
inline Path fromUtf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

inline std::string toUtf8(const Path& path) {
    const auto text = path.u8string();
    return {text.begin(), text.end()};
}

/// "Windows", "macOS" or "Linux".
extern const char* const systemName;

/// Empty if the variable is not set.
Path environment(const char* name);

/// This program's own file, with links resolved. `invokedAs` is the first word of its command line.
Path programPath(const char* invokedAs);

/// The folder in which the user's programs keep their data. Throws if the user has none.
Path userDataFolder();

void printUtf8ToConsole();

/// Shows a message to a player, who has no terminal. LUASF_NO_DIALOG turns it off.
void showError(const std::string& title, const std::string& text);

}  // namespace lua_sf::runner
