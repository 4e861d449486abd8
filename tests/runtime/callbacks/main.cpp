#include <SFML/Audio/PlaybackDevice.hpp>

#include "../support/Check.hpp"

int main(int argc, char** argv) {
    CHECK(sf::PlaybackDevice::setDeviceToNull());
    return check::runTests(argc, argv);
}
