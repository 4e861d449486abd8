#pragma once

// sf.SpriteBatch, a class that LuaSF adds to SFML's. The generator parses this file, like Additions.hpp.

#include <SFML/Graphics.hpp>

#include <cstddef>
#include <vector>

namespace lua_sf {

/// The position, rotation and scale of one sprite in a batch.
struct Placement {
    float x = 0;
    float y = 0;
    float degrees = 0;
    float scaleX = 1;
    float scaleY = 1;
};

}  // namespace lua_sf

namespace lua_sf::extensions {

/// The argument of `addAll`, read from a Lua array of tables that have the fields of a Placement.
struct Placements {
    std::vector<Placement> items;
};

/// Many sprites of one texture, drawn together in the order of their indices, which count from 0.
class SpriteBatch : public sf::Drawable, public sf::Transformable {
public:
    explicit SpriteBatch(const sf::Texture& texture);
    explicit SpriteBatch(const sf::Texture&& texture) = delete;

    const sf::Texture& getTexture() const { return *texture_; }

    /// Applies to sprites added or set from now on. The default is the whole texture.
    void setTextureRect(const sf::IntRect& rectangle) { textureRect_ = rectangle; }
    sf::IntRect getTextureRect() const { return textureRect_; }
    /// Applies to sprites added or set from now on. `setOrigin` applies to the whole batch.
    void setSpriteOrigin(sf::Vector2f origin) { spriteOrigin_ = origin; }
    sf::Vector2f getSpriteOrigin() const { return spriteOrigin_; }
    /// Applies to sprites added or set from now on.
    void setColor(sf::Color color) { color_ = color; }
    sf::Color getColor() const { return color_; }

    /// Adds a sprite, and returns its index.
    std::size_t add(float x, float y, float degrees = 0);
    std::size_t add(float x, float y, float degrees, float scaleX, float scaleY);
    /// Adds a copy of a sprite, which must have the batch's texture.
    std::size_t add(const sf::Sprite& sprite);

    /// Adds a sprite for each table. Other fields are ignored.
    void addAll(const Placements& list);
    /// Adds a sprite for each index of equally long arrays: tables, or strings of floats.
    void addAll(const float* xs, std::size_t xCount, const float* ys, std::size_t yCount);
    void addAll(const float* xs, std::size_t xCount, const float* ys, std::size_t yCount, const float* degrees,
                std::size_t degreeCount);
    void addAll(const float* xs, std::size_t xCount, const float* ys, std::size_t yCount, const float* degrees,
                std::size_t degreeCount, const float* scalesX, std::size_t scaleXCount, const float* scalesY,
                std::size_t scaleYCount);

    /// Replaces one sprite with what `add` would add.
    void set(std::size_t index, float x, float y, float degrees = 0);
    void set(std::size_t index, float x, float y, float degrees, float scaleX, float scaleY);
    void set(std::size_t index, const sf::Sprite& sprite);

    /// Removes all sprites, and keeps their memory for the next ones.
    void clear() { entries_.clear(); }
    std::size_t size() const { return entries_.size(); }
    std::size_t nativeBytes() const {
        return entries_.capacity() * sizeof(Entry) + vertices_.capacity() * sizeof(sf::Vertex);
    }

private:
    /// One sprite. It takes about a third of the memory of the sprite's six vertices.
    struct Entry {
        float matrix[2][3];  ///< The top two rows of the sprite's 3x3 transform.
        sf::IntRect textureRect;
        sf::Color color;
    };

    Entry entryFor(const Placement& placement) const;
    Entry entryFor(const sf::Sprite& sprite) const;
    void reserveMore(std::size_t count);
    std::size_t append(const Entry& entry);
    template <class PlacementAt>
    void appendAll(std::size_t count, PlacementAt placementAt);

    void draw(sf::RenderTarget& target, sf::RenderStates states) const override;

    const sf::Texture* texture_;
    sf::IntRect textureRect_;
    sf::Vector2f spriteOrigin_;
    sf::Color color_ = sf::Color::White;
    std::vector<Entry> entries_;
    mutable std::vector<sf::Vertex> vertices_;  ///< Scratch space for the vertices of one draw call.
};

}  // namespace lua_sf::extensions
