#include <utility>

#include "bindings/Types.hpp"

namespace lua_sf::extensions {
namespace {

/// Reads a `Wire`, and holds it as a `Held`.
template <class Wire, class Held = Wire>
PacketValue take(sf::Packet& packet) {
    Wire value{};
    packet >> value;
    return {Held(std::move(value))};
}

PacketValue takeWideString(sf::Packet& packet) {
    std::wstring value;
    packet >> value;
    return {lua_glue::fromWide(value)};
}

constexpr std::pair<std::string_view, PacketValue (*)(sf::Packet&)> readers[] = {
    {"bool", take<bool>},
    {"boolean", take<bool>},
    {"int8", take<std::int8_t, std::int64_t>},
    {"uint8", take<std::uint8_t, std::int64_t>},
    {"int16", take<std::int16_t, std::int64_t>},
    {"uint16", take<std::uint16_t, std::int64_t>},
    {"int32", take<std::int32_t, std::int64_t>},
    {"int", take<std::int32_t, std::int64_t>},
    {"integer", take<std::int32_t, std::int64_t>},
    {"uint32", take<std::uint32_t, std::int64_t>},
    {"uint", take<std::uint32_t, std::int64_t>},
    {"int64", take<std::int64_t>},
    {"uint64", take<std::uint64_t>},
    {"float", take<float, double>},
    {"double", take<double>},
    {"number", take<double>},
    {"string", take<std::string>},
    {"std::string", take<std::string>},
    {"wstring", takeWideString},
    {"wideString", takeWideString},
    {"sfString", take<sf::String>},
    {"sf::String", take<sf::String>},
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
