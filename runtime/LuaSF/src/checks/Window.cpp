#include <LuaGlue/Callback.hpp>
#include <LuaSF/AudioVmScope.hpp>
#include <LuaSF/Checks/Sizes.hpp>
#include <LuaSF/Checks/Window.hpp>

#include <algorithm>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <variant>

#if defined(SFML_SYSTEM_LINUX) || defined(SFML_SYSTEM_FREEBSD) || defined(SFML_SYSTEM_OPENBSD) || \
    defined(SFML_SYSTEM_NETBSD)
#define LUASF_MAY_USE_X11
#include <dlfcn.h>
#elif defined(SFML_SYSTEM_WINDOWS)
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#endif

namespace lua_sf {
namespace {

using lua_glue::fail;

/// X11's coordinates have 16 bits, and its requests at most 16 MiB.
constexpr unsigned int maxSide = 32767;
constexpr std::uint64_t maxRequestBytes = 16'000'000;

/// SFML scores a pixel format by multiplying each missing bit by 100000, in an `int`.
constexpr unsigned int maxBits = 1024;
/// SFML tries every lower OpenGL version in turn, so a huge version number would hang it.
constexpr unsigned int maxVersion = 99;

/// Throws if the OpenGL version is above `maxVersion`. A fork of SFML with several graphics backends keeps the version
/// in the OpenGL backend's settings.
template <class Settings>
void requireVersion(const Settings& settings) {
    if constexpr (requires { settings.majorVersion + settings.minorVersion; }) {
        if (std::max(settings.majorVersion, settings.minorVersion) > maxVersion) {
            fail("there is no OpenGL %u.%u", settings.majorVersion, settings.minorVersion);
        }
    } else if constexpr (requires { settings.backend.index(); }) {
        std::visit([](const auto& backend) { requireVersion(backend); }, settings.backend);
    }
}

#ifdef SFML_SYSTEM_HARMONY
/// On HarmonyOS the only handle is the app's surface, which outlives every window. SFML itself refuses any other.
constexpr bool windowsOwnHandles = false;
#else
constexpr bool windowsOwnHandles = true;
#endif

#ifdef SFML_SYSTEM_WINDOWS
// SFML keeps a pointer to its window object in the native window's GWLP_USERDATA. With a second SFML window on the same
// handle, its window procedure would call itself until the stack overflows.

void requireUnclaimed(sf::WindowHandle handle) {
    if (GetWindowLongPtrW(handle, GWLP_USERDATA) != 0) {
        fail(
            "on Windows, SFML cannot share a native window that another SFML window, or other GWLP_USERDATA, is using");
    }
}

/// Clears GWLP_USERDATA. When SFML closes a window that it did not create, it leaves its dangling pointer there.
void releaseClaim(sf::WindowHandle handle) { SetWindowLongPtrW(handle, GWLP_USERDATA, 0); }
#else
void requireUnclaimed(sf::WindowHandle /*handle*/) {}
void releaseClaim(sf::WindowHandle /*handle*/) {}
#endif

/// The SFML windows that were created from one window's native handle.
struct Guests {
    std::vector<sf::WindowBase*> windows;
};

struct WindowState {
    WindowState() = default;
    WindowState(const WindowState&) = delete;
    WindowState& operator=(const WindowState&) = delete;
    ~WindowState() { clear(); }

    void clear() {
        if (const auto others = std::exchange(ownersGuests, {}).lock()) std::erase(others->windows, window);
        if (const auto own = std::exchange(guests, {})) {
            for (sf::WindowBase* guest : own->windows) guest->close();
        }
        if (const auto claimed = std::exchange(handle, {})) releaseClaim(claimed);
        limits = {};
        window = nullptr;
    }

