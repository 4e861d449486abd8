#pragma once

// A bound header that uses the value API itself, on types that the generated code specializes for later.

#include <LuaGlue/Annotations.hpp>
#include <LuaGlue/LuaGlue.hpp>

#include <cstdint>
#include <vector>

namespace core {

enum class LUAGLUE_BIND Glow { Off = 0, Bright = 5 };

class LUAGLUE_BIND Lamp {
public:
    ~Lamp() { glow = Glow::Off; }

    Glow glow = Glow::Off;
};

template <class T, int N = 2>
struct Run {
    [[nodiscard]] int first() const { return low; }

    T low;
    T high;
};

/// The header and the compiler spell this type differently.
using Octets LUAGLUE_BIND = Run<std::uint8_t>;

LUAGLUE_BIND inline lua_glue::Table visitLamps(const lua_glue::Table& lamps, const lua_glue::Function& visit) {
    return visit(lamps.get<Lamp*>(1), Glow::Bright).get<lua_glue::Table>();
}

}  // namespace core
