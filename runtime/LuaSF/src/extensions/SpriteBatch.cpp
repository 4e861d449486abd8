// A batch stores each sprite's transform, and computes the vertices while it draws. That repeats the arithmetic of
// drawing an sf::Sprite, including its rounding, so both give the same pixels.

#include <LuaGlue/Buffers.hpp>
#include <LuaGlue/Records.hpp>
#include <LuaSF/Checks/Arithmetic.hpp>
#include <LuaSF/Checks/Sizes.hpp>
#include <LuaSF/Extensions.hpp>
#include <LuaSF/SpriteBatch.hpp>

#include <algorithm>
#include <cmath>
#include <initializer_list>

namespace lua_sf::extensions {
namespace {

constexpr std::size_t verticesPerSprite = 6;
/// The most sprites in one draw call. Their vertices are still in the CPU cache when the driver copies them.
constexpr std::size_t spritesPerDraw = 2048;

void requireSameLength(std::size_t length, std::initializer_list<std::size_t> others) {
    for (const std::size_t other : others) {
        if (other != length) lua_glue::fail("the arrays differ in length: %zu and %zu", length, other);
    }
}

/// Writes the six vertices of one sprite: the same two triangles as sf::Sprite's triangle strip.
LUAGLUE_INLINE void writeSprite(sf::Vertex* vertices, const sf::Transform& transform, const sf::FloatRect& area,
                                sf::Color color) {
    const sf::Vector2f size(std::abs(area.size.x), std::abs(area.size.y));
    const sf::Vector2f end = area.position + area.size;
    const sf::Vertex bottomLeft{transform.transformPoint({0, size.y}), color, {area.position.x, end.y}};
    const sf::Vertex topRight{transform.transformPoint({size.x, 0}), color, {end.x, area.position.y}};
    vertices[0] = {transform.transformPoint({0, 0}), color, area.position};
    vertices[1] = bottomLeft;
    vertices[2] = topRight;
    vertices[3] = topRight;
    vertices[4] = bottomLeft;
    vertices[5] = {transform.transformPoint(size), color, end};
}

}  // namespace

SpriteBatch::SpriteBatch(const sf::Texture& texture)
    : texture_(&texture), textureRect_({0, 0}, sf::Vector2i(texture.getSize())) {}

LUAGLUE_INLINE SpriteBatch::Entry SpriteBatch::entryFor(const Placement& placement) const {
    float cosine = 1;
    float sine = 0;
    if (placement.degrees != 0) {
        const sf::Angle angle = sf::degrees(placement.degrees);
        if (!wraps(angle)) lua_glue::fail("requires a finite angle of under 2 billion turns");
        const float radians = -angle.wrapUnsigned().asRadians();
        cosine = std::cos(radians);
        sine = std::sin(radians);
    }
    const sf::Vector2f xParts = sf::Vector2f(cosine, sine) * placement.scaleX;
    const sf::Vector2f yParts = sf::Vector2f(sine, cosine) * placement.scaleY;
    // These expressions have the same form as those in sf::Transformable, so that a compiler that uses fused
    // multiply-add rounds both alike.
    const float left = -spriteOrigin_.x * xParts.x - spriteOrigin_.y * yParts.x + placement.x;
    const float top = spriteOrigin_.x * xParts.y - spriteOrigin_.y * yParts.y + placement.y;
    return {{{xParts.x, yParts.x, left}, {-xParts.y, yParts.y, top}}, textureRect_, color_};
}

SpriteBatch::Entry SpriteBatch::entryFor(const sf::Sprite& sprite) const {
    if (&sprite.getTexture() != texture_) lua_glue::fail("the sprite has another texture than the batch");
    const float* matrix = sprite.getTransform().getMatrix();
    return {{{matrix[0], matrix[4], matrix[12]}, {matrix[1], matrix[5], matrix[13]}},
            sprite.getTextureRect(),
            sprite.getColor()};
}

void SpriteBatch::reserveMore(std::size_t count) {
    constexpr std::size_t most = maxBytes / sizeof(Entry);
    if (count <= entries_.capacity() - entries_.size()) return;
    if (count > most - entries_.size()) lua_glue::fail("%zu sprites take 2 GiB or more", entries_.size() + count);
    const std::size_t capacity = std::clamp(2 * entries_.size(), entries_.size() + count, most);
    // The vertices are reserved here and not in `draw`, because the garbage collector is told the batch's size only
    // after calls that change the batch.
    vertices_.reserve(std::min(capacity, spritesPerDraw) * verticesPerSprite);
    entries_.reserve(capacity);
}

LUAGLUE_INLINE std::size_t SpriteBatch::append(const Entry& entry) {
    if (entries_.size() == entries_.capacity()) reserveMore(1);
    entries_.push_back(entry);
    return entries_.size() - 1;
}

std::size_t SpriteBatch::add(float x, float y, float degrees) { return append(entryFor({x, y, degrees})); }

std::size_t SpriteBatch::add(float x, float y, float degrees, float scaleX, float scaleY) {
    return append(entryFor({x, y, degrees, scaleX, scaleY}));
}

std::size_t SpriteBatch::add(const sf::Sprite& sprite) { return append(entryFor(sprite)); }

/// Adds the sprites `placementAt(0)` to `placementAt(count - 1)`. If one is invalid, throws and adds none.
template <class PlacementAt>
void SpriteBatch::appendAll(std::size_t count, PlacementAt placementAt) {
    for (std::size_t i = 0; i < count; ++i) {
        if (!wraps(sf::degrees(placementAt(i).degrees))) {
            lua_glue::fail("element %zu: requires a finite angle of under 2 billion turns", i + 1);
        }
    }
    reserveMore(count);
    for (std::size_t i = 0; i < count; ++i) entries_.push_back(entryFor(placementAt(i)));
}

void SpriteBatch::addAll(const Placements& list) {
    appendAll(list.items.size(), [&](std::size_t i) { return list.items[i]; });
}

void SpriteBatch::addAll(const float* xs, std::size_t xCount, const float* ys, std::size_t yCount) {
    requireSameLength(xCount, {yCount});
    appendAll(xCount, [&](std::size_t i) { return Placement{xs[i], ys[i]}; });
}

void SpriteBatch::addAll(const float* xs, std::size_t xCount, const float* ys, std::size_t yCount, const float* degrees,
                         std::size_t degreeCount) {
    requireSameLength(xCount, {yCount, degreeCount});
    appendAll(xCount, [&](std::size_t i) { return Placement{xs[i], ys[i], degrees[i]}; });
}

void SpriteBatch::addAll(const float* xs, std::size_t xCount, const float* ys, std::size_t yCount, const float* degrees,
                         std::size_t degreeCount, const float* scalesX, std::size_t scaleXCount, const float* scalesY,
                         std::size_t scaleYCount) {
    requireSameLength(xCount, {yCount, degreeCount, scaleXCount, scaleYCount});
    appendAll(xCount, [&](std::size_t i) { return Placement{xs[i], ys[i], degrees[i], scalesX[i], scalesY[i]}; });
}

void SpriteBatch::set(std::size_t index, float x, float y, float degrees) { set(index, x, y, degrees, 1, 1); }

void SpriteBatch::set(std::size_t index, float x, float y, float degrees, float scaleX, float scaleY) {
    lua_glue::requireIndex(index, entries_.size());
    entries_[index] = entryFor({x, y, degrees, scaleX, scaleY});
}

void SpriteBatch::set(std::size_t index, const sf::Sprite& sprite) {
    lua_glue::requireIndex(index, entries_.size());
    entries_[index] = entryFor(sprite);
}

void SpriteBatch::draw(sf::RenderTarget& target, sf::RenderStates states) const {
    const sf::Transform outer = states.transform * getTransform();
    const bool isTransformed = outer != sf::Transform::Identity;
    states.transform = sf::Transform::Identity;
    states.texture = texture_;
    states.coordinateType = sf::CoordinateType::Pixels;

    for (std::size_t first = 0; first < entries_.size(); first += spritesPerDraw) {
        const std::size_t count = std::min(spritesPerDraw, entries_.size() - first);
        vertices_.resize(std::max(vertices_.size(), count * verticesPerSprite));
        for (std::size_t i = 0; i < count; ++i) {
            const auto& [rows, textureRect, color] = entries_[first + i];
            sf::Transform transform(rows[0][0], rows[0][1], rows[0][2], rows[1][0], rows[1][1], rows[1][2], 0, 0, 1);
            if (isTransformed) transform = outer * transform;
            writeSprite(&vertices_[i * verticesPerSprite], transform, sf::FloatRect(textureRect), color);
        }
        target.draw(vertices_.data(), count * verticesPerSprite, sf::PrimitiveType::Triangles, states);
    }
}

}  // namespace lua_sf::extensions

lua_sf::extensions::Placements lua_glue::Codec<lua_sf::extensions::Placements>::read(lua_State* state, int index) {
    using lua_sf::Placement;
    static constexpr RecordField<Placement> fields[] = {
        {"x", &Placement::x, true},
        {"y", &Placement::y, true},
        {"degrees", &Placement::degrees, false},
        {"scaleX", &Placement::scaleX, false},
        {"scaleY", &Placement::scaleY, false},
    };
    return {readRecords(state, index, fields)};
}
