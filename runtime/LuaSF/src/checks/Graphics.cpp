#include <algorithm>
#include <cmath>
#include <ostream>

#include "bindings/Types.hpp"

namespace lua_sf {
namespace {

using lua_glue::fail;

constexpr unsigned int maxCharacterSize = 4096;
constexpr float maxOutline = 1024;
/// An estimate of the number of distinct glyphs in a long text.
constexpr std::size_t typicalGlyphCount = 32;

/// The limit on a viewport's position and size. Their sum, times the side of the largest target, still fits in an
/// `int`.
constexpr float maxViewport = 16384;

/// The font and character size with which a text last passed `requireLayout`. They are cached because asking FreeType
/// again costs more than drawing the text.
struct CheckedLayout {
    std::uint64_t font = 0;
    unsigned int characterSize = 0;
};

}  // namespace

bool copyImage(sf::Image& image, const sf::Image& source, sf::Vector2u dest, const sf::IntRect& sourceRect,
               bool applyAlpha) {
    if (&source == &image) return image.copy(sf::Image(source), dest, sourceRect, applyAlpha);
    return image.copy(source, dest, sourceRect, applyAlpha);
}

bool loadTexture(sf::Texture& texture, const sf::Image& image, bool sRgb, const sf::IntRect& area) {
    const sf::Vector2i size(image.getSize());
    if (hasNoZero(area.size) &&
        (area.size.x < 0 || area.size.y < 0 || area.position.x >= size.x || area.position.y >= size.y)) {
        // SFML would fail too, but only after a signed overflow in computing the area's size.
        sf::err() << "Failed to load texture: the area has no part in the image of " << size.x << 'x' << size.y
                  << " pixels\n"
                  << std::flush;
        return false;
    }
    return texture.loadFromImage(image, sRgb, area);
}

bool loadTexture(sf::Texture& texture, const std::filesystem::path& path, bool sRgb, const sf::IntRect& area) {
    sf::Image image;
    return image.loadFromFile(path) && loadTexture(texture, image, sRgb, area);
}

bool loadTexture(sf::Texture& texture, const void* data, std::size_t size, bool sRgb, const sf::IntRect& area) {
    sf::Image image;
    return image.loadFromMemory(data, size) && loadTexture(texture, image, sRgb, area);
}

bool loadTexture(sf::Texture& texture, sf::InputStream& stream, bool sRgb, const sf::IntRect& area) {
    sf::Image image;
    return image.loadFromStream(stream) && loadTexture(texture, image, sRgb, area);
}

void requireInside(const sf::Texture& texture, sf::Vector2u size, sf::Vector2u dest) {
    const sf::Vector2u room = texture.getSize();
    if (std::uint64_t{dest.x} + size.x > room.x || std::uint64_t{dest.y} + size.y > room.y) {
        fail("%ux%u pixels at %u, %u do not fit in the texture of %ux%u", size.x, size.y, dest.x, dest.y, room.x,
             room.y);
    }
}

bool resizeRenderTexture(sf::RenderTexture& target, sf::Vector2u size, const sf::ContextSettings& settings) {
    try {
        if (target.resize(size, settings)) return true;
    } catch (...) {
        // SFML's forks activate a target before they compile its default shader. If the target still counted as active
        // after the exception, it would draw without that shader.
        static_cast<void>(target.sf::RenderTarget::setActive(false));
        target = sf::RenderTexture();
        throw;
    }
    if (target.getSize() == size) target = sf::RenderTexture();
    return false;
}

sf::RenderTexture makeRenderTexture(sf::Vector2u size, const sf::ContextSettings& settings) {
    sf::RenderTexture target;
    if (!resizeRenderTexture(target, size, settings)) throw sf::Exception("Failed to create render texture");
    return target;
}

void requireCreated(lua_glue::Call& call, const sf::RenderTarget& target) {
    // A drawable's callback gets its target as a plain RenderTarget, which may be a render texture too.
    if (target.getSize().x == 0 && !lua_glue::knownAs<const sf::RenderWindow>(call, target)) {
        fail("the target has no size yet; resize it first");
    }
}

void requireViewport(const sf::FloatRect& viewport) {
    for (const float part : {viewport.position.x, viewport.position.y, viewport.size.x, viewport.size.y}) {
        if (!(std::abs(part) <= maxViewport)) fail("a viewport is given as parts of the target, but has %g", part);
    }
}

void requireScissor(const sf::FloatRect& scissor) {
    const auto isInside = [](float start, float size) { return start >= 0 && size >= 0 && start + size <= 1; };
    if (!isInside(scissor.position.x, scissor.size.x) || !isInside(scissor.position.y, scissor.size.y)) {
        fail("a scissor rectangle must lie within 0 and 1");
    }
}

void requireVisible(const sf::RenderTarget& target, const sf::View& view) {
    if (!hasNoZero(target.getViewport(view).size)) fail("the view covers no pixel of the target");
}

sf::Vector2i mapCoordsToPixel(const sf::RenderTarget& target, sf::Vector2f point, const sf::View& view) {
    const sf::Vector2f normalized = view.getTransform().transformPoint(point);
    const sf::FloatRect viewport(target.getViewport(view));
    const sf::Vector2f pixel =
        (sf::Vector2f(1 + normalized.x, 1 - normalized.y) / 2.F).componentWiseMul(viewport.size) + viewport.position;
    if (!(std::abs(pixel.x) < 2e9F && std::abs(pixel.y) < 2e9F)) fail("the point is too far away to have a pixel");
    return target.mapCoordsToPixel(point, view);
}

sf::Vector2i mapCoordsToPixel(const sf::RenderTarget& target, sf::Vector2f point) {
    return mapCoordsToPixel(target, point, target.getView());
}

FrozenShape::FrozenShape(const sf::Shape& shape) {
    const std::size_t count = shape.getPointCount();
    requireVertexCount(count);
    points_.resize(std::max<std::size_t>(count, 1));
    for (std::size_t index = 0; index < count; ++index) points_[index] = shape.getPoint(index);
}

void requireCharacterSize(unsigned int size) {
    if (size > maxCharacterSize) fail("the character size is %u, but must be at most %u", size, maxCharacterSize);
}

void requireOutline(float thickness) {
    if (!(std::abs(thickness) <= maxOutline))
        fail("the outline is %g thick, but must be at most %g", thickness, maxOutline);
}

void closeFont(sf::Font& font) {
    const bool isSmooth = font.isSmooth();
    font = sf::Font();
    font.setSmooth(isSmooth);
}

void requireLayout(lua_glue::Call& call, const sf::Text& text) {
    requireDisplay();
    if (text.getString().isEmpty()) return;
    const sf::Font& font = text.getFont();
    const CheckedLayout now{font.getInfo().id, text.getCharacterSize()};
    if (now.font == 0) fail("the text's font is not open");
    auto& passed = lua_glue::noteOn<CheckedLayout>(call, text);
    if (passed.font == now.font && passed.characterSize == now.characterSize) return;
    requireOpenGlFiles();
    if (font.getLineSpacing(now.characterSize) == 0 && font.getAscent(now.characterSize) == 0) {
        fail("the text's font has no size %u", now.characterSize);
    }
    passed = now;
    // Drawing will add the glyphs to the font's texture for this size. The estimate is doubled, because that texture
    // grows by doubling its sides.
    const std::size_t glyphs = std::min(text.getString().getSize(), typicalGlyphCount);
    const std::size_t bytes = 2 * glyphs * pixelBytes({now.characterSize, now.characterSize});
    lua_glue::holdsAtLeast(call, &font, lua_glue::slotFor(now.characterSize), bytes);
}

void requireCharacter(const sf::Text& text, std::size_t index) {
    if (index >= text.getString().getSize() && index < text.getShapedGlyphs().size()) {
        fail("index %zu is past the end of the string", index);
    }
}

void requireDrawable(lua_glue::Call& call, const sf::Drawable& drawable) {
    if (const auto* text = lua_glue::knownAs<const sf::Text>(call, drawable)) requireLayout(call, *text);
}

}  // namespace lua_sf
