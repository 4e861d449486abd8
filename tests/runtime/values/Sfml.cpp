// SFML's generated types, through public headers alone.

#include <LuaCallbackCodec.hpp>
#include <LuaGlue/Filesystem.hpp>
#include <LuaSF.hpp>
#include <LuaSF/Text.hpp>

#include <SFML/Audio/Music.hpp>
#include <SFML/Graphics.hpp>
#include <SFML/System/Sleep.hpp>

#include "Fixtures.hpp"

using namespace lua_glue;

namespace {

struct Sfml : Lua {
    Sfml() { CHECK_EQ(LuaSF_register(*this), 0); }
};

struct Hero : sf::Sprite {
    using sf::Sprite::Sprite;

    sf::Vector2f velocity;
};

struct Boss : Hero {
    using Hero::Hero;
};

struct Mesh : sf::VertexArray {};

struct Corner : sf::Vertex {};

struct Speed : sf::Vector2f {};

}  // namespace

TEST(values_enums_and_text_convert) {
    const Sfml lua;
    lua["rect"] = sf::FloatRect({1, 2}, {3, 4});
    lua["matrix"] = sf::Glsl::Mat3(sf::Transform());
    lua["vec4"] = sf::Glsl::Ivec4(1, 2, 3, 4);
    lua["states"] = std::vector{sf::State::Windowed, sf::State::Fullscreen};
    lua["text"] = sf::String(U"Gr\u00fc\u00dfe");
    lua["path"] = std::filesystem::path("a.png");
    lua.set_function("spawn", [](const std::string& kind, sf::Vector2f at) { return std::pair(kind, at * 2.F); });
    lua.run(R"lua(
        rect.size.x = 9
        assert(rect:contains({ 5, 3 }) and vec4.w == 4 and states[2] == sf.State.Fullscreen and text == "Gr\u{fc}\u{df}e")
        assert(select(2, spawn("orc", { 1, 2 })) == sf.Vector2f.new(2, 4) and path == "a.png")
        raises("accepts spawn(string, sf.Vector2f)", spawn, "orc", sf.Color.Red)
        point, key, scan = { x = 1, y = 2 }, sf.Keyboard.Key.B, sf.Keyboard.Scan.B)lua");
    CHECK(lua.get<sf::FloatRect>("rect").size.x == 9 && lua.get<sf::Vector2u>("point") == sf::Vector2u(1, 2));
    CHECK(lua.get<sf::Keyboard::Key>("key") == sf::Keyboard::Key::B &&
          lua.get<sf::Keyboard::Scan>("scan") == sf::Keyboard::Scan::B);
    CHECK(lua.get<sf::String>("text").getSize() == 5 && lua["matrix"].is<sf::Glsl::Mat3>() &&
          !lua["point"].is<sf::Vector2f&>());
    CHECK_THROWS("which is shifted in Lua", lua.get<sf::Keyboard::Scan>("key"));
    CHECK(ScriptFields(lua["rect"]) == ScriptFields(lua["rect"]) &&
          ScriptFields(lua["rect"]) != ScriptFields(lua["vec4"]));

    sf::Vector2f lent;
    lua["lent"] = &lent;
    lua["shared"] = std::make_shared<sf::Color>(1, 2, 3);
    lua.collect();
    lua.run("lent.x = shared.b");
    lua.revoke(&lent);
    lua.run("raises('taken back', function() return lent.x end)");
    CHECK_EQ(lent.x, 3);
}

TEST(a_stream_that_the_host_has_taken_is_left_alone) {
    std::unique_ptr<sf::Music> kept;
    {
        const Sfml lua;
        lua["keep"] = [&](std::unique_ptr<sf::Music> music) { kept = std::move(music); };
        lua["discard"] = [](std::unique_ptr<sf::Music>) {};
        lua.run(R"lua(
            assert(sf.PlaybackDevice.setDeviceToNull())
            local wave = string.pack("<c4I4c8I4I2I2I4I4I2I2c4s4", "RIFF", 36 + 8000, "WAVEfmt ", 16, 1, 1, 8000, 16000, 2,
                16, "data", ("\0"):rep(8000))
            local path = os.tmpname()
            assert(io.open(path, "wb")):write(wave):close()
            for _, give in ipairs { keep, discard } do
                local music = sf.Music.new(path)
                music:setLooping(true)
                music:play()
                if give == discard then music:stop() end
                give(music)
            end
            os.remove(path)
            collectgarbage())lua");
    }
    CHECK(kept->getStatus() == sf::SoundSource::Status::Playing);
    kept->pause();
    sf::sleep(sf::milliseconds(50));
}

