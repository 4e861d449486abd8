#pragma once

#include <LuaSF.hpp>

namespace lua_sf {

/// Marks this thread as running Lua in a VM that otherwise belongs to the audio thread. Scripts cannot make windows or
/// graphics resources meanwhile, because another thread would later destroy them and their OpenGL contexts.
class LUASF_API AudioVmScope {
public:
    AudioVmScope() noexcept;
    AudioVmScope(const AudioVmScope&) = delete;
    AudioVmScope& operator=(const AudioVmScope&) = delete;
    ~AudioVmScope();

    /// Whether this thread is inside such a scope.
    static bool isActive() noexcept;
};

}  // namespace lua_sf
