#ifdef _WIN32

#include <windows.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "System.hpp"

namespace lua_sf::runner {
namespace {

/// The limit on a path and on an environment variable, in UTF-16 units.
constexpr DWORD longestText = 32768;

/// Converts UTF-8 to UTF-16. Invalid bytes become U+FFFD.
std::wstring widened(std::string_view text) {
    const int size = static_cast<int>(text.size());
    std::wstring wide(text.size(), L'\0');
    wide.resize(static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
    return wide;
}

}  // namespace

const char* const systemName = "Windows";

Path environment(const char* name) {
    std::wstring value(longestText, L'\0');
    value.resize(GetEnvironmentVariableW(widened(name).c_str(), value.data(), longestText));
    return value;
}

Path programPath(const char* /*invokedAs*/) {
    std::wstring name(longestText, L'\0');
    name.resize(GetModuleFileNameW(nullptr, name.data(), longestText));
    return name;
}

Path userDataFolder() {
    Path folder = environment("APPDATA");
    if (folder.empty()) throw std::runtime_error("there is no save folder, since APPDATA is not set");
    return folder;
}

void printUtf8ToConsole() {
    static const UINT previous = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    // The console outlives this process, so its code page is restored at exit.
    std::atexit([] {
        std::fflush(nullptr);
        SetConsoleOutputCP(previous);
    });
}

void showError(const std::string& title, const std::string& text) {
    if (!environment("LUASF_NO_DIALOG").empty()) return;
    MessageBoxW(nullptr, widened(text).c_str(), widened(title).c_str(), MB_OK | MB_ICONERROR | MB_SETFOREGROUND);
}

}  // namespace lua_sf::runner

#endif
