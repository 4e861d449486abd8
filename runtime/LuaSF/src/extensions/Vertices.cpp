// `setPositions`, `setTexCoords` and `setColors` of vertex arrays and vertex buffers, and the buffers' shadow copies.

#include <LuaGlue/Protect.hpp>
#include <LuaSF/Additions.hpp>
#include <LuaSF/Extensions.hpp>
#include <LuaSF/SpriteAdditions.hpp>

#include <algorithm>
#include <span>

namespace lua_sf {
namespace {

/// A copy in main memory of the vertices that scripts have written to a vertex buffer.
struct ShadowCopy {
    std::vector<sf::Vertex> vertices;  ///< Shorter than the buffer if its end has never been written.
    bool isComplete = false;           ///< False if C++ may have written vertices that the copy lacks.

    std::span<sf::Vertex> range(std::size_t first, std::size_t count) {
        vertices.resize(std::max(vertices.size(), first + count));
        return {vertices.data() + first, count};
    }
};

/// The buffer's shadow copy. Null if the host owns the buffer, because the host may write to it at any time.
ShadowCopy* shadowCopyOf(lua_glue::Call& call, const sf::VertexBuffer& buffer) {
    return lua_glue::isOwnedByLua(call, &buffer) ? &lua_glue::noteOn<ShadowCopy>(call, buffer) : nullptr;
}

/// Returns the number of vertices that `count` numbers describe, at `width` numbers each. Throws unless those vertices
/// fit in an array of `size` from index `first` on.
std::size_t countVertices(std::size_t size, std::size_t first, std::size_t count, std::size_t width) {
    if (count % width != 0) lua_glue::fail("each vertex takes %zu numbers, but there are %zu", width, count);
    if (first > size || count / width > size - first) {
        lua_glue::fail("%zu vertices from index %zu do not fit in an array of %zu", count / width, first, size);
    }
    return count / width;
}

/// Sets one member of many vertices from a flat array that has `Width` numbers for each vertex.
template <class Member, std::size_t Width>
struct VertexAttribute {
    Member sf::Vertex::* member;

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
        ShadowCopy* copy = shadowCopyOf(call, buffer);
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

constexpr VertexAttribute<sf::Vector2f, 2> positions{&sf::Vertex::position};
constexpr VertexAttribute<sf::Vector2f, 2> texCoords{&sf::Vertex::texCoords};
constexpr VertexAttribute<sf::Color, 4> colors{&sf::Vertex::color};

}  // namespace

void resetShadowCopy(lua_glue::Call& call, const sf::VertexBuffer& buffer, bool succeeded) {
    if (ShadowCopy* copy = shadowCopyOf(call, buffer); copy && succeeded) *copy = {{}, true};
}

void updateShadowCopy(lua_glue::Call& call, const sf::VertexBuffer& buffer, bool succeeded, const sf::Vertex* vertices,
                      std::size_t count, std::size_t first) {
    ShadowCopy* copy = shadowCopyOf(call, buffer);
    if (!copy || !succeeded) return;
    std::copy_n(vertices, count, copy->range(first, count).begin());
    copy->isComplete = copy->isComplete || count == buffer.getVertexCount();
}

void updateShadowCopy(lua_glue::Call& call, const sf::VertexBuffer& buffer, bool succeeded,
                      const sf::VertexBuffer& source) {
    ShadowCopy* copy = shadowCopyOf(call, buffer);
    if (!copy || !succeeded) return;
    ShadowCopy* original = shadowCopyOf(call, source);
    const std::size_t count = source.getVertexCount();
    // If the source is longer than the buffer, the result depends on the driver, so the contents count as unknown.
    if (original && original->isComplete && count <= buffer.getVertexCount()) {
        updateShadowCopy(call, buffer, true, original->range(0, count).data(), count, 0);
    } else if (count != 0) {
        copy->isComplete = false;
    }
}

void swapShadowCopies(lua_glue::Call& call, const sf::VertexBuffer& left, const sf::VertexBuffer& right) {
    ShadowCopy unknown;
    ShadowCopy* leftCopy = shadowCopyOf(call, left);
    ShadowCopy* rightCopy = shadowCopyOf(call, right);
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
