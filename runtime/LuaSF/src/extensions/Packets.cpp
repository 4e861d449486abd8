#include <utility>

#include "bindings/Types.hpp"

namespace lua_sf::extensions {
namespace {

/// Reads a value of type `Wire` from the packet, and widens it to the PacketValue alternative `Held`.
template <class Wire, class Held = Wire>
PacketValue readAs(sf::Packet& packet) {
    Wire value{};
    packet >> value;
    return {Held(std::move(value))};
}

PacketValue readWideString(sf::Packet& packet) {
    std::wstring value;
    packet >> value;
    return {lua_glue::fromWide(value)};
}

constexpr std::pair<std::string_view, PacketValue (*)(sf::Packet&)> readers[] = {
    {"bool", readAs<bool>},
    {"boolean", readAs<bool>},
    {"int8", readAs<std::int8_t, std::int64_t>},
    {"uint8", readAs<std::uint8_t, std::int64_t>},
    {"int16", readAs<std::int16_t, std::int64_t>},
    {"uint16", readAs<std::uint16_t, std::int64_t>},
    {"int32", readAs<std::int32_t, std::int64_t>},
    {"int", readAs<std::int32_t, std::int64_t>},
    {"integer", readAs<std::int32_t, std::int64_t>},
    {"uint32", readAs<std::uint32_t, std::int64_t>},
    {"uint", readAs<std::uint32_t, std::int64_t>},
    {"int64", readAs<std::int64_t>},
    {"uint64", readAs<std::uint64_t>},
    {"float", readAs<float, double>},
    {"double", readAs<double>},
    {"number", readAs<double>},
    {"string", readAs<std::string>},
    {"std::string", readAs<std::string>},
    {"wstring", readWideString},
    {"wideString", readWideString},
    {"sfString", readAs<sf::String>},
    {"sf::String", readAs<sf::String>},
};

}  // namespace

std::optional<PacketValue> readNamed(sf::Packet& self, std::string_view type) {
    for (const auto& [name, reader] : readers) {
        if (name != type) continue;
        PacketValue value = reader(self);
        if (!self) return std::nullopt;
        return value;
    }
    std::string names;
    for (const auto& [name, reader] : readers) names.append(names.empty() ? "" : ", ").append(name);
    lua_glue::fail("'%.40s' is not one of %s", std::string(type).c_str(), names.c_str());
}

sf::Packet& writeFloating(sf::Packet& self, lua_glue::Call& call, double number) {
    // An integer reaches this overload of `<<` only if it is too large for the Int32 overload.
    if (lua_isinteger(call.state(), 2) != 0) {
        lua_glue::fail("%lld does not fit in an Int32; use writeInt64 or writeUInt32", lua_tointeger(call.state(), 2));
    }
    return self << number;
}

}  // namespace lua_sf::extensions

void lua_glue::Codec<lua_sf::extensions::PacketValue>::push(lua_State* state,
                                                            const lua_sf::extensions::PacketValue& value) {
    std::visit([&](const auto& held) { lua_glue::push(state, held); }, value.held);
}
