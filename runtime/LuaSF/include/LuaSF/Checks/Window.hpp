#pragma once

// Preconditions and safe replacements for SFML's window functions. SFML aborts if there is no display, and Xlib ends
// the process when the X server rejects a request.

#include <LuaGlue/Inspect.hpp>

#include <SFML/Window.hpp>

#include <optional>
#include <utility>

namespace lua_sf {

/// Throws in a callback on the audio thread, and in an effect's own VM. An OpenGL context that is active on the
/// script's thread can be neither activated nor destroyed on another.
void requireGraphicsThread();
/// Throws if `requireGraphicsThread` does, or if the X11 display cannot be opened.
void requireDisplay();
/// Throws unless each side is from 1 to 32767.
void requireWindowSize(sf::Vector2u size);
/// Throws if the size fails `requireWindowSize`, or the colour depth would overflow SFML's choice of a pixel format.
void requireVideoMode(const sf::VideoMode& mode);
/// Throws if `state` is fullscreen and the display has no fullscreen mode.
void requireState(sf::State state);
/// Throws if a bit count, the anti-aliasing level or the OpenGL version is too large for SFML's search for a context.
void requireSettings(const sf::ContextSettings& settings);
/// Throws if the title has more than 32767 characters.
void requireTitle(const sf::String& title);
/// Throws if the size fails `requireWindowSize`, or the pixels do not fit in one X11 request.
void requireIconSize(sf::Vector2u size);
/// Throws if the size fails `requireIconSize`, or the hotspot is outside the cursor. SFML itself refuses an empty size.
void requireCursor(sf::Vector2u size, sf::Vector2u hotspot);

/// Replaces `create` of the window classes. If that throws, the window is closed: SFML's forks would otherwise draw
/// into it without their default shader.
template <class Window, class... Arguments>
void createWindow(Window& window, Arguments&&... arguments) {
    try {
        window.create(std::forward<Arguments>(arguments)...);
    } catch (...) {
        window.close();
        throw;
    }
}

/// A window's minimum and maximum size. LuaSF stores them, because SFML has no getters.
struct SizeLimits {
    std::optional<sf::Vector2u> minimum;
    std::optional<sf::Vector2u> maximum;
};

/// The limits that scripts have set on `window`.
SizeLimits& sizeLimitsOf(lua_glue::Call& call, const sf::WindowBase& window);
/// Throws if the minimum exceeds the maximum, or no valid window size lies between them.
void requireSizeLimits(const SizeLimits& limits);

/// Stores the minimum size in `sizeLimitsOf`.
inline void trackMinimumSize(lua_glue::Call& call, const sf::WindowBase& window, std::optional<sf::Vector2u> size) {
    sizeLimitsOf(call, window).minimum = size;
}

/// Stores the maximum size in `sizeLimitsOf`.
inline void trackMaximumSize(lua_glue::Call& call, const sf::WindowBase& window, std::optional<sf::Vector2u> size) {
    sizeLimitsOf(call, window).maximum = size;
}

// An SFML window that is created from an existing native handle is a "guest" of the window that owns the handle. The
// next functions close each guest before that owner, so that no guest uses a destroyed native window.

/// Whether `handle` stops being valid when `window` closes.
bool closesWith(sf::WindowHandle handle, const sf::WindowBase& window);
/// Call when a script gets the window's native handle. Records the window as the handle's owner.
void lendHandle(lua_glue::Call& call, const sf::WindowBase& window);
/// Throws if the handle is null or its owner has been closed. On Windows, also throws if an SFML window already uses
/// it.
void requireOpenHandle(sf::WindowHandle handle);
/// Call after `window` has been created from `handle`. Registers it to be closed with the handle's owner.
void becomeGuest(lua_glue::Call& call, sf::WindowBase& window, sf::WindowHandle handle);
/// Call before a window is closed or created again. Closes its guests, ends its own role as a guest, and clears its
/// size limits.
void forgetWindow(lua_glue::Call& call, const sf::WindowBase& window);

/// Replaces `Context::getActiveContext`. Returns null unless Lua owns the context: any other, such as a render
/// texture's, could be destroyed while the script holds it.
const sf::Context* activeContext(lua_glue::Call& call);

}  // namespace lua_sf
