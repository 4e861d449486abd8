#pragma once

// Preconditions and safe replacements for SFML's graphics functions.

#include <LuaGlue/Inspect.hpp>

#include <SFML/Graphics.hpp>
#include <SFML/System/Exception.hpp>

namespace lua_sf {

/// Replaces `Image::copy`. `source` may be `image` itself.
bool copyImage(sf::Image& image, const sf::Image& source, sf::Vector2u dest, const sf::IntRect& sourceRect = {},
               bool applyAlpha = false);

/// Replace `Texture::loadFromImage`, `loadFromFile`, `loadFromMemory` and `loadFromStream`. They decode the image
/// first, and return false if `area` lies outside it.
bool loadTexture(sf::Texture& texture, const sf::Image& image, bool sRgb = false, const sf::IntRect& area = {});
bool loadTexture(sf::Texture& texture, const std::filesystem::path& path, bool sRgb = false,
                 const sf::IntRect& area = {});
bool loadTexture(sf::Texture& texture, const void* data, std::size_t size, bool sRgb = false,
                 const sf::IntRect& area = {});
bool loadTexture(sf::Texture& texture, sf::InputStream& stream, bool sRgb = false, const sf::IntRect& area = {});

/// Replaces the constructors of Texture that take an area. Throws if `loadTexture` fails.
template <class... Arguments>
sf::Texture makeTexture(Arguments&&... arguments) {
    sf::Texture texture;
    if (!loadTexture(texture, std::forward<Arguments>(arguments)...)) throw sf::Exception("Failed to load texture");
    return texture;
}

/// Throws unless a rectangle of `size` pixels at `dest` lies inside the texture.
void requireInside(const sf::Texture& texture, sf::Vector2u size, sf::Vector2u dest = {});

/// Replaces `RenderTexture::resize`. If resizing fails halfway or throws, the render texture is left empty.
bool resizeRenderTexture(sf::RenderTexture& target, sf::Vector2u size, const sf::ContextSettings& settings = {});
/// Replaces the constructor of RenderTexture that takes a size. Throws if `resizeRenderTexture` fails.
sf::RenderTexture makeRenderTexture(sf::Vector2u size, const sf::ContextSettings& settings = {});
/// Throws if `target` has no size yet, and may be a render texture.
void requireCreated(lua_glue::Call& call, const sf::RenderTarget& target);

/// Throws if the viewport is not finite, or so large that its pixel coordinates could overflow an `int`.
void requireViewport(const sf::FloatRect& viewport);
/// Throws unless the scissor rectangle lies within 0 and 1 on both axes.
void requireScissor(const sf::FloatRect& scissor);
/// Throws if the view's viewport has no width or height in pixels, by which `mapPixelToCoords` would divide.
void requireVisible(const sf::RenderTarget& target, const sf::View& view);

/// Replace `RenderTarget::mapCoordsToPixel`. They throw if the pixel's coordinates do not fit in an `int`.
sf::Vector2i mapCoordsToPixel(const sf::RenderTarget& target, sf::Vector2f point, const sf::View& view);
sf::Vector2i mapCoordsToPixel(const sf::RenderTarget& target, sf::Vector2f point);

/// A snapshot of a shape's points, with at least one point. SFML's `getGeometricCenter` runs on the snapshot, because a
/// shape that is written in Lua may fail, or answer differently on each call.
class FrozenShape final : public sf::Shape {
public:
    explicit FrozenShape(const sf::Shape& shape);

    [[nodiscard]] std::size_t getPointCount() const override { return points_.size(); }
    [[nodiscard]] sf::Vector2f getPoint(std::size_t index) const override { return points_[index]; }

private:
    std::vector<sf::Vector2f> points_;
};

/// Throws if glyphs of this size are too large for FreeType. SFML does not notice when FreeType fails.
void requireCharacterSize(unsigned int size);
/// Throws if the outline is not finite, or too thick for FreeType.
void requireOutline(float thickness);

/// Call before a font is opened again. Resets it, so that it neither counts as open nor reads its old source if opening
/// the new one fails.
void closeFont(sf::Font& font);

/// Throws unless SFML can lay the text out, which needs a display and an open font that has the text's character size.
/// Also reports the memory of the text's glyphs to the garbage collector.
void requireLayout(lua_glue::Call& call, const sf::Text& text);
/// Throws if `Text::findCharacterPos` would read past the end of the string. SFML uses a glyph's index as a
/// character's, although one character can produce several glyphs.
void requireCharacter(const sf::Text& text, std::size_t index);
/// Calls `requireLayout` if the drawable is a text.
void requireDrawable(lua_glue::Call& call, const sf::Drawable& drawable);

}  // namespace lua_sf
