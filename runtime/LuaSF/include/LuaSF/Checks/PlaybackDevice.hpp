#pragma once

// Keeps SFML's sound sources away from a playback device that cannot be opened. SFML opens the device for its first
// source, and closes it with its last.

#include <SFML/Audio/AudioResource.hpp>

#include <string>

namespace lua_sf {

/// Keeps SFML's playback device open, as a source does.
struct PlaybackHold : sf::AudioResource {};

/// Call before making a source, and keep the result meanwhile. If the selected device cannot be opened, selects the
/// null device, where sounds play silently and end on time. A source that is made without a device has zero for every
/// setting, never ends, and starts by itself once there is a device.
[[nodiscard]] PlaybackHold openPlaybackDevice();

/// Replaces `PlaybackDevice::setDevice`.
bool setDevice(const std::string& name);
/// Replaces `PlaybackDevice::setDeviceToDefault`. Keeps the present device if the system has no default.
bool setDeviceToDefault();
/// Replaces `PlaybackDevice::setDeviceToNull`.
bool setDeviceToNull();

/// Whether SFML can still play. It cannot once a switch of devices has failed while a source existed. In that case,
/// this writes the reason to `sf::err`.
bool hasMixer();

}  // namespace lua_sf
