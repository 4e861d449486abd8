// Linux has no message box that works on every desktop, so this file draws one with Xlib and the X server's own font.
// Xlib is loaded at run time and declared here, so that building needs no X11 headers or libraries.
#if !defined(_WIN32) && !defined(__APPLE__)

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <vector>

#include "System.hpp"

namespace lua_sf::runner {
namespace {

using XId = unsigned long;

/// Has the size of Xlib's XEvent, whose first member is the event's type.
struct XEventStorage {
    int type;
    long rest[23];
};

constexpr int keyPressEvent = 2, exposeEvent = 12, clientMessageEvent = 33;
constexpr long keyPressMask = 1L << 0, exposureMask = 1L << 15;
constexpr XId escapeKey = 0xFF1B, returnKey = 0xFF0D;

/// Calls a function of Xlib. Each argument must have the type that Xlib declares.
template <class Result = int, class... Arguments>
Result xlib(const char* name, Arguments... arguments) {
    static void* const library = dlopen("libX11.so.6", RTLD_NOW);
    void* function = library != nullptr ? dlsym(library, name) : nullptr;
    return function != nullptr ? reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...) : Result();
}

/// Wraps UTF-8 text into lines of big-endian 16-bit characters, as XDrawString16 takes them.
std::vector<std::string> linesOf(const std::string& text, std::size_t columns) {
    std::vector<std::string> lines(1);
    for (std::size_t at = 0; at < text.size();) {
        unsigned int code = static_cast<unsigned char>(text[at++]);
        if (code >= 0xC0) code &= code >= 0xE0 ? 0x0F : 0x1F;
        while (at < text.size() && (text[at] & 0xC0) == 0x80) code = (code << 6) | (text[at++] & 0x3F);
        if (code == '\n' || lines.back().size() == 2 * columns) lines.emplace_back();
        if (code == '\t') code = ' ';
        if (code > 0xFFFF) code = '?';
        if (code != '\n') lines.back().append({static_cast<char>(code >> 8), static_cast<char>(code)});
    }
    return lines;
}

/// Shows the dialog, and returns when the player closes it.
void runDialog(const std::string& title, const std::string& text) {
    void* display = xlib<void*>("XOpenDisplay", static_cast<const char*>(nullptr));
    if (display == nullptr) return;
    // The larger font covers far more characters, but only the font `fixed` is on every X server.
    const char* large = "-misc-fixed-medium-r-normal--15-*-*-*-c-90-iso10646-1";
    const bool hasLarge = xlib<void*>("XLoadQueryFont", display, large) != nullptr;
    const int letterWidth = hasLarge ? 9 : 6, lineHeight = hasLarge ? 18 : 15, margin = 20, columns = 100;

    const auto lines = linesOf(text + "\n\nPress Escape to close this window.", columns);
    const auto width = static_cast<unsigned int>(columns * letterWidth + 2 * margin);
    const auto height = static_cast<unsigned int>(static_cast<int>(lines.size()) * lineHeight + 2 * margin);
    const int screen = xlib("XDefaultScreen", display);
    const auto black = xlib<XId>("XBlackPixel", display, screen), white = xlib<XId>("XWhitePixel", display, screen);
    const auto root = xlib<XId>("XRootWindow", display, screen);
    const auto window = xlib<XId>("XCreateSimpleWindow", display, root, 0, 0, width, height, 0U, black, white);
    void* pen = xlib<void*>("XCreateGC", display, window, 0UL, static_cast<void*>(nullptr));
    xlib("XSetForeground", display, pen, black);
    xlib("XSetFont", display, pen, xlib<XId>("XLoadFont", display, hasLarge ? large : "fixed"));

    const auto atom = [&](const char* name) { return xlib<XId>("XInternAtom", display, name, 0); };
    XId deleteWindow = atom("WM_DELETE_WINDOW");
    xlib("XSetWMProtocols", display, window, &deleteWindow, 1);
    for (const char* property : {"WM_NAME", "_NET_WM_NAME"}) {
        xlib("XChangeProperty", display, window, atom(property), atom("UTF8_STRING"), 8, 0, title.c_str(),
             static_cast<int>(title.size()));
    }
    xlib("XSelectInput", display, window, keyPressMask | exposureMask);
    xlib("XMapRaised", display, window);

    for (XEventStorage event{}; event.type != clientMessageEvent;) {
        xlib("XNextEvent", display, &event);
        const XId key = event.type == keyPressEvent ? xlib<XId>("XLookupKeysym", &event, 0) : 0;
        if (key == escapeKey || key == returnKey) return;
        if (event.type != exposeEvent) continue;
        int y = margin;
        for (const std::string& line : lines) {
            y += lineHeight;
            xlib("XDrawString16", display, window, pen, margin, y, line.data(), static_cast<int>(line.size() / 2));
        }
    }
}

}  // namespace

const char* const systemName = "Linux";

Path programPath(const char* invokedAs) {
    std::error_code noProc;
    Path path = std::filesystem::canonical("/proc/self/exe", noProc);
    return noProc ? std::filesystem::weakly_canonical(std::filesystem::absolute(invokedAs)) : path;
}

// A child process shows the window, so a script or launcher that waits for the game gets its status at once.
void showError(const std::string& title, const std::string& text) {
    // A terminal has shown the error already.
    if (!environment("LUASF_NO_DIALOG").empty() || isatty(STDERR_FILENO) != 0) return;
    std::fflush(nullptr);
    if (fork() != 0) return;
    constexpr int mostDescriptors = 1024;
    const int nothing = open("/dev/null", O_RDWR);
    for (int descriptor = 0; descriptor < mostDescriptors; ++descriptor) {
        descriptor <= STDERR_FILENO ? dup2(nothing, descriptor) : close(descriptor);
    }
    runDialog(title, text);
    _exit(0);
}

}  // namespace lua_sf::runner

#endif
