#pragma once

// Types and functions that LuaSF adds to SFML's. A function whose first parameter is `self` becomes a method. The
// generator parses this file, so its doc comments go into the stub and address Lua programmers.

#include <SFML/Graphics.hpp>
#include <SFML/Network/Packet.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace lua_glue {
class Call;
}

namespace lua_sf::extensions {

using Vector2b = sf::Vector2<bool>;
using Vector3u = sf::Vector3<unsigned int>;
using Vector3b = sf::Vector3<bool>;
using Vector4f = sf::Glsl::Vec4;
using Vector4i = sf::Glsl::Ivec4;
using Vector4b = sf::Glsl::Bvec4;

/// Identifies a window of the operating system. It does not own the window.
class WindowHandle {
public:
    WindowHandle() = default;
    explicit WindowHandle(std::uintptr_t value) : value_(value) {}
    static WindowHandle fromInteger(std::uintptr_t value) { return WindowHandle(value); }
    std::uintptr_t toInteger() const { return value_; }
    bool operator==(const WindowHandle& other) const { return value_ == other.value_; }
    // sf::WindowHandle is a pointer on some systems and an integer on others. Only a C-style cast converts both.
    static WindowHandle fromHandle(sf::WindowHandle handle) { return WindowHandle((std::uintptr_t)handle); }
    sf::WindowHandle getHandle() const { return (sf::WindowHandle)value_; }

private:
    std::uintptr_t value_ = 0;
};

/// Writes a transform into a matrix.
inline void copyMatrix(const sf::Transform& source, sf::Glsl::Mat3& dest) { dest = source; }
/// Writes a transform into a matrix.
inline void copyMatrix(const sf::Transform& source, sf::Glsl::Mat4& dest) { dest = source; }

/// Sets a `vec3` or `vec4` to a colour's components from 0 to 1, or an `ivec3` or `ivec4` from 0 to 255.
void setUniform(sf::Shader& self, lua_glue::Call& call, const std::string& name, sf::Color color);
/// Sets a `mat3` or a `mat4` to a transform.
void setUniform(sf::Shader& self, lua_glue::Call& call, const std::string& name, const sf::Transform& transform);

/// Sets vertex positions from index `first` on. `numbers` has x and y for each: a table, or a string of floats.
void setPositions(sf::VertexArray& self, const float* numbers, std::size_t count, std::size_t first = 0);
/// Sets texture coordinates from index `first` on, like `setPositions`.
void setTexCoords(sf::VertexArray& self, const float* numbers, std::size_t count, std::size_t first = 0);
/// Sets vertex colours from index `first` on. `numbers` has r, g, b and a for each: a table, or a string of bytes.
void setColors(sf::VertexArray& self, const std::uint8_t* numbers, std::size_t count, std::size_t first = 0);

/// Converts to floats.
sf::Vector2f toVector2f(sf::Vector2i self);
/// Converts to floats.
sf::Vector2f toVector2f(sf::Vector2u self);
/// Converts to floats.
sf::Vector3f toVector3f(sf::Vector3i self);
/// Converts to floats.
sf::FloatRect toFloatRect(sf::IntRect self);
/// Converts to integers, rounding towards zero.
sf::Vector2i toVector2i(sf::Vector2f self);
/// Converts to signed integers.
sf::Vector2i toVector2i(sf::Vector2u self);
/// Converts to unsigned integers, rounding towards zero.
sf::Vector2u toVector2u(sf::Vector2f self);
/// Converts to unsigned integers.
sf::Vector2u toVector2u(sf::Vector2i self);
/// Converts to integers, rounding towards zero.
sf::Vector3i toVector3i(sf::Vector3f self);
/// Converts to integers, rounding towards zero.
sf::IntRect toIntRect(sf::FloatRect self);

/// Unicode boundaries in UTF-8 text. A position counts bytes from 1, as in `string.sub` and `utf8.offset`.
namespace String {

/// Whether a grapheme, which a reader sees as one letter, starts at this byte. True at `#text + 1`.
bool isGraphemeBoundary(std::string_view text, std::size_t position);
/// Whether a word, or a separator between words, starts at this byte. True at `#text + 1`.
bool isWordBoundary(std::string_view text, std::size_t position);
/// Whether a sentence starts at this byte. True at `#text + 1`.
bool isSentenceBoundary(std::string_view text, std::size_t position);

/// Splits the text into graphemes, which a reader sees as letters.
std::vector<sf::String> graphemes(const sf::String& text);
/// Splits the text at each word boundary, so spaces and punctuation are pieces too.
std::vector<sf::String> words(const sf::String& text);
/// Splits the text into sentences, each with the spaces after it.
std::vector<sf::String> sentences(const sf::String& text);

}  // namespace String

// A value that `readNamed` has read. Lua gets the alternative itself.
struct PacketValue {
    std::variant<bool, std::int64_t, std::uint64_t, double, std::string, sf::String> held;
};

/// Reads a value of the named type, such as "int32" or "string". Returns nil past the end of the packet.
std::optional<PacketValue> readNamed(sf::Packet& self, std::string_view type);
/// Writes a float as a Double.
sf::Packet& writeFloating(sf::Packet& self, lua_glue::Call& call, double number);

}  // namespace lua_sf::extensions
