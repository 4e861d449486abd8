#include <LuaSF/Checks/PlaybackDevice.hpp>

#include <SFML/Audio/PlaybackDevice.hpp>
#include <SFML/System/Err.hpp>

#include <atomic>
#include <ostream>

namespace lua_sf {
namespace {

/// SFML destroys its mixer before it tries another device. If that device fails, the next switch would destroy the
/// mixer again, and so would closing the device. So switches are refused from then on, and this hold is never released.
std::atomic<const PlaybackHold*> holdOnLostMixer;

bool isDeviceOpen() { return sf::PlaybackDevice::getDeviceSampleRate().value_or(0) != 0; }

template <class Switch>
bool switchDevice(Switch attempt) {
    if (!hasMixer()) return false;
    const bool wasOpen = isDeviceOpen();
    const bool hasSwitched = attempt();
    if (wasOpen && !isDeviceOpen()) holdOnLostMixer = new PlaybackHold();
    return hasSwitched;
}

}  // namespace

PlaybackHold openPlaybackDevice() {
    const PlaybackHold hold;
    // A device that has never opened has no mixer to lose.
    if (!isDeviceOpen() && !holdOnLostMixer) static_cast<void>(sf::PlaybackDevice::setDeviceToNull());
    return hold;
}

bool setDevice(const std::string& name) {
    return switchDevice([&] { return sf::PlaybackDevice::setDevice(name); });
}

bool setDeviceToDefault() {
    if (!isDeviceOpen() || sf::PlaybackDevice::getDefaultDevice()) {
        return switchDevice(sf::PlaybackDevice::setDeviceToDefault);
    }
    sf::err() << "There is no default playback device to switch to\n" << std::flush;
    return false;
}

bool setDeviceToNull() { return switchDevice(sf::PlaybackDevice::setDeviceToNull); }

bool hasMixer() {
    if (!holdOnLostMixer) return true;
    sf::err() << "SFML cannot play after a failed switch of playback devices, until the program restarts\n"
              << std::flush;
    return false;
}

}  // namespace lua_sf