TEST(a_shader_that_windows_share_is_deleted_once_they_have_drawn_again) {
    const Sfml lua;
    lua["exists"] = [](unsigned int program) {
        const sf::Context context;
        return reinterpret_cast<unsigned char (*)(unsigned int)>(sf::Context::getFunction("glIsProgram"))(program) != 0;
    };
    lua.run(R"lua(
        local box = sf.RectangleShape.new({ 4, 4 })
        local function open() return sf.RenderWindow.new(sf.VideoMode.new({ 16, 16 }), "shaders") end
        local function drawAndClose(...)
            assert((...):setActive(true))
            local shader <close> = sf.Shader.new()
            assert(shader:loadFromMemory("void main() { gl_FragColor = vec4(1); }", sf.Shader.Type.Fragment))
            for _, window in ipairs { ... } do window:draw(box, { shader = shader }) end
            collectgarbage()
            return shader:getNativeHandle()
        end
        local first, second, third = open(), open(), open()
        assert(not exists(drawAndClose(first)))
        local shared = drawAndClose(first, second, third)
        first:draw(box)
        second:draw(box)
        assert(exists(shared))
        third:close()
        assert(not exists(shared))

        local onlyBound
        do
            local shader <close> = sf.Shader.new()
            assert(shader:loadFromMemory("void main() { gl_FragColor = vec4(1); }", sf.Shader.Type.Fragment))
            onlyBound = shader:getNativeHandle()
            assert(second:setActive(true))
            sf.Shader.bind(shader)
            sf.Shader.bind(nil)
            first:draw(box, shader)
            collectgarbage()
        end
        first:draw(box)
        assert(not exists(onlyBound)))lua");
}

TEST(a_module_may_open_after_a_function_that_uses_it) {
    const Lua lua;
    lua["blue"] = [](const sf::Glsl::Vec4& colour) { return colour.z; };
    lua.run("raises('is not bound in this state', blue, {})");
    CHECK_EQ(LuaSF_register(lua), 0);
    lua.run("assert(blue(sf.Color.Blue) == 1)");
}

TEST(a_registered_class_derives_from_a_generated_one) {
    const Sfml lua;
    const auto hero = BindClass<Hero>(lua.globals(), "Hero");
    BindBase<Hero, sf::Sprite>(hero);
    BindAttr(hero, "velocity", &Hero::velocity);
    BindProperty(hero, "position", &Hero::getPosition, &Hero::setPosition);
    BindMethod(hero, "step", [](Hero& self) { self.move(self.velocity); });
    const auto boss = BindClass<Boss>(lua.globals(), "Boss");
    BindBase<Boss, Hero>(boss);
    BindConstructor<Boss, const sf::Texture&>(boss);
    const auto mesh = BindClass<Mesh>(lua.globals(), "Mesh");
    BindBase<Mesh, sf::VertexArray>(mesh);
    BindConstructor<Mesh>(mesh);
    const auto corner = BindClass<Corner>(lua.globals(), "Corner");
    BindBase<Corner, sf::Vertex>(corner);
    BindConstructor<Corner>(corner);
    const auto speed = BindClass<Speed>(lua.globals(), "Speed");
    BindBase<Speed, sf::Vector2f>(speed);
    BindConstructor<Speed>(speed);
    BindCallable(NativeTypeTable(lua, TypeName<sf::Sprite>()), "width",
                 [](const sf::Sprite& self) { return self.getLocalBounds().size.x; });
    CHECK_THROWS("is bound by a module", BindClass<sf::Sprite>(lua.globals(), "Sprite"));
    lua.run(R"(
        local boss = Boss.new(sf.Texture.new(sf.Image.new({ 2, 2 }, sf.Color.Red)))
        collectgarbage()
        collectgarbage()
        boss.velocity = { 1, 0 }
        boss.velocity.y = 2
        boss:step()
        local canvas = sf.RenderTexture.new({ 4, 4 })
        canvas:clear()
        canvas:draw(boss)
        canvas:display()
        local image = canvas:getTexture():copyToImage()
        assert(image:getPixel({ 1, 2 }) == sf.Color.Red and image:getPixel({ 0, 0 }) == sf.Color.Black)
        assert(boss:getPosition() == sf.Vector2f.new(1, 2) and boss:width() == 2 and Hero.new == nil)
        raises("this sf.Vector2f is read-only", function() boss.position.x = 5 end)
        boss.position = boss.position * 2
        assert(boss.position.y == 4 and Hero.__copy == nil)

        local mesh, corner = Mesh.new(), Corner.new()
        corner.position.x, corner.color = 5, sf.Color.Green
        mesh:append(corner)
        mesh[0].position.y = 6
        assert(mesh:getVertexCount() == 1 and mesh[0].position == sf.Vector2f.new(5, 6) and mesh[0].color == sf.Color.Green and corner.copy == nil)
        assert(-Speed.new() + sf.Vector2f.new(1, 2) == sf.Vector2f.new(1, 2)))");
}

