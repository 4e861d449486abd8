#pragma once

// SFML aborts without a display, and X11 ends the process over a request that it rejects.

#include <LuaGlue/Inspect.hpp>

#include <SFML/Window.hpp>

#include <optional>
#include <utility>

namespace lua_sf {

void requireDisplay();
void requireWindowSize(sf::Vector2u size);
void requireVideoMode(const sf::VideoMode& mode);
void requireState(sf::State state);
void requireSettings(const sf::ContextSettings& settings);
void requireTitle(const sf::String& title);
void requireIconSize(sf::Vector2u size);
void requireCursor(sf::Vector2u size, sf::Vector2u hotspot);

/// `create`. A window is closed if that throws, since the forks would otherwise draw into it with no default shader.
template <class Window, class... Arguments>
void createWindow(Window& window, Arguments&&... arguments) {
    try {
        window.create(std::forward<Arguments>(arguments)...);
    } catch (...) {
        window.close();
        throw;
    }
}

/// What a window was last told, since it does not say.
struct SizeLimits {
    std::optional<sf::Vector2u> minimum;
    std::optional<sf::Vector2u> maximum;
};

SizeLimits& sizeLimitsOf(lua_glue::Call& call, const sf::WindowBase& window);
void requireSizeLimits(const SizeLimits& limits);

inline void noteMinimumSize(lua_glue::Call& call, const sf::WindowBase& window, std::optional<sf::Vector2u> size) {
    sizeLimitsOf(call, window).minimum = size;
}

inline void noteMaximumSize(lua_glue::Call& call, const sf::WindowBase& window, std::optional<sf::Vector2u> size) {
    sizeLimitsOf(call, window).maximum = size;
}

// A window made from another's handle is its guest, and is closed before it.

/// Whether `handle` stops being valid when `window` closes.
bool closesWith(sf::WindowHandle handle, const sf::WindowBase& window);
/// Records that a script has been given the window's handle.
void lendHandle(lua_glue::Call& call, const sf::WindowBase& window);
/// Refuses the null handle, one whose window has been closed, and on Windows one that an SFML window uses.
void requireOpenHandle(sf::WindowHandle handle);
void becomeGuest(lua_glue::Call& call, sf::WindowBase& window, sf::WindowHandle handle);
/// Before a window is closed or created again.
void forgetWindow(lua_glue::Call& call, const sf::WindowBase& window);

/// Null for one that no script made, such as a render texture's own, which could end at any time.
const sf::Context* activeContext(lua_glue::Call& call);

}  // namespace lua_sf
