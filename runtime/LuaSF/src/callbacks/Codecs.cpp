// The callback codecs of LuaCallbackCodec.hpp; the sound effect's is in effect/. The helpers here run inside
// `Callback::run`, so under lua_pcall and with the script's function at stack index 1.

#include <LuaCallbackCodec.hpp>
#include <LuaSF/Checks/Graphics.hpp>

#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <string_view>

#include "bindings/Types.hpp"

namespace lua_sf::callback {
namespace {

using lua_glue::Callback;
using lua_glue::checkedRead;
using lua_glue::Invocation;

/// Throws if the table on top of the stack has a key that is not in `known`.
void requireKeys(lua_State* state, std::initializer_list<std::string_view> known) {
    for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
        const bool isKnown = lua_type(state, -2) == LUA_TSTRING &&
                             std::count(known.begin(), known.end(), lua_glue::read<std::string_view>(state, -2)) != 0;
        if (!isKnown) lua_glue::fail("the result has the unknown key %s", luaL_tolstring(state, -2, nullptr));
    }
}

/// Reads the field `name` of the table on top of the stack into `value`. A nil field leaves `value` unchanged.
template <class T>
void readOptionalField(lua_State* state, const char* name, T& value) {
    if (lua_getfield(state, -1, name) != LUA_TNIL) value = checkedRead<T>(state, -1, name);
    lua_pop(state, 1);
}

struct GlyphAppearance {
    std::uint32_t style;
    sf::Color fill;
    sf::Color outline;
    float thickness;
};

/// Calls the script's glyph pre-processor, and returns the appearance with the script's changes. The script gets copies
/// of the colours, which are read back afterwards, so it can change them in place and can safely keep them.
GlyphAppearance preProcess(lua_State* state, const sf::Text::ShapedGlyph& glyph, GlyphAppearance appearance) {
    constexpr int fill = 2;
    constexpr int outline = 3;
    lua_glue::push(state, appearance.fill);
    lua_glue::push(state, appearance.outline);
    lua_pushvalue(state, 1);
    lua_glue::push(state, glyph);
    lua_glue::push(state, appearance.style);
    lua_pushvalue(state, fill);
    lua_pushvalue(state, outline);
    lua_glue::push(state, appearance.thickness);
    lua_call(state, 5, 1);

    appearance.fill = checkedRead<sf::Color>(state, fill, "fillColor");
    appearance.outline = checkedRead<sf::Color>(state, outline, "outlineColor");
    if (lua_isnil(state, -1)) return appearance;
    if (!lua_istable(state, -1))
        lua_glue::fail("a glyph pre-processor must return a table or nil, got %s", luaL_typename(state, -1));
    requireKeys(state, {"style", "fillColor", "outlineColor", "outlineThickness"});
    readOptionalField(state, "style", appearance.style);
    readOptionalField(state, "fillColor", appearance.fill);
    readOptionalField(state, "outlineColor", appearance.outline);
    readOptionalField(state, "outlineThickness", appearance.thickness);
    requireOutline(appearance.thickness);
    return appearance;
}

struct UploadResult {
    std::size_t size = 0;
    bool keepGoing = false;
};

/// Reads the result of an upload callback from the top of the stack, and copies its bytes into `buffer`.
UploadResult readUploadResult(lua_State* state, void* buffer, std::size_t capacity) {
    UploadResult result{0, lua_toboolean(state, -1) != 0};
    if (lua_isnil(state, -1) || lua_isboolean(state, -1)) return result;
    if (lua_istable(state, -1) && lua_rawlen(state, -1) == 0) {
        requireKeys(state, {"keepGoing", "data"});
        readOptionalField(state, "keepGoing", result.keepGoing);
        if (lua_getfield(state, -1, "data") == LUA_TNIL) return result;
    }
    const auto bytes = checkedRead<lua_glue::Buffer<std::uint8_t>>(state, -1, "bad data to upload");
    result.size = bytes.size();
    if (result.size > capacity) {
        lua_glue::fail("the upload callback returned %zu bytes, but the capacity is %zu", result.size, capacity);
    }
    if (result.size != 0) std::memcpy(buffer, bytes.data(), result.size);
    return result;
}

}  // namespace

sf::Text::GlyphPreProcessor GlyphPreProcessorCodec::read(lua_State* state, int index) {
    return [held = Callback::hold(state, index, "sf.Text.GlyphPreProcessor")](const sf::Text::ShapedGlyph& glyph,
                                                                              std::uint32_t& style, sf::Color& fill,
                                                                              sf::Color& outline, float& thickness) {
        GlyphAppearance appearance{style, fill, outline, thickness};
        std::shared_ptr(held)->run(
            [&](lua_State* inner, Invocation&) { appearance = preProcess(inner, glyph, appearance); });
        style = appearance.style;
        fill = appearance.fill;
        outline = appearance.outline;
        thickness = appearance.thickness;
    };
}

std::function<bool(const void*, std::size_t)> SftpDownloadBufferCodec::read(lua_State* state, int index) {
    const auto receive = lua_glue::read<std::function<bool(std::string_view, std::size_t)>>(state, index);
    return [receive](const void* data, std::size_t size) {
        return receive(lua_glue::bytesOf(static_cast<const char*>(data), size), size);
    };
}

std::function<bool(void*, std::size_t&)> SftpUploadBufferCodec::read(lua_State* state, int index) {
    return [held = Callback::hold(state, index, "sf.Sftp.upload")](void* data, std::size_t& size) {
        UploadResult result;
        std::shared_ptr(held)->run([&](lua_State* inner, Invocation& invocation) {
            invocation.call(inner, 0, 1, size);
            result = readUploadResult(inner, data, size);
        });
        size = result.size;
        return result.keepGoing;
    };
}

sf::PlaybackDevice::NotificationCallback NativeThreadBoundaryCodec::read(lua_State* state, int index) {
    return [held = Callback::hold(state, index, "sf.PlaybackDevice.NotificationCallback")](
               sf::PlaybackDevice::Notification notification) {
        try {
            held->session().post([held, notification] {
                held->runDetached(
                    [&](lua_State* inner, Invocation& invocation) { invocation.call(inner, 0, 0, notification); });
            });
        } catch (const std::bad_alloc&) {
            held->session().deferError(held->label(), "not enough memory");
        }
    };
}

}  // namespace lua_sf::callback