TEST(generated_getters_find_a_lent_object) {
    const Sfml lua;
    sf::Texture texture(sf::Vector2u(2, 2));
    sf::Sprite sprite(texture);
    lua["texture"] = &texture;
    lua["sprite"] = &sprite;
    lua.run(
        "found = sprite:getTexture() assert(found == texture) sprite:setTexture(sf.Texture.new({ 3, 3 })) "
        "sprite = nil");
    lua.revoke(&texture);
    lua.collect();
    lua.run("raises('taken back', found.getSize, found)");
    lua["texture"] = &texture;
    lua.run("holder = sf.Sprite.new(texture)");
    lua.revoke(&texture);
    lua.run(R"(
        local canvas = sf.RenderTexture.new({ 2, 2 })
        raises('taken back', function() return holder:getTexture():getSize() end)
        raises('uses an object that has been taken back', canvas.draw, canvas, holder))");
    CHECK_EQ(sprite.getTexture().getSize().x, 3U);
}

TEST(a_shader_that_the_host_reloads_takes_its_new_uniform_types) {
    const Sfml lua;
    sf::Shader shader(std::string_view("uniform float tint; void main() { gl_FragColor = vec4(tint); }"),
                      sf::Shader::Type::Fragment);
    lua["shader"] = &shader;
    lua.run("shader:setUniform('tint', 1)");
    CHECK(shader.loadFromMemory("uniform vec4 tint; void main() { gl_FragColor = tint; }", sf::Shader::Type::Fragment));
    lua.run("shader:setUniform('tint', sf.Color.Red) raises('declared as vec4', shader.setUniform, shader, 'tint', 1)");

    // OpenGL may give a later program the number of an earlier one, so the host reloads until it has.
    const auto reload = [&](const char* source) {
        const unsigned int before = shader.getNativeHandle();
        for (int attempt = 0; attempt < 8 && (attempt == 0 || shader.getNativeHandle() != before); ++attempt) {
            CHECK(shader.loadFromMemory(source, sf::Shader::Type::Fragment));
        }
    };
    lua.run(R"(
        function shaded()
            local canvas = sf.RenderTexture.new({ 1, 1 })
            canvas:draw(sf.RectangleShape.new({ 1, 1 }), shader)
            canvas:display()
            return canvas:getTexture():copyToImage():getPixel(0, 0)
        end)");
    reload("uniform int tint; void main() { gl_FragColor = vec4(tint, 0, 0, 1); }");
    lua.run("shader:setUniform('tint', 1.0) assert(shaded() == sf.Color.Red)");
    reload("uniform float added; uniform float tint; void main() { gl_FragColor = vec4(0, tint, added, 1); }");
    lua.run("shader:setUniform('tint', 1) shader:setUniform('added', 1) assert(shaded() == sf.Color.Cyan)");
    lua.revoke(&shader);
}

TEST(bulk_setters_keep_what_the_host_wrote_to_a_buffer) {
    const Sfml lua;
    sf::VertexBuffer lent(sf::PrimitiveType::Points);
    CHECK(lent.create(2));
    lua["lent"] = &lent;
    lua.run("own = sf.VertexBuffer.new(sf.PrimitiveType.Points) assert(own:create(2)) own:setPositions({ 9, 9 })");
    const sf::Vertex written[] = {{{0.5F, 0.5F}, sf::Color::Red}, {{1.5F, 0.5F}, sf::Color::Green}};
    CHECK(lent.update(written) && lua.get<sf::VertexBuffer&>("own").update(written));
    lua.run(R"(
        for _, buffer in ipairs({ lent, own }) do
            buffer:setPositions({ 2.5, 0.5 })
            buffer:setColors({ 0, 0, 255, 255 }, 1)
            local canvas = sf.RenderTexture.new({ 3, 1 })
            canvas:clear()
            canvas:draw(buffer)
            canvas:display()
            assert(canvas:getTexture():copyToImage():getPixelsPtrAsString() == "\0\0\0\255\0\0\255\255\255\0\0\255")
        end)");
    lua.revoke(&lent);
}

TEST(callbacks_convert_with_an_object_and_a_label) {
    using namespace lua_sf::callback;
    using Effect = InterleavedFloatTransformCodec::Function;
    const Sfml lua;
    const Effect failing = from_object<Effect, InterleavedFloatTransformCodec>(
        lua.run("return function() error('off key') end").get(), "Music.effect");
    float samples[2] = {1, 2};
    unsigned inputCount = 2;
    unsigned outputCount = 2;
    failing(samples, inputCount, samples, outputCount, 1);
    char error[200] = "";
    CHECK_EQ(TakeDeferredCallbackError(lua, error, sizeof error), 1);
    CHECK_CONTAINS(error, "Music.effect: chunk:1: off key");

    bool hasRun = false;
    const Object native =
        to_object<Effect, InterleavedFloatTransformCodec>(lua, [&](auto&&...) { hasRun = true; }, "native");
    from_object<Effect, InterleavedFloatTransformCodec>(native, "back")(samples, inputCount, samples, outputCount, 1);
    CHECK(hasRun && !from_object<Effect, InterleavedFloatTransformCodec>(Object(), "") &&
          !to_object<Effect, InterleavedFloatTransformCodec>(lua, {}, ""));
    CHECK_THROWS("expected function, got integer",
                 from_object<Effect, InterleavedFloatTransformCodec>(MakeObject(lua, 1), "number"));
}
