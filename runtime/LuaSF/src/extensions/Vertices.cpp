// The bulk setters of vertex arrays and vertex buffers.

#include <LuaGlue/Protect.hpp>
#include <LuaSF/Additions.hpp>
#include <LuaSF/Extensions.hpp>
#include <LuaSF/SpriteAdditions.hpp>

#include <algorithm>
#include <span>

namespace lua_sf {
namespace {

/// What scripts have put in a vertex buffer.
struct BufferCopy {
    std::vector<sf::Vertex> vertices;  ///< May end early: nothing has been written to the rest.
    bool isComplete = false;           ///< False while the buffer may hold vertices that only C++ has seen.

    std::span<sf::Vertex> range(std::size_t first, std::size_t count) {
        vertices.resize(std::max(vertices.size(), first + count));
        return {vertices.data() + first, count};
    }
};

/// Null for a buffer of the host, which may change at any time.
BufferCopy* bufferCopyOf(lua_glue::Call& call, const sf::VertexBuffer& buffer) {
    return lua_glue::isOwnedByLua(call, &buffer) ? &lua_glue::noteOn<BufferCopy>(call, buffer) : nullptr;
}

/// How many vertices `count` numbers stand for when each takes `width`. Throws unless those fit from `first` on.
std::size_t countVertices(std::size_t size, std::size_t first, std::size_t count, std::size_t width) {
    if (count % width != 0) lua_glue::fail("each vertex takes %zu numbers, but there are %zu", width, count);
    if (first > size || count / width > size - first) {
        lua_glue::fail("%zu vertices from index %zu do not fit in an array of %zu", count / width, first, size);
    }
    return count / width;
}

/// One part of a vertex, and how many numbers it takes.
template <class Part, std::size_t Width>
struct VertexPart {
    Part sf::Vertex::* member;

    template <class Number>
    void set(std::span<sf::Vertex> vertices, const Number* numbers) const {
        for (sf::Vertex& vertex : vertices) {
            if constexpr (Width == 2) {
                vertex.*member = {numbers[0], numbers[1]};
            } else {
                vertex.*member = {numbers[0], numbers[1], numbers[2], numbers[3]};
            }
            numbers += Width;
        }
    }

    template <class Number>
    void set(sf::VertexArray& array, const Number* numbers, std::size_t count, std::size_t first) const {
        const std::size_t length = countVertices(array.getVertexCount(), first, count, Width);
        if (length != 0) set({&array[first], length}, numbers);
    }

    template <class Number>
    void set(lua_glue::Call& call, sf::VertexBuffer& buffer, const Number* numbers, std::size_t count,
             std::size_t first) const {
        const std::size_t length = countVertices(buffer.getVertexCount(), first, count, Width);
        if (length == 0) return;
        BufferCopy* copy = bufferCopyOf(call, buffer);
        if (!copy || !copy->isComplete) {
            lua_glue::fail("the buffer's vertices are unknown, because C++ may have written them; use update");
        }
        const std::span<sf::Vertex> vertices = copy->range(first, length);
        set(vertices, numbers);
        if (!buffer.update(vertices.data(), length, static_cast<unsigned int>(first))) {
            lua_glue::fail("the buffer cannot be updated");
        }
    }
};

constexpr VertexPart<sf::Vector2f, 2> positions{&sf::Vertex::position};
constexpr VertexPart<sf::Vector2f, 2> texCoords{&sf::Vertex::texCoords};
constexpr VertexPart<sf::Color, 4> colors{&sf::Vertex::color};

}  // namespace

void noteCreated(lua_glue::Call& call, const sf::VertexBuffer& buffer, bool succeeded) {
    if (BufferCopy* copy = bufferCopyOf(call, buffer); copy && succeeded) *copy = {{}, true};
}

void noteUpdated(lua_glue::Call& call, const sf::VertexBuffer& buffer, bool succeeded, const sf::Vertex* vertices,
                 std::size_t count, std::size_t first) {
    BufferCopy* copy = bufferCopyOf(call, buffer);
    if (!copy || !succeeded) return;
    std::copy_n(vertices, count, copy->range(first, count).begin());
    copy->isComplete = copy->isComplete || count == buffer.getVertexCount();
}

void noteUpdated(lua_glue::Call& call, const sf::VertexBuffer& buffer, bool succeeded, const sf::VertexBuffer& source) {
    BufferCopy* copy = bufferCopyOf(call, buffer);
    if (!copy || !succeeded) return;
    BufferCopy* original = bufferCopyOf(call, source);
    const std::size_t count = source.getVertexCount();
    // What comes of a source that is too long depends on the driver.
    if (original && original->isComplete && count <= buffer.getVertexCount()) {
        noteUpdated(call, buffer, true, original->range(0, count).data(), count, 0);
    } else if (count != 0) {
        copy->isComplete = false;
    }
}

void noteSwapped(lua_glue::Call& call, const sf::VertexBuffer& left, const sf::VertexBuffer& right) {
    BufferCopy unknown;
    BufferCopy* leftCopy = bufferCopyOf(call, left);
    BufferCopy* rightCopy = bufferCopyOf(call, right);
    if (leftCopy != rightCopy) std::swap(leftCopy ? *leftCopy : unknown, rightCopy ? *rightCopy : unknown);
}

namespace extensions {

void setPositions(sf::VertexArray& self, const float* numbers, std::size_t count, std::size_t first) {
    positions.set(self, numbers, count, first);
}

void setTexCoords(sf::VertexArray& self, const float* numbers, std::size_t count, std::size_t first) {
    texCoords.set(self, numbers, count, first);
}

void setColors(sf::VertexArray& self, const std::uint8_t* numbers, std::size_t count, std::size_t first) {
    colors.set(self, numbers, count, first);
}

void setPositions(sf::VertexBuffer& self, lua_glue::Call& call, const float* numbers, std::size_t count,
                  std::size_t first) {
    positions.set(call, self, numbers, count, first);
}

void setTexCoords(sf::VertexBuffer& self, lua_glue::Call& call, const float* numbers, std::size_t count,
                  std::size_t first) {
    texCoords.set(call, self, numbers, count, first);
}

void setColors(sf::VertexBuffer& self, lua_glue::Call& call, const std::uint8_t* numbers, std::size_t count,
               std::size_t first) {
    colors.set(call, self, numbers, count, first);
}

}  // namespace extensions
}  // namespace lua_sf
