// What features.lua uses, bound as sol2's manual shows. A sprite keeps its texture through sol2's dependency policy.

#include <SFML/Graphics.hpp>
#include <SFML/Network/Packet.hpp>

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "Peers.hpp"
#include "Sol2.hpp"

namespace {

using sf::Vector2f;
using sf::Vector2u;

class LuaDrawable : public sf::Drawable {
public:
    explicit LuaDrawable(sol::protected_function function) : function_(std::move(function)) {}

private:
    void draw(sf::RenderTarget& target, sf::RenderStates states) const override {
        if (!function_(&target, sf::RenderStates(states)).valid()) throw std::runtime_error("the drawable failed");
    }

    sol::protected_function function_;
};

std::size_t byteCount(Vector2u size) { return std::size_t{4} * size.x * size.y; }

void resize(sf::Image& image, Vector2u size, const void* pixels, std::size_t count) {
    if (count < byteCount(size)) throw std::runtime_error("too few pixels");
    image.resize(size, static_cast<const std::uint8_t*>(pixels));
}

void setPositions(sf::VertexArray& array, const void* numbers, std::size_t bytes) {
    const std::size_t count = bytes / sizeof(Vector2f);
    if (count > array.getVertexCount()) throw std::runtime_error("too many positions");
    sf::Vertex* vertices = count == 0 ? nullptr : &array[0];
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(&vertices[i].position, static_cast<const char*>(numbers) + i * sizeof(Vector2f), sizeof(Vector2f));
    }
}

void bindValues(sol::table module) {
    module.new_usertype<Vector2f>("Vector2f", sol::constructors<Vector2f(float, float)>())["y"] = &Vector2f::y;
    module.new_usertype<Vector2u>("Vector2u", sol::constructors<Vector2u(unsigned, unsigned)>())["x"] = &Vector2u::x;
    module.new_usertype<sf::Color>("Color")["b"] = &sf::Color::b;
    module.new_usertype<sf::Vertex>("Vertex")["position"] = &sf::Vertex::position;
    module.new_usertype<sf::Transform>("Transform");
    module.new_enum("PrimitiveType", "Points", sf::PrimitiveType::Points);

    using KeyPressed = sf::Event::KeyPressed;
    module.new_usertype<KeyPressed>("Event_KeyPressed")["code"] = &KeyPressed::code;
    auto event = module.new_usertype<sf::Event>("Event", sol::constructors<sf::Event(const KeyPressed&)>());
    event["isClosed"] = &sf::Event::is<sf::Event::Closed>;
    event["getIfKeyPressed"] = [](sf::Event& self) { return self.getIf<KeyPressed>(); };
}

void bindDrawables(sol::table module) {
    auto circle = module.new_usertype<sf::CircleShape>("CircleShape", sol::constructors<sf::CircleShape(float)>());
    circle["getRadius"] = &sf::CircleShape::getRadius;
    circle["getPosition"] = [](const sf::CircleShape& self) { return self.getPosition(); };
    circle["setPosition"] = sol::overload([](sf::CircleShape& self, Vector2f position) { self.setPosition(position); },
                                          [](sf::CircleShape& self, const sol::stack_table& xy) {
                                              self.setPosition({xy.get<float>("x"), xy.get<float>("y")});
                                          },
                                          [](sf::CircleShape& self, float x, float y) { self.setPosition({x, y}); });
    module.new_usertype<sf::RectangleShape>("RectangleShape");

    module.new_usertype<sf::Texture>("Texture", sol::constructors<sf::Texture(Vector2u)>())["getSize"] =
        &sf::Texture::getSize;
    auto sprite = module.new_usertype<sf::Sprite>("Sprite", sol::constructors<sf::Sprite(const sf::Texture&)>());
    sprite["setTexture"] = sol::policies([](sf::Sprite& self, const sf::Texture& texture) { self.setTexture(texture); },
                                         sol::stack_dependencies(1, 2));
    // As a pointer, because sol2 copies what is returned by const reference.
    sprite["getTexture"] = [](const sf::Sprite& self) { return &self.getTexture(); };

    module.new_usertype<sf::Font>("Font");
    auto text = module.new_usertype<sf::Text>("Text", sol::constructors<sf::Text(const sf::Font&)>());
    text["setString"] = [](sf::Text& self, std::string_view utf8) {
        self.setString(sf::String::fromUtf8(utf8.begin(), utf8.end()));
    };
    text["getString"] = [](const sf::Text& self) {
        const sf::U8String utf8 = self.getString().toUtf8();
        return std::string(reinterpret_cast<const char*>(utf8.data()), utf8.size());
    };

    module.new_usertype<LuaDrawable>("LuaDrawable", sol::constructors<LuaDrawable(sol::protected_function)>(),
                                     sol::base_classes, sol::bases<sf::Drawable>());
    auto target =
        module.new_usertype<sf::RenderTexture>("RenderTexture", sol::constructors<sf::RenderTexture(Vector2u)>());
    target["draw"] = sol::overload([](sf::RenderTexture& self, const sf::Drawable& drawable) { self.draw(drawable); },
                                   [](sf::RenderTexture& self, const sf::Drawable& drawable,
                                      const sf::Transform& transform) { self.draw(drawable, transform); });
    module.new_usertype<sf::RenderStates>("RenderStates");
}