    SizeLimits limits;
    std::shared_ptr<Guests> guests;      ///< Set once a script has been given this window's own handle.
    std::weak_ptr<Guests> ownersGuests;  ///< In a guest: the list that it is in.
    sf::WindowBase* window = nullptr;    ///< In a guest: the guest itself.
    sf::WindowHandle handle{};           ///< In a guest: the handle that it was created from.
};

/// Every native handle that scripts have been given, with its guests. The weak pointer expires when the handle's window
/// is closed.
struct LentHandles {
    std::mutex mutex;
    std::map<sf::WindowHandle, std::weak_ptr<Guests>> guests;
};

LentHandles& lentHandles() {
    static LentHandles handles;
    return handles;
}

/// The guests of `handle`, or nullopt if the handle did not come from a script's window.
std::optional<std::weak_ptr<Guests>> guestsOf(sf::WindowHandle handle) {
    LentHandles& handles = lentHandles();
    const std::scoped_lock lock(handles.mutex);
    const auto found = handles.guests.find(handle);
    if (found == handles.guests.end()) return std::nullopt;
    return found->second;
}

#ifdef LUASF_MAY_USE_X11
/// Makes SFML connect to the X11 display and keep the connection for good. SFML otherwise reconnects whenever it has no
/// window, and aborts if that fails. Returns false if the display cannot be opened.
bool holdDisplay() {
    const auto open = reinterpret_cast<void* (*)(const char*)>(dlsym(RTLD_DEFAULT, "XOpenDisplay"));
    const auto close = reinterpret_cast<int (*)(void*)>(dlsym(RTLD_DEFAULT, "XCloseDisplay"));
    if (!open || !close) return true;  // SFML is built for DRM.

    // An X server resets when its last client disconnects, and refuses connections meanwhile. So the first test
    // connection stays open until SFML has connected. The second tests that there is room for SFML's.
    using Connection = std::unique_ptr<void, int (*)(void*)>;
    const Connection first(open(nullptr), close);
    if (!first || !Connection(open(nullptr), close)) return false;
    // A cursor holds SFML's shared connection open, so one is leaked on purpose. The pointer is volatile so that the
    // optimizer keeps it, and a leak checker sees the cursor as reachable.
    [[maybe_unused]] static const void* const volatile holder =
        new auto(sf::Cursor::createFromSystem(sf::Cursor::Type::Arrow));
    return true;
}
#endif

}  // namespace

void requireGraphicsThread() {
    if (lua_glue::inRealTimeCallback()) fail("a callback on the audio thread cannot use windows or graphics");
    if (AudioVmScope::isActive()) fail("an effect's own VM cannot use windows or graphics");
}

void requireDisplay() {
    requireGraphicsThread();
#ifdef LUASF_MAY_USE_X11
    static std::atomic<bool> isConnected;
    if (isConnected) return;
    if (!holdDisplay())
        fail("cannot open the X11 display; set DISPLAY or run under xvfb-run, and leave two descriptors free");
    isConnected = true;
#endif
}

void requireWindowSize(sf::Vector2u size) {
    if (std::min(size.x, size.y) == 0 || std::max(size.x, size.y) > maxSide) {
        fail("the size is %ux%u, but each side must be from 1 to %u", size.x, size.y, maxSide);
    }
}

void requireVideoMode(const sf::VideoMode& mode) {
    requireWindowSize(mode.size);
    if (mode.bitsPerPixel > maxBits) fail("bitsPerPixel is %u, but must be at most %u", mode.bitsPerPixel, maxBits);
}

void requireState(sf::State state) {
    if (state == sf::State::Fullscreen && sf::VideoMode::getFullscreenModes().empty()) {
        fail("the display has no fullscreen mode");
    }
}

void requireSettings(const sf::ContextSettings& settings) {
    if (std::max({settings.depthBits, settings.stencilBits, settings.antiAliasingLevel}) > maxBits) {
        fail("depthBits, stencilBits and antiAliasingLevel must be at most %u", maxBits);
    }
    requireVersion(settings);
}

void requireTitle(const sf::String& title) {
    if (title.getSize() > maxSide) fail("a title has at most %u characters", maxSide);
}

void requireIconSize(sf::Vector2u size) {
    requireWindowSize(size);
    if (pixelBytes(size) > maxRequestBytes) fail("%ux%u is more than 4 million pixels", size.x, size.y);
}

void requireCursor(sf::Vector2u size, sf::Vector2u hotspot) {
    if (pixelBytes(size) == 0) return;  // SFML itself refuses an empty cursor.
    requireIconSize(size);
    if (hotspot.x > size.x || hotspot.y > size.y)
        fail("the hotspot %u, %u is outside the cursor", hotspot.x, hotspot.y);
}

SizeLimits& sizeLimitsOf(lua_glue::Call& call, const sf::WindowBase& window) {
    return lua_glue::noteOn<WindowState>(call, window).limits;
}

void requireSizeLimits(const SizeLimits& limits) {
    const sf::Vector2u low = limits.minimum.value_or(sf::Vector2u());
    const sf::Vector2u high = limits.maximum.value_or(sf::Vector2u(maxSide, maxSide));
    if (low.x > high.x || low.y > high.y) {
        fail("the minimum size %ux%u exceeds the maximum size %ux%u", low.x, low.y, high.x, high.y);
    }
    requireWindowSize({std::min(high.x, std::max(low.x, 1U)), std::min(high.y, std::max(low.y, 1U))});
}

bool closesWith(sf::WindowHandle handle, const sf::WindowBase& window) {
    return windowsOwnHandles && window.isOpen() && handle == window.getNativeHandle();
}

void lendHandle(lua_glue::Call& call, const sf::WindowBase& window) {
    if (!windowsOwnHandles || !window.isOpen() || !lua_glue::isOwnedByLua(call, &window)) return;
    auto& note = lua_glue::noteOn<WindowState>(call, window);
    if (note.guests || note.window) return;  // A guest does not own its handle.
    note.guests = std::make_shared<Guests>();
    LentHandles& handles = lentHandles();
    const std::scoped_lock lock(handles.mutex);
    handles.guests[window.getNativeHandle()] = note.guests;
}

void requireOpenHandle(sf::WindowHandle handle) {
    const auto guests = guestsOf(handle);
    if (handle == sf::WindowHandle{} || (guests && guests->expired())) fail("the handle is not that of an open window");
    requireUnclaimed(handle);
}

void becomeGuest(lua_glue::Call& call, sf::WindowBase& window, sf::WindowHandle handle) {
    const auto guests = guestsOf(handle).value_or(std::weak_ptr<Guests>()).lock();
    auto& note = lua_glue::noteOn<WindowState>(call, window);
    note.ownersGuests = guests;
    note.window = &window;
    note.handle = handle;
    if (guests) guests->windows.push_back(&window);
}

void forgetWindow(lua_glue::Call& call, const sf::WindowBase& window) {
    lua_glue::noteOn<WindowState>(call, window).clear();
}

const sf::Context* activeContext(lua_glue::Call& call) {
    const sf::Context* context = sf::Context::getActiveContext();
    return lua_glue::isOwnedByLua(call, context) ? context : nullptr;
}

}  // namespace lua_sf
