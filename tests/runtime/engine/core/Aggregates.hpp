#pragma once

// Classes whose data is all public, and is more than bytes.

#include <LuaGlue/Annotations.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace core {

struct LUAGLUE_BIND Screen {
    int width = 640;
    std::string title;
    std::vector<int> rates;

    void widen() { ++width; }
};

struct LUAGLUE_BIND Desk {
    std::vector<Screen> screens;
};

struct LUAGLUE_BIND Viewer {
    const Screen* screen = nullptr;
    bool buttons[2] = {};
};

struct LUAGLUE_BIND Screens {
    std::vector<Screen> all;

    Screen& operator[](std::size_t index) { return all[index]; }
    [[nodiscard]] std::size_t size() const { return all.size(); }
    void add(Screen screen) { all.push_back(std::move(screen)); }
    void removeFirst() {
        if (!all.empty()) all.erase(all.begin());
    }
};

LUAGLUE_BIND inline void reverse(Screens& screens) { std::reverse(screens.all.begin(), screens.all.end()); }

struct LUAGLUE_BIND Wall {
    Screens screens;
    std::optional<Screen> spare;

    void refill() { screens.all = {{1, "", {}}, {2, "", {}}}; }
};

struct LUAGLUE_BIND Inches {
    double value = 0;
};

struct LUAGLUE_BIND Feet {
    double value = 0;
    explicit operator Inches() const { return {12 * value}; }
};

LUAGLUE_BIND inline std::string caption(const Screen& screen) { return screen.title + std::to_string(screen.width); }
LUAGLUE_BIND inline std::string pick(int /*number*/) { return "number"; }
LUAGLUE_BIND inline std::string pick(const char* text) { return text; }
LUAGLUE_BIND inline std::string echoed(const char* text) { return text; }

}  // namespace core
