#include <LuaGlue/Filesystem.hpp>
#include <LuaSF/Checks/Network.hpp>

namespace lua_sf {
namespace {

constexpr std::size_t maxLabelLength = 63;

struct TlsState {
    bool isShakingHands = false;
};

sf::Sftp::Attributes withCorrectTimes(sf::Sftp::Attributes attributes) {
    for (auto* time : {&attributes.accessTime, &attributes.modificationTime}) {
        if (*time) **time += lua_glue::Codec<std::filesystem::file_time_type>::unixEpoch();
    }
    return attributes;
}

}  // namespace

bool& isShakingHands(lua_glue::Call& call, const sf::TcpSocket& socket) {
    return lua_glue::noteOn<TlsState>(call, socket).isShakingHands;
}

void clearPacket(sf::Packet& packet) {
    const sf::Packet empty;
    packet = empty;  // A copy, unlike a move, keeps the capacity.
}

void requireHostname(const sf::String& hostname) {
    std::size_t length = 0;
    for (const char32_t letter : hostname) {
        length = letter == U'.' ? 0 : length + 1;
        if (length > maxLabelLength) lua_glue::fail("a part of a host name has at most %zu letters", maxLabelLength);
    }
}

void correctTimes(sf::Sftp::AttributesResult& result) { result = {result, withCorrectTimes(result.getAttributes())}; }

void correctTimes(sf::Sftp::ListingResult& result) {
    std::vector<sf::Sftp::Attributes> listing = result.getListing();
    for (sf::Sftp::Attributes& attributes : listing) attributes = withCorrectTimes(std::move(attributes));
    result = {result, std::move(listing)};
}

}  // namespace lua_sf
