// Device notifications, from SFML's real device thread.

#include <SFML/Audio/Sound.hpp>
#include <SFML/Audio/SoundBuffer.hpp>

#include "Host.hpp"

namespace {

// Only the stop is certain to have been announced when a restart returns.
constexpr const char* listen = R"(
    stops, alive = 0, setmetatable({}, { __mode = "v" })
    local stopped = sf.PlaybackDevice.Notification.DeviceStopped
    local function count(notification) stops = stops + (notification == stopped and 1 or 0) end
    alive[1] = count
    sf.PlaybackDevice.setNotificationCallback(count))";

constexpr const char* heardARestart = "assert(stops == 1)";

/// Keeps the device open.
struct Device {
    static void restart() { CHECK(sf::PlaybackDevice::setDeviceToNull()); }

    sf::SoundBuffer buffer;
    sf::Sound sound{buffer};
};

}  // namespace

TEST(aScriptCanChangeTheDeviceAndHearsOfItOnLeavingTheVm) {
    const Device device;
    Host host;
    host.run(listen);
    host.run("assert(sf.PlaybackDevice.setDeviceToNull()) assert(stops == 0)");
    runLua(host.state, heardARestart);
}

TEST(aNotificationOutsideTheVmArrivesAtTheNextEntry) {
    const Device device;
    Host host;
    host.run(listen);
    Device::restart();
    runLua(host.state, "assert(stops == 0)");
    host.run(heardARestart);

    host.run("sf.PlaybackDevice.setNotificationCallback(nil) stops = 0");
    Device::restart();
    host.run("assert(stops == 0)");
}

TEST(anErrorInANotificationIsDeferredAndNotTheWaitingScripts) {
    const Device device;
    Host host;
    host.run(R"(
        sf.PlaybackDevice.setNotificationCallback(function(notification)
            assert(notification ~= sf.PlaybackDevice.Notification.DeviceStopped, "broken")
        end)
        sf.PlaybackDevice.setDeviceToNull()
        sf.sleep(sf.Time.Zero))");
    const std::string error = takeError(host.state);
    CHECK(error.starts_with("sf.PlaybackDevice.NotificationCallback: ") && contains(error, "broken"));
}

TEST(quiesceClearsOnlyItsOwnCallback) {
    const Device device;
    Host first;
    Host second;
    first.run(listen);
    second.run(listen);
    first.shutDown();
    Device::restart();
    second.run(heardARestart);

    second.run("collectgarbage() assert(alive[1])");
    LuaSF_quiesce_state(second.state);
    second.run("sf.sleep(sf.Time.Zero) collectgarbage() assert(not alive[1])");
}
