// Conversions between UTF-8, UTF-16 and UTF-32. The standard library's converters are deprecated or depend on the
// locale.

#include <LuaGlue/Strings.hpp>

namespace lua_glue {
namespace {

constexpr char32_t replacement = 0xFFFD;

constexpr bool isSurrogate(char32_t code) noexcept { return code >= 0xD800 && code <= 0xDFFF; }

/// Removes one code point from the front of `text`, and returns it. For an invalid sequence, returns U+FFFD.
char32_t takeCodePoint(std::string_view& text) noexcept {
    const auto lead = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    if (lead < 0x80) return lead;
    if (lead < 0xC2 || lead > 0xF4) return replacement;
    if (lead < 0xE0) {
        const unsigned next = text.empty() ? 0U : static_cast<unsigned char>(text.front());
        if ((next & 0xC0U) != 0x80) return replacement;
        text.remove_prefix(1);
        return ((lead & 0x1FU) << 6U) | (next & 0x3FU);
    }
    const unsigned following = lead >= 0xF0 ? 3U : 2U;
    // The second byte's range rules out overlong forms, surrogates and values past U+10FFFF.
    unsigned low = 0x80U + (lead == 0xE0 ? 0x20U : 0U) + (lead == 0xF0 ? 0x10U : 0U);
    unsigned high = 0xBFU - (lead == 0xED ? 0x20U : 0U) - (lead == 0xF4 ? 0x30U : 0U);
    char32_t code = lead & (0x3FU >> following);
    for (unsigned i = 0; i < following; ++i, low = 0x80, high = 0xBF) {
        const unsigned next = text.empty() ? 0U : static_cast<unsigned char>(text.front());
        if (next < low || next > high) return replacement;
        code = (code << 6U) | (next & 0x3FU);
        text.remove_prefix(1);
    }
    return code;
}

constexpr std::size_t longestSequence = 4;

/// Writes `text` to `bytes`, which has room for the longest sequence of each code point. Returns the size.
std::size_t encode(std::u32string_view text, char* bytes) noexcept {
    char* next = bytes;
    const auto put = [&next](char32_t marker, char32_t bits) { *next++ = static_cast<char>(marker | bits); };
    for (char32_t code : text) {
        if (code < 0x80) {
            put(0, code);
            continue;
        }
        if (code < 0x800) {
            put(0xC0, code >> 6U);
        } else {
            if (code > 0x10FFFF || isSurrogate(code)) code = replacement;
            if (code >= 0x10000) put(0xF0, code >> 18U);
            put(code >= 0x10000 ? 0x80 : 0xE0, (code >> 12U) & 0x3FU);
            put(0x80, (code >> 6U) & 0x3FU);
        }
        put(0x80, code & 0x3FU);
    }
    return static_cast<std::size_t>(next - bytes);
}

/// How many code points are encoded at a time, in a buffer on the C stack.
constexpr std::size_t blockSize = 256;

}  // namespace

std::u32string decodeUtf8(std::string_view text) {
    std::u32string codes(text.size(), 0);
    char32_t* next = codes.data();
    while (!text.empty()) *next++ = takeCodePoint(text);
    codes.resize(static_cast<std::size_t>(next - codes.data()));
    return codes;
}

std::string encodeUtf8(std::u32string_view text) {
    std::string bytes;
    bytes.reserve(text.size());
    char block[blockSize * longestSequence];
    for (std::size_t start = 0; start < text.size(); start += blockSize) {
        bytes.append(block, encode(text.substr(start, blockSize), block));
    }
    return bytes;
}

void pushUtf8(lua_State* state, std::u32string_view text) {
    if (text.size() > blockSize) return pushText(state, encodeUtf8(text));
    char block[blockSize * longestSequence];
    lua_pushlstring(state, block, encode(text, block));
}

std::wstring toWide(std::string_view text) {
    std::wstring wide;
    for (const char32_t code : decodeUtf8(text)) {
        if (sizeof(wchar_t) == 2 && code >= 0x10000) {
            wide.push_back(static_cast<wchar_t>(0xD7C0U + (code >> 10U)));
            wide.push_back(static_cast<wchar_t>(0xDC00U + (code & 0x3FFU)));
        } else {
            wide.push_back(static_cast<wchar_t>(code));
        }
    }
    return wide;
}

std::string fromWide(std::wstring_view text) {
    std::u32string codes;
    for (const wchar_t unit : text) {
        const auto code = static_cast<char32_t>(unit);
        if (sizeof(wchar_t) == 2 && (code & 0xFC00U) == 0xDC00 && !codes.empty() && (codes.back() >> 10U) == 0x36) {
            codes.back() = ((codes.back() - 0xD7C0U) << 10U) + (code & 0x3FFU);
        } else {
            codes.push_back(code);
        }
    }
    return encodeUtf8(codes);
}

}  // namespace lua_glue
