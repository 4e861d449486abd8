#pragma once

#include <LuaGlue/Inspect.hpp>

#include <SFML/Graphics.hpp>
#include <SFML/System/Exception.hpp>

namespace lua_sf {

/// `Image::copy`, which also works from an image to itself.
bool copyImage(sf::Image& image, const sf::Image& source, sf::Vector2u dest, const sf::IntRect& sourceRect = {},
               bool applyAlpha = false);

// `Texture::loadFrom...`, with the area checked against the image once that is decoded.
bool loadTexture(sf::Texture& texture, const sf::Image& image, bool sRgb = false, const sf::IntRect& area = {});
bool loadTexture(sf::Texture& texture, const std::filesystem::path& path, bool sRgb = false,
                 const sf::IntRect& area = {});
bool loadTexture(sf::Texture& texture, const void* data, std::size_t size, bool sRgb = false,
                 const sf::IntRect& area = {});
bool loadTexture(sf::Texture& texture, sf::InputStream& stream, bool sRgb = false, const sf::IntRect& area = {});

template <class... Arguments>
sf::Texture makeTexture(Arguments&&... arguments) {
    sf::Texture texture;
    if (!loadTexture(texture, std::forward<Arguments>(arguments)...)) throw sf::Exception("Failed to load texture");
    return texture;
}

void requireInside(const sf::Texture& texture, sf::Vector2u size, sf::Vector2u dest = {});

/// `RenderTexture::resize`. A texture that fails halfway, or throws, is left empty.
bool resizeRenderTexture(sf::RenderTexture& target, sf::Vector2u size, const sf::ContextSettings& settings = {});
sf::RenderTexture makeRenderTexture(sf::Vector2u size, const sf::ContextSettings& settings = {});
void requireCreated(lua_glue::Call& call, const sf::RenderTarget& target);

void requireViewport(const sf::FloatRect& viewport);
void requireScissor(const sf::FloatRect& scissor);
void requireVisible(const sf::RenderTarget& target, const sf::View& view);

/// `RenderTarget::mapCoordsToPixel`, for points whose pixel is an `int`.
sf::Vector2i mapCoordsToPixel(const sf::RenderTarget& target, sf::Vector2f point, const sf::View& view);
sf::Vector2i mapCoordsToPixel(const sf::RenderTarget& target, sf::Vector2f point);

/// `VertexBuffer::bind`. While a buffer is bound OpenGL takes pointers for offsets, so `unbindVertexBuffer` must
/// follow.
void bindVertexBuffer(const sf::VertexBuffer* buffer);
void unbindVertexBuffer(sf::RenderTarget& target);

/// `RenderTarget::popGLStates`, which brings back pointers to vertices that may be gone.
void popGLStates(sf::RenderTarget& target);

/// A shape's points, asked for once, and at least one: a script may answer differently each time, or fail.
class FrozenShape final : public sf::Shape {
public:
    explicit FrozenShape(const sf::Shape& shape);

    [[nodiscard]] std::size_t getPointCount() const override { return points_.size(); }
    [[nodiscard]] sf::Vector2f getPoint(std::size_t index) const override { return points_[index]; }

private:
    std::vector<sf::Vector2f> points_;
};

// FreeType cannot draw larger glyphs, and SFML does not notice when it fails.
void requireCharacterSize(unsigned int size);
void requireOutline(float thickness);

/// Before a font is opened again: one that then fails to open must neither seem open nor read its last source.
void closeFont(sf::Font& font);

/// Whether SFML can lay the text out.
void requireLayout(lua_glue::Call& call, const sf::Text& text);
void requireCharacter(const sf::Text& text, std::size_t index);
void requireDrawable(lua_glue::Call& call, const sf::Drawable& drawable);

}  // namespace lua_sf
