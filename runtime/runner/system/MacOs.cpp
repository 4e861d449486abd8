#ifdef __APPLE__

#include <CoreFoundation/CoreFoundation.h>
#include <mach-o/dyld.h>

#include <cstdint>

#include "System.hpp"

namespace lua_sf::runner {
namespace {

/// Converts UTF-8 text to a CFString, which the caller must release. Invalid UTF-8 is decoded as Mac Roman, in which
/// every byte is valid.
CFStringRef createString(const std::string& text) {
    CFStringRef string = CFStringCreateWithCString(nullptr, text.c_str(), kCFStringEncodingUTF8);
    return string != nullptr ? string : CFStringCreateWithCString(nullptr, text.c_str(), kCFStringEncodingMacRoman);
}

}  // namespace

const char* const systemName = "macOS";

Path programPath(const char* /*invokedAs*/) {
    std::uint32_t size = 0;
    _NSGetExecutablePath(nullptr, &size);
    std::string name(size, '\0');
    _NSGetExecutablePath(name.data(), &size);
    return std::filesystem::canonical(name.c_str());
}

void showError(const std::string& title, const std::string& text) {
    if (!environment("LUASF_NO_DIALOG").empty()) return;
    CFStringRef header = createString(title);
    CFStringRef message = createString(text);
    CFOptionFlags response = 0;
    CFUserNotificationDisplayAlert(0, kCFUserNotificationStopAlertLevel, nullptr, nullptr, nullptr, header, message,
                                   nullptr, nullptr, nullptr, &response);
    CFRelease(message);
    CFRelease(header);
}

}  // namespace lua_sf::runner

#endif
