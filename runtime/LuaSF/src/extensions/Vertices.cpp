// `setPositions`, `setTexCoords` and `setColors` of vertex arrays and vertex buffers.

#include <LuaGlue/Protect.hpp>
#include <LuaSF/Additions.hpp>
#include <LuaSF/Extensions.hpp>
#include <LuaSF/SpriteAdditions.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "OpenGl.hpp"

namespace lua_sf {
namespace {

/// Returns the number of vertices that `count` numbers describe, at `width` numbers each. Throws unless those vertices
/// fit in an array of `size` from index `first` on.
std::size_t countVertices(std::size_t size, std::size_t first, std::size_t count, std::size_t width) {
    if (count % width != 0) lua_glue::fail("each vertex takes %zu numbers, but there are %zu", width, count);
    if (first > size || count / width > size - first) {
        lua_glue::fail("%zu vertices from index %zu do not fit in an array of %zu", count / width, first, size);
    }
    return count / width;
}

/// Writes parts of vertices into a buffer, where SFML can write only whole vertices. The buffer stays bound and, if
/// the driver allows it, mapped for the writer's lifetime.
class BufferWriter {
public:
    explicit BufferWriter(const sf::VertexBuffer& buffer) {
        if (!gl_.getParameter || !gl_.write) lua_glue::fail("OpenGL has no functions for vertex buffers");
        sf::VertexBuffer::bind(&buffer);
        // The storage is too small if the driver has run out of memory, which SFML does not report.
        int size = 0;
        gl_.getParameter(arrayBuffer, bufferSize, &size);
        if (std::cmp_less(size, buffer.getVertexCount() * sizeof(sf::Vertex))) {
            sf::VertexBuffer::bind(nullptr);
            lua_glue::fail("the buffer cannot be updated: the driver has not allocated all its vertices");
        }
        // Mapping for writing keeps the bytes that are not written.
        if (gl_.map && gl_.unmap) mapped_ = static_cast<std::byte*>(gl_.map(arrayBuffer, writeOnly));
    }
    BufferWriter(const BufferWriter&) = delete;
    BufferWriter& operator=(const BufferWriter&) = delete;
    ~BufferWriter() { sf::VertexBuffer::bind(nullptr); }

    void write(std::size_t offset, const void* bytes, std::size_t size) const {
        if (!mapped_)
            return gl_.write(arrayBuffer, static_cast<std::ptrdiff_t>(offset), static_cast<std::ptrdiff_t>(size),
                             bytes);
        std::memcpy(mapped_ + offset, bytes, size);
    }

    /// Call after the last write.
    void finish() const {
        if (mapped_ && gl_.unmap(arrayBuffer) == 0) lua_glue::fail("the driver has lost the buffer's vertices");
    }

private:
    static constexpr unsigned int version = 0x1F02;
    static constexpr unsigned int bufferSize = 0x8764;
    static constexpr unsigned int arrayBuffer = 0x8892;
    static constexpr unsigned int writeOnly = 0x88B9;

    struct Functions {
        GlFunction<void, unsigned int, unsigned int, int*> getParameter = nullptr;
        GlFunction<void, unsigned int, std::ptrdiff_t, std::ptrdiff_t, const void*> write = nullptr;
        GlFunction<void*, unsigned int, unsigned int> map = nullptr;
        GlFunction<unsigned char, unsigned int> unmap = nullptr;
    };

    static Functions findFunctions() {
        Functions found{
            findGlFunction<void, unsigned int, unsigned int, int*>("glGetBufferParameteriv"),
            findGlFunction<void, unsigned int, std::ptrdiff_t, std::ptrdiff_t, const void*>("glBufferSubData")};
        const auto getString = findGlFunction<const char*, unsigned int>("glGetString");
        const char* name = getString ? getString(version) : nullptr;
        const bool isEmbedded = !name || std::string_view(name).starts_with("OpenGL ES");
        // A driver may give an address even for a function that it does not support.
        if (isEmbedded && !sf::Context::isExtensionAvailable("GL_OES_mapbuffer")) return found;
        found.map = findGlFunction<void*, unsigned int, unsigned int>(isEmbedded ? "glMapBufferOES" : "glMapBuffer");
        found.unmap = findGlFunction<unsigned char, unsigned int>(isEmbedded ? "glUnmapBufferOES" : "glUnmapBuffer");
        return found;
    }

    static const Functions& functions() {
        static const Functions found = findFunctions();
        return found;
    }

    ContextLock lock_;
    const Functions& gl_ = functions();
    std::byte* mapped_ = nullptr;
};

/// Sets the member at `Offset` in many vertices, from a flat array that has `Width` numbers for each vertex.
template <class Number, std::size_t Width, std::size_t Offset>
struct VertexAttribute {
    static constexpr std::size_t size = Width * sizeof(Number);

    static void set(sf::VertexArray& array, const Number* numbers, std::size_t count, std::size_t first) {
        const std::size_t length = countVertices(array.getVertexCount(), first, count, Width);
        if (length == 0) return;
        auto* vertices = reinterpret_cast<std::byte*>(&array[first]);
        for (std::size_t i = 0; i < length; ++i)
            std::memcpy(vertices + i * sizeof(sf::Vertex) + Offset, numbers + i * Width, size);
    }

    static void set(sf::VertexBuffer& buffer, const Number* numbers, std::size_t count, std::size_t first) {
        const std::size_t length = countVertices(buffer.getVertexCount(), first, count, Width);
        if (length == 0) return;
        const BufferWriter writer(buffer);
        for (std::size_t i = 0; i < length; ++i)
            writer.write((first + i) * sizeof(sf::Vertex) + Offset, numbers + i * Width, size);
        writer.finish();
    }
};

using Positions = VertexAttribute<float, 2, offsetof(sf::Vertex, position)>;
using TexCoords = VertexAttribute<float, 2, offsetof(sf::Vertex, texCoords)>;
using Colors = VertexAttribute<std::uint8_t, 4, offsetof(sf::Vertex, color)>;
static_assert(Positions::size == sizeof(sf::Vector2f) && Colors::size == sizeof(sf::Color));

}  // namespace

bool createVertexBuffer(sf::VertexBuffer& buffer, std::size_t count) {
    constexpr std::size_t longestPiece = 4096;
    const ContextLock lock;
    if (!buffer.create(count)) return false;
    const std::vector<sf::Vertex> defaults(std::min(count, longestPiece));
    for (std::size_t first = 0; first < count; first += longestPiece) {
        if (!buffer.update(defaults.data(), std::min(count - first, longestPiece), static_cast<unsigned int>(first)))
            return false;
    }
    return true;
}

namespace extensions {

void setPositions(sf::VertexArray& self, const float* numbers, std::size_t count, std::size_t first) {
    Positions::set(self, numbers, count, first);
}

void setTexCoords(sf::VertexArray& self, const float* numbers, std::size_t count, std::size_t first) {
    TexCoords::set(self, numbers, count, first);
}

void setColors(sf::VertexArray& self, const std::uint8_t* numbers, std::size_t count, std::size_t first) {
    Colors::set(self, numbers, count, first);
}

void setPositions(sf::VertexBuffer& self, const float* numbers, std::size_t count, std::size_t first) {
    Positions::set(self, numbers, count, first);
}

void setTexCoords(sf::VertexBuffer& self, const float* numbers, std::size_t count, std::size_t first) {
    TexCoords::set(self, numbers, count, first);
}

void setColors(sf::VertexBuffer& self, const std::uint8_t* numbers, std::size_t count, std::size_t first) {
    Colors::set(self, numbers, count, first);
}

}  // namespace extensions
}  // namespace lua_sf
