#pragma once

// Keeps SFML's sound sources away from a playback device that cannot be opened. SFML opens the device for its first
// source, and closes it with its last.

#include <LuaGlue/Call.hpp>

#include <SFML/Audio/AudioResource.hpp>

#include <cstdint>
#include <string>

namespace lua_sf {

/// Keeps SFML's playback device open, as a source does.
struct PlaybackHold : sf::AudioResource {};

/// Call before making a source, and keep the result meanwhile. If the selected device cannot be opened, selects the
/// null device, where sounds play silently and end on time. A source that is made without a device has zero for every
/// setting, never ends, and starts by itself once there is a device.
[[nodiscard]] PlaybackHold openPlaybackDevice();

// The next three functions replace those of `sf::PlaybackDevice`. If they can tell in time that the new device does not
// open, they keep the present one. They may collect garbage.

bool setDevice(lua_glue::Call& call, const std::string& name);
bool setDeviceToDefault(lua_glue::Call& call);
bool setDeviceToNull();

/// How many times scripts have switched the device.
std::uint64_t deviceSwitchCount();

/// Whether SFML can still play. It cannot once a switch of devices has failed while a source existed. In that case,
/// this writes the reason to `sf::err`.
bool hasMixer();

}  // namespace lua_sf
