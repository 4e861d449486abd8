#include <LuaSF/AudioVmScope.hpp>

namespace lua_sf {
namespace {

thread_local int audioVmDepth = 0;

}  // namespace

AudioVmScope::AudioVmScope() noexcept { ++audioVmDepth; }

AudioVmScope::~AudioVmScope() { --audioVmDepth; }

bool AudioVmScope::isActive() noexcept { return audioVmDepth != 0; }

}  // namespace lua_sf
