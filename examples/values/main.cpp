// A host that registers a class, lends an object, reads a table, calls a function and resumes a coroutine.

#include <LuaGlue/LuaGlue.hpp>
#include <LuaSF.hpp>

#include <SFML/Graphics/Transformable.hpp>

#include <iostream>
#include <map>

namespace {

constexpr const char* level = R"(
    config = { title = "Cave", monsters = { bat = 2, orc = 1 } }

    function update(dt)
        player:move({ player.speed * dt, 0 })
        spawn("bat", player:getPosition())
        player.steps = (player.steps or 0) + 1
        return player:heal(player.steps)
    end

    function dialogue(name)
        local answer = coroutine.yield("Who goes there?")
        return answer == name and "Come in." or "Go away."
    end
)";

struct Player : sf::Transformable {
    explicit Player(int startingHealth = 10) : health(startingHealth) {}
    int heal(int amount) { return health += amount; }

    int health;
    float speed = 4;
};

void allowScriptFields(const lua_glue::Table& type) {
    using lua_glue::Object;
    lua_glue::BindMetamethod(type, "__index",
                             [](const Object& self, const Object& key) { return ScriptFields(self).get(key); });
    lua_glue::BindMetamethod(type, "__newindex", [](const Object& self, const Object& key, const Object& value) {
        ScriptFields(self).set(key, value);
    });
}

void registerPlayer(lua_glue::StateView lua) {
    const auto type = lua_glue::BindClass<Player>(lua.globals(), "Player");
    lua_glue::BindBase<Player, sf::Transformable>(type);
    lua_glue::BindConstructor<Player, int>(type, lua_glue::Defaults(10));
    lua_glue::BindMethod(type, "heal", &Player::heal, lua_glue::Defaults(1));
    lua_glue::BindAttr(type, "speed", &Player::speed);
    lua_glue::BindProperty(type, "alive", [](const Player& self) { return self.health > 0; });
    allowScriptFields(type);
}

void play(lua_State* state) {
    Player player;
    std::map<std::string, sf::Vector2f> spawned;

    const lua_glue::StateView lua(state);
    registerPlayer(lua);
    lua["player"] = &player;
    lua.set_function("spawn", [&](const std::string& kind, sf::Vector2f at) { spawned[kind] = at; });
    if (const auto result = lua.script(level, "level"); !result) throw std::runtime_error(result.error());

    const lua_glue::Table config = lua["config"];
    std::cout << config.get<std::string>("title") << ", " << config.get_or("lives", 3) << " lives\n";
    for (const auto& [kind, count] : config.get<lua_glue::Table>("monsters")) {
        std::cout << count.as<int>() << ' ' << kind.as<std::string>() << '\n';
    }

    const auto update = lua.get<lua_glue::Function>("update");
    if (const auto result = update(0.5); !result) std::cerr << result.error() << '\n';

    const lua_glue::Coroutine dialogue = lua.create_coroutine(lua["dialogue"]);
    std::cout << dialogue.resume("Ada").get<std::string>() << '\n';
    std::cout << dialogue.resume("Ada").get<std::string>() << '\n';

    lua.revoke(&player);
    std::cout << "health " << player.health << ", a bat at " << spawned.at("bat").x << '\n';
}

}  // namespace

int main() {
    lua_State* state = luaL_newstate();
    if (state == nullptr) return 1;
    luaL_openlibs(state);
    int status = LuaSF_register(state);
    try {
        if (status == 0) play(state);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        status = 1;
    }
    LuaSF_shutdown_state(state);
    lua_close(state);
    return status;
}
