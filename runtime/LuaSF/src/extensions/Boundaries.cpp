// Grapheme, word and sentence boundaries in Lua strings. sf::String finds them by code point, and Lua counts UTF-8
// bytes.

#include <LuaGlue/Strings.hpp>
#include <LuaSF/Additions.hpp>

namespace lua_sf::extensions::String {
namespace {

using BoundaryTest = bool (sf::String::*)(std::size_t) const;

bool isBoundary(std::string_view text, std::size_t position, BoundaryTest test) {
    if (position < 1 || position > text.size() + 1) {
        lua_glue::fail("position %zu is out of range, 1 to %zu", position, text.size() + 1);
    }
    const std::u32string before = lua_glue::decodeUtf8(text.substr(0, position - 1));
    const std::u32string after = lua_glue::decodeUtf8(text.substr(position - 1));
    if (before.empty() || after.empty()) return true;
    const sf::String whole = lua_glue::decodeUtf8(text);
    // A position inside a code point leaves invalid bytes on both sides. Each side decodes those to U+FFFD, so the two
    // lengths then add up to more than the whole.
    return before.size() + after.size() == whole.getSize() && (whole.*test)(before.size());
}

std::vector<sf::String> split(const sf::String& text, BoundaryTest test) {
    std::vector<sf::String> pieces;
    for (std::size_t start = 0, end = 1; end <= text.getSize(); ++end) {
        if (end != text.getSize() && !(text.*test)(end)) continue;
        pieces.push_back(text.substring(start, end - start));
        start = end;
    }
    return pieces;
}

}  // namespace

bool isGraphemeBoundary(std::string_view text, std::size_t position) {
    return isBoundary(text, position, &sf::String::isGraphemeBoundary);
}

bool isWordBoundary(std::string_view text, std::size_t position) {
    return isBoundary(text, position, &sf::String::isWordBoundary);
}

bool isSentenceBoundary(std::string_view text, std::size_t position) {
    return isBoundary(text, position, &sf::String::isSentenceBoundary);
}

std::vector<sf::String> graphemes(const sf::String& text) { return split(text, &sf::String::isGraphemeBoundary); }
std::vector<sf::String> words(const sf::String& text) { return split(text, &sf::String::isWordBoundary); }
std::vector<sf::String> sentences(const sf::String& text) { return split(text, &sf::String::isSentenceBoundary); }

}  // namespace lua_sf::extensions::String
