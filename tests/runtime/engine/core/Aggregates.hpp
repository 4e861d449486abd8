#pragma once

// Classes whose data is all public, and is more than bytes.

#include <LuaGlue/Annotations.hpp>

#include <string>
#include <vector>

namespace core {

struct LUAGLUE_BIND Screen {
    int width = 640;
    std::string title;
    std::vector<int> rates;
};

struct LUAGLUE_BIND Desk {
    std::vector<Screen> screens;
};

struct LUAGLUE_BIND Viewer {
    const Screen* screen = nullptr;
    bool buttons[2] = {};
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