void bindContainers(sol::table module) {
    using sf::VertexArray;
    auto array = module.new_usertype<VertexArray>(
        "VertexArray", sol::constructors<VertexArray(), VertexArray(sf::PrimitiveType, std::size_t)>(),
        sol::base_classes, sol::bases<sf::Drawable>());
    array["clear"] = &VertexArray::clear;
    array["append"] = &VertexArray::append;
    array["getVertexCount"] = &VertexArray::getVertexCount;
    array["setPositions"] =
        sol::overload([](VertexArray& self, std::string_view bytes) { setPositions(self, bytes.data(), bytes.size()); },
                      [](VertexArray& self, const sol::as_table_t<std::vector<float>>& numbers) {
                          setPositions(self, numbers.value().data(), numbers.value().size() * sizeof(float));
                      });
    array[sol::meta_function::index] = [](VertexArray& self, std::size_t index) {
        return index < self.getVertexCount() ? &self[index] : nullptr;
    };

    auto buffer = module.new_usertype<sf::VertexBuffer>("VertexBuffer");
    buffer["create"] = &sf::VertexBuffer::create;
    buffer["getVertexCount"] = &sf::VertexBuffer::getVertexCount;
    buffer["update"] = [](sf::VertexBuffer& self, const sol::as_table_t<std::vector<sf::Vertex>>& vertices) {
        return self.update(vertices.value().data(), vertices.value().size(), 0);
    };

    auto image = module.new_usertype<sf::Image>("Image");
    image["getPixel"] = &sf::Image::getPixel;
    image["resize"] = sol::overload(
        [](sf::Image& self, Vector2u size, std::string_view bytes) { resize(self, size, bytes.data(), bytes.size()); },
        [](sf::Image& self, Vector2u size, const sol::as_table_t<std::vector<std::uint8_t>>& bytes) {
            resize(self, size, bytes.value().data(), bytes.value().size());
        });
    image["getPixelsPtr"] = [](const sf::Image& self) {
        return sol::as_table(std::vector(self.getPixelsPtr(), self.getPixelsPtr() + byteCount(self.getSize())));
    };
    image["getPixelsPtrAsString"] = [](const sf::Image& self) {
        return std::string_view(reinterpret_cast<const char*>(self.getPixelsPtr()), byteCount(self.getSize()));
    };

    auto packet = module.new_usertype<sf::Packet>("Packet");
    packet["clear"] = &sf::Packet::clear;
    packet["writeInt32"] = [](sf::Packet& self, std::int32_t number) { self << number; };
    packet["readInt32"] = [](sf::Packet& self) {
        std::int32_t number = 0;
        return self >> number ? sol::optional<std::int32_t>(number) : sol::nullopt;
    };
}

}  // namespace

void openSol2Features(lua_State* state) {
    sol::table module = sol::state_view(state).create_named_table("sf");
    bindValues(module);
    bindDrawables(module);
    bindContainers(module);
}
