#include <LuaGlue/Protect.hpp>
#include <LuaSF/Additions.hpp>

#include <span>

namespace lua_sf::extensions {
namespace {

/// The vertices, from `first` on, that `count` numbers stand for when each vertex takes `width`.
std::span<sf::Vertex> range(sf::VertexArray& vertices, std::size_t first, std::size_t count, std::size_t width) {
    if (count % width != 0) lua_glue::fail("each vertex takes %zu numbers, but there are %zu", width, count);
    const std::size_t size = vertices.getVertexCount();
    if (first > size || count / width > size - first) {
        lua_glue::fail("%zu vertices from index %zu do not fit in an array of %zu", count / width, first, size);
    }
    if (count == 0) return {};
    return {&vertices[first], count / width};
}

void setVectors(std::span<sf::Vertex> vertices, sf::Vector2f sf::Vertex::* field, const float* numbers) {
    for (sf::Vertex& vertex : vertices) {
        vertex.*field = {numbers[0], numbers[1]};
        numbers += 2;
    }
}

}  // namespace

void setPositions(sf::VertexArray& self, const float* numbers, std::size_t count, std::size_t first) {
    setVectors(range(self, first, count, 2), &sf::Vertex::position, numbers);
}

void setTexCoords(sf::VertexArray& self, const float* numbers, std::size_t count, std::size_t first) {
    setVectors(range(self, first, count, 2), &sf::Vertex::texCoords, numbers);
}

void setColors(sf::VertexArray& self, const std::uint8_t* numbers, std::size_t count, std::size_t first) {
    for (sf::Vertex& vertex : range(self, first, count, 4)) {
        vertex.color = {numbers[0], numbers[1], numbers[2], numbers[3]};
        numbers += 4;
    }
}

}  // namespace lua_sf::extensions
