#include <LuaSF/Checks/PlaybackDevice.hpp>

#include <SFML/Audio/PlaybackDevice.hpp>
#include <SFML/System/Err.hpp>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <ostream>
#include <set>
#include <vector>

#include "callbacks/PlayingSources.hpp"

namespace lua_sf {
namespace {

/// SFML destroys its mixer before it tries another device. If that device fails, the next switch would destroy the
/// mixer again, and so would closing the device. So switches are refused from then on, and this hold is never released.
std::atomic<const PlaybackHold*> holdOnLostMixer;
std::atomic<std::uint64_t> switchCount;

/// A device as a script selects it. SFML does not tell which one is selected.
struct Selection {
    enum class Kind : std::uint8_t { Default, Named, Null } kind = Kind::Default;
    std::string name = {};

    [[nodiscard]] bool apply() const {
        if (kind == Kind::Named) return sf::PlaybackDevice::setDevice(name);
        return kind == Kind::Null ? sf::PlaybackDevice::setDeviceToNull() : sf::PlaybackDevice::setDeviceToDefault();
    }
};

struct Selections {
    std::mutex mutex;
    Selection current;
    std::set<std::string> failed;  ///< The devices that did not open when last tried. The default's name is empty.
};

Selections& selections() {
    static Selections all;
    return all;
}

bool isDeviceOpen() { return sf::PlaybackDevice::getDeviceSampleRate().value_or(0) != 0; }

/// Writes `reason` to `sf::err`, from where a script gets it, and returns false.
bool complain(const char* reason) {
    sf::err() << reason << '\n' << std::flush;
    return false;
}

/// Call while no source exists. SFML then only notes a selection, so this also opens the device once, as a test.
bool canOpen(const Selection& wanted) {
    if (!wanted.apply()) return false;
    const PlaybackHold hold;
    return isDeviceOpen();
}

bool switchDevice(lua_glue::Call& call, const Selection& wanted) {
    // A source that the script has dropped keeps the device open. The first collection only finds that it has stopped.
    for (int round = 0; round < 2 && isDeviceOpen() && lua_gc(call.state(), LUA_GCISRUNNING) == 1; ++round) {
        lua_glue::collectGarbage(call.state());
    }
    if (!hasMixer()) return false;
    const bool wasOpen = isDeviceOpen();
    const bool isDefault = wanted.kind == Selection::Kind::Default;
    Selections& all = selections();
    const std::scoped_lock lock(all.mutex);
    if (wasOpen && (all.failed.contains(wanted.name) || (isDefault && !sf::PlaybackDevice::getDefaultDevice()))) {
        return complain("That playback device is absent or has failed, and is not tried while sounds exist");
    }
    ++switchCount;
    if (wasOpen ? wanted.apply() : canOpen(wanted)) {
        all.failed.erase(wanted.name);
        all.current = wanted;
        return true;
    }
    all.failed.insert(wanted.name);
    if (!wasOpen) {
        static_cast<void>(all.current.apply());
    } else if (!isDeviceOpen()) {
        holdOnLostMixer = new PlaybackHold();
        stopPlayingSources(call.state());
    }
    return complain("The playback device cannot be opened");
}

}  // namespace

PlaybackHold openPlaybackDevice() {
    if (const PlaybackHold hold; isDeviceOpen() || holdOnLostMixer) return hold;
    Selections& all = selections();
    const std::scoped_lock lock(all.mutex);
    all.failed.insert(all.current.name);
    all.current = {Selection::Kind::Null};
    // Selecting the default first makes SFML forget the failed device's name, which it would give to the null device.
    static_cast<void>(sf::PlaybackDevice::setDeviceToDefault());
    static_cast<void>(all.current.apply());
    return PlaybackHold();
}

bool setDevice(lua_glue::Call& call, const std::string& name) {
    const std::vector<std::string> names = sf::PlaybackDevice::getAvailableDevices();
    if (std::find(names.begin(), names.end(), name) == names.end()) {
        return complain("There is no playback device of that name");
    }
    return switchDevice(call, {Selection::Kind::Named, name});
}

bool setDeviceToDefault(lua_glue::Call& call) { return switchDevice(call, {}); }

bool setDeviceToNull() {
    if (!hasMixer()) return false;
    Selections& all = selections();
    const std::scoped_lock lock(all.mutex);
    ++switchCount;
    all.current = {Selection::Kind::Null};
    return all.current.apply();
}

std::uint64_t deviceSwitchCount() { return switchCount; }

bool hasMixer() {
    return !holdOnLostMixer ||
           complain("SFML cannot play after a failed switch of playback devices, until the program restarts");
}

}  // namespace lua_sf
