#include <functional>

#include "Classes.hpp"

using namespace lua_glue;

namespace {

struct World : Lua {
    World() { bindClasses(*this); }
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World() = default;

    /// How many counted objects are left after a collection.
    [[nodiscard]] int survivors() const {
        collect();
        return Counted::alive;
    }
};

/// Stores pointers to skins in every way that a registered function can.
struct Wardrobe {
    Wardrobe() = default;
    explicit Wardrobe(const Skin* skin) : skins{skin} {}
    explicit Wardrobe(const Wardrobe* outer) : parent(outer) {}
    explicit Wardrobe(std::vector<const Skin*> given) : skins(std::move(given)) {}
    explicit Wardrobe(const Stats& /*copied*/) {}
    Wardrobe(Skin&& /*copied*/, int /*count*/) {}

    [[nodiscard]] std::string colours() const {
        std::string all = parent ? parent->colours() : "";
        for (const Skin* skin : skins) all += skin->colour;
        return all;
    }

    std::vector<const Skin*> skins;
    const Wardrobe* parent = nullptr;
};

void bindWardrobe(const Lua& lua) {
    using Skins = std::vector<const Skin*>;
    const auto type = BindClass<Wardrobe>(lua.globals(), "Wardrobe");
    BindConstructor<Wardrobe>(type);
    BindConstructor<Wardrobe, const Skin*>(type);
    BindConstructor<Wardrobe, const Wardrobe*>(type);
    BindConstructor<Wardrobe, Skins>(type);
    BindConstructor<Wardrobe, const Stats&>(type);
    BindConstructor<Wardrobe, Skin, int>(type);
    BindFunction(type, "of", [](const Skin* skin) { return Wardrobe(skin); });
    BindMethod(type, "add", [](Wardrobe& self, const Skin* skin) { self.skins.push_back(skin); });
    BindMethod(type, "addAll",
               [](Wardrobe& self, const Skins& all) { self.skins.insert(self.skins.end(), all.begin(), all.end()); });
    BindMethod(
        type, "hang", [](Wardrobe& self, const Skin& skin) { self.skins.push_back(&skin); },
        BindingOptions{.keep_alive = {{1, 2}}});
    BindMethod(
        type, "remove", [](Wardrobe& self, const Skin* skin) { std::erase(self.skins, skin); },
        BindingOptions{.releases = true});
    BindMethod(type, "colours", &Wardrobe::colours);
    BindAttr(type, "skins", &Wardrobe::skins);
    lua.run(R"(
        local function filled(fill) local wardrobe = Wardrobe.new() fill(wardrobe) return wardrobe end
        function wardrobesWith(skin)
            return {
                Wardrobe.new(skin()), Wardrobe.new({ skin() }), Wardrobe.new(Wardrobe.new(skin())), Wardrobe.of(skin()),
                filled(function(w) w:add(skin()) end), filled(function(w) w:addAll({ skin() }) end),
                filled(function(w) w:hang(skin()) end), filled(function(w) w.skins = { skin() } end),
                filled(function(w) table.insert(w.skins, skin()) end),
            }
        end)");
}

struct Namesake {
    int number = 0;
};

}  // namespace

void bindOtherNamesake(StateView lua) { BindClass<Namesake>(lua.globals(), "Other"); }

TEST(a_lent_object_is_taken_back) {
    const World lua;
    auto dragon = std::make_unique<Dragon>();
    Actor other;
    lua["dragon"] = dragon.get();
    lua["again"] = std::ref(*dragon);
    lua["list"] = std::vector<Actor*>{dragon.get(), &other};
    ScriptFields(lua["dragon"]).set("mood", "grim");
    lua.run("assert(rawequal(dragon, again) and list[1] == dragon) dragon:heal(1) stats, again = dragon.stats, nil");
    CHECK(dragon->health == 11 && &lua.get<Dragon&>("dragon") == dragon.get());

    lua.revoke(static_cast<const Named*>(dragon.get()));
    lua["fresh"] = dragon.get();
    CHECK(ScriptFields(lua["fresh"]).empty());
    lua.revoke(dragon.get());
    dragon.reset();
    lua.run(R"(
        for _, handle in ipairs({ dragon, list[1], fresh }) do raises("has been taken back by the host", handle.heal, handle) end
        raises("has been taken back by the host", function() return stats.strength end)
        assert(list[2]:heal() == 11))");
    CHECK_THROWS("taken back", lua.get<Actor*>("dragon"));
}

TEST(shutdown_takes_everything_back) {
    lua_State* state = luaL_newstate();
    luaL_openlibs(state);
    // Older than all that LuaGlue makes, and so finalized after it.
    CHECK(luaL_dostring(state, "early = setmetatable({}, { __gc = function() pcall(late) end })") == LUA_OK);
    const StateView lua(state);
    bindClasses(lua);
    auto actor = std::make_unique<Actor>();
    lua["actor"] = actor.get();
    CHECK(lua.script(R"(
        local owned = Actor.new()
        function late()
            for _, use in ipairs({ Actor.new, function() return owned.health end, function() owned.age = 1 end }) do pcall(use) end
        end
        recent = setmetatable({}, { __gc = function() actor:heal() end }))"));
    ShutdownState(state);
    lua.revoke(actor.get());
    actor.reset();
    lua_close(state);
    CHECK_EQ(Counted::alive, 0);
}

TEST(a_lent_object_keeps_what_a_script_gave_it) {
    const World lua;
    Actor actor;
    lua.run("return function(actor) actor.skin = Skin.new() end")(&actor);
    CHECK(lua.survivors() == 2 && actor.skin->colour == Skin().colour);
    lua.revoke(&actor);
    CHECK_EQ(lua.survivors(), 2);
    lua.run("return function(actor) actor.skin = nil end")(&actor);
    CHECK_EQ(lua.survivors(), 1);
}

TEST(an_object_that_points_at_a_revoked_one_raises) {
    struct Camera {
        Actor* target = nullptr;
        Stats stats;
    };
    const World lua;
    const auto camera = BindClass<Camera>(lua.globals(), "Camera");
    BindConstructor<Camera>(camera);
    BindAttr(camera, "target", &Camera::target);
    BindProperty(
        camera, "stats", [](const Camera& self) { return self.stats; },
        [](Camera& self, const Stats& stats) { self.stats = stats; });
    BindMethod(camera, "notice", [](Camera& /*self*/, Actor* /*actor*/) {}, BindingOptions{.borrows = true});
    BindMethod(camera, "colour", [](const Camera& self) { return self.target->skin->colour; });

    auto skin = std::make_unique<Skin>();
    Actor lent;
    lua["skin"] = skin.get();
    lua["lent"] = &lent;
    lua.run(R"(
        actor, moved, camera, unrelated = Actor.new(), Actor.new(), Camera.new(), Camera.new()
        actor.skin, moved.skin, lent.skin, camera.target = skin, skin, skin, actor
        moved.skin = nil
        unrelated.stats = lent.stats
        unrelated:notice(actor))");
    const char* refused =
        "raises('uses an object that has been taken back', camera.colour, camera) "
        "raises('taken back', actor.heal, actor) moved:heal() unrelated:notice(nil)";
    lua.revoke(skin.get());
    lua.run(refused);
    lua.run("lent:heal()");

    // Another class at the same address is not the object that the script stored.
    lua["impostor"] = reinterpret_cast<Stats*>(skin.get());
    lua.run(refused);
    lua.revoke(skin.get());
    lua["skin"] = skin.get();
    lua.run("assert(camera:colour():find('heap'))");

    lua.revoke(skin.get());
    lua.revoke(&lent);
    skin.reset();
    lua.run(refused);
    lua.run("do local _ <close> = camera end actor, moved, camera, unrelated = nil");
    CHECK_EQ(lua.survivors(), 1);
}

TEST(every_stored_pointer_keeps_its_object) {
    const World lua;
    bindWardrobe(lua);
    lua.run("all = wardrobesWith(Skin.new)");
    CHECK_EQ(lua.survivors(), 9);
    lua.run(R"(
        for _, wardrobe in ipairs(all) do assert(wardrobe:colours() == Skin.new().colour) end
        all[5]:remove(all[5].skins[1])
        all[8].skins = {})");
    CHECK_EQ(lua.survivors(), 7);
    lua.run("all = nil");
    CHECK_EQ(lua.survivors(), 0);
}

TEST(no_stored_pointer_reaches_a_revoked_object) {
    const World lua;
    bindWardrobe(lua);
    auto skin = std::make_unique<Skin>();
    lua["skin"] = skin.get();
    lua.run(R"(
        all, actor = wardrobesWith(function() return skin end), Actor.new(skin)
        emptied, replaced, copied = Wardrobe.new(skin), Wardrobe.new(), Wardrobe.new(skin, 1)
        emptied:remove(skin)
        replaced.skins = { skin }
        replaced.skins = {}
        local dressed = Actor.new(skin)
        stats, fromStats = dressed.stats:copy(), Wardrobe.new(dressed.stats))");
    lua.revoke(skin.get());
    skin.reset();
    lua.run(R"(
        for _, wardrobe in ipairs(all) do raises("uses an object that has been taken back", wardrobe.colours, wardrobe) end
        raises("uses an object that has been taken back", function() return actor.skin.colour end)
        for _, wardrobe in ipairs({ emptied, replaced, copied, fromStats }) do assert(wardrobe:colours() == "") end
        assert(stats.strength == 1))");
}

TEST(the_host_may_clear_the_pointers_itself) {
    const World lua;
    bindWardrobe(lua);
    Skin skin;
    lua["skin"] = &skin;
    lua.run("wardrobe = Wardrobe.new(skin)");
    lua.get<Wardrobe&>("wardrobe").skins.clear();
    lua.revoke(&skin, StoredPointers::Cleared);
    lua.run("assert(wardrobe:colours() == '') raises('taken back', wardrobe.add, wardrobe, skin)");

    lua["skin"] = &skin;
    lua.run("wardrobe:add(skin)");
    lua.revoke(&skin);
    lua.run("raises('uses an object that has been taken back', wardrobe.colours, wardrobe)");
}

TEST(an_object_can_keep_a_table) {
    const World lua;
    BindMethod(
        lua.get<Class<Actor>>("Actor"), "keep", [](Actor& /*self*/, const Table& /*table*/) {},
        BindingOptions{.keep_alive = {{1, 2}}});
    lua.run("actor = Actor.new() actor:keep({ Skin.new() })");
    CHECK_EQ(lua.survivors(), 2);
    lua.run("actor = nil");
    CHECK_EQ(lua.survivors(), 0);
}

TEST(a_method_keeps_what_it_is_given_by_pointer) {
    const World lua;
    const Class<Actor> type = lua["Actor"];
    const auto wear = [](Actor& self, const Skin* skin) { self.skin = skin; };
    BindMethod(type, "wear", wear);
    BindMethod(type, "setSkin", wear);
    BindMethod(type, "tryOn", [](Actor& /*self*/, const Skin* /*skin*/) {}, BindingOptions{.borrows = true});
    BindMethod(type, "lookAt", [](const Actor& /*self*/, const Skin* /*skin*/) {});
    lua.run("actor = Actor.new() actor:tryOn(Skin.new()) actor:lookAt(Skin.new())");
    CHECK_EQ(lua.survivors(), 1);
    lua.run("actor:setSkin(Skin.new()) actor:setSkin(Skin.new())");
    CHECK_EQ(lua.survivors(), 2);
    lua.run("actor:setSkin(nil) actor:wear(Skin.new()) actor:wear(nil) actor:wear(Skin.new())");
    CHECK_EQ(lua.survivors(), 3);
    CHECK_EQ(lua.get<Actor&>("actor").skin->colour, Skin().colour);
    lua.run("actor = nil");
    CHECK_EQ(lua.survivors(), 0);
}

TEST(a_free_function_keeps_what_a_method_would) {
    const World lua;
    const Skin* current = nullptr;
    lua.set_function("setSkin", [&](const Skin* skin) { current = skin; });
    lua.set_function("dress", [](Actor& actor, const Skin* skin) { actor.skin = skin; });
    lua.set_function("inspect", [](const Skin* /*skin*/) {});
    lua.run("setSkin(Skin.new()) setSkin(Skin.new()) inspect(Skin.new())");
    CHECK(lua.survivors() == 1 && current->colour == Skin().colour);
    lua.run("setSkin(nil) actor = Actor.new() dress(actor, Skin.new())");
    CHECK_EQ(lua.survivors(), 2);
    lua.run("actor = nil");
    CHECK_EQ(lua.survivors(), 0);
}

TEST(loans_do_not_pile_up) {
    const World lua;
    std::vector<Stats> many(40000);
    const Function touch = lua.run("return function(stats) return collectgarbage('count') end");
    double most = 0;
    for (Stats& stats : many) most = std::max(most, touch(&stats).get<double>());
    CHECK(most < 2000);
}

TEST(a_returned_reference_keeps_its_source) {
    const World lua;
    lua.run("local scene = Scene.new() actor = scene:spawn() scene:spawn() assert(rawequal(scene:itself(), scene))");
    CHECK_EQ(lua.survivors(), 2);
    lua.run("assert(actor:heal() == 11) actor = nil");
    CHECK_EQ(lua.survivors(), 0);

    Scene scene;
    lua["scene"] = &scene;
    lua.run("first, second, third = scene:spawn(), scene:spawn(), scene:spawn()");
    lua.revoke(scene.actors[0].get());
    lua.run("raises('taken back', first.heal, first) second:heal()");
    lua["vouched"] = scene.actors[2].get();
    lua.revoke(&scene);
    lua.run("raises('taken back', second.heal, second) third:heal()");
}

TEST(by_default_a_reference_ends_when_its_owner_changes) {
    const World lua;
    const Class<Scene> type = lua["Scene"];
    BindMethod(type, "first", [](const Scene& self) -> Actor& { return *self.actors.at(0); });
    BindMethod(type, "all", [](const Scene& self) { return std::vector{std::optional(self.actors.at(0).get())}; });
    BindMethod(type, "clear", [](Scene& self) { self.actors.clear(); });
    lua.run("local scene = Scene.new() scene:spawn() listed = scene:all()[1]");
    CHECK_EQ(lua.survivors(), 1);
    lua.run(R"(
        listed:heal()
        local scene = Scene.new()
        scene:spawn()
        collectgarbage()
        collectgarbage()
        collectgarbage()
        local first = scene:first()
        scene:clear()
        raises("has replaced", first.heal, first))");

    Scene scene;
    Actor& actor = scene.spawn();
    Actor loose;
    lua["scene"] = &scene;
    lua["find"] = [&] { return std::vector{&loose}; };
    lua.run("first, found = scene:first(), find()[1]");
    lua.revoke(&actor);
    lua.run("raises('has replaced', first.heal, first) found:heal() scene:first():heal()");
    lua.revoke(&loose);
    lua.run("raises('is closed', found.heal, found)");
}

TEST(a_std_function_lends_only_for_its_call) {
    const World lua;
    const auto keep =
        lua.run("return function(a, b) first, second = a, b end").get<std::function<void(Actor&, const Actor*)>>();
    Actor passing;
    Actor lent;
    lua["lent"] = &lent;
    keep(passing, &lent);
    lua.run("raises('taken back', first.heal, first) assert(second.health == 10)");
}

TEST(return_policies_choose_copy_or_reference) {
    const World lua;
    Actor kept;
    const Table globals = lua.globals();
    BindFunction(globals, "copied", [&]() -> Actor& { return kept; }, ReturnPolicy::Copy);
    BindFunction(globals, "moved", [&] { return &kept.stats; }, ReturnPolicy::Move);
    BindFunction(globals, "constant", [&]() -> const Stats& { return kept.stats; });
    BindFunction(globals, "apart", [&](const Skin&) { return &kept; }, ReturnPolicy::Reference);
    BindFunction(globals, "same", [](const Skin& skin) { return &skin; }, Defaults(Skin()));
    kept.stats.rolls = {1, 2};
    lua.run(R"(
        copied():heal()
        constant().strength = 5
        moved()
        handle = apart(Skin.new())
        handle:heal(2)
        raises("would have to be copied", same))");
    CHECK(kept.health == 12 && kept.stats.strength == 1 && kept.stats.rolls.empty());
    CHECK_EQ(lua.survivors(), 2);  // With the default.
}

TEST(objects_keep_what_they_point_at) {
    const World lua;
    BindMethod(
        lua.get<Class<Actor>>("Actor"), "wear", [](Actor& self, const Skin& skin) { self.skin = &skin; },
        BindingOptions{.keep_alive = {{1, 2}}});
    BindFunction(
        lua.globals(), "wrap", [](StateView view, const Skin&) { return view.create_table(); },
        BindingOptions{.keep_alive = {{0, 1}}});
    lua.run(R"(
        made, dressed, wrapper = Actor.new(Actor.new(Skin.new())), Actor.new(), wrap(Skin.new())
        local skin <close> = Skin.new()
        dressed:wear(skin))");
    CHECK_EQ(lua.survivors(), 5);
    lua.run("assert(made.skin.colour == dressed.skin.colour) made, dressed, wrapper = nil");
    CHECK_EQ(lua.survivors(), 0);

    auto owner = std::make_shared<Actor>();
    Push(lua, owner.get());
    AttachSharedOwner(lua, 1, owner);
    CHECK(NativeSharedOwner(lua, 1) == std::exchange(owner, nullptr));
    Push(lua, Stats());
    Push(lua, Skin());
    RetainDependency(lua, 2, 3);
    lua_pop(lua, 1);
    CHECK_EQ(lua.survivors(), 2);
    lua_pop(lua, 2);
    CHECK_EQ(lua.survivors(), 0);
}

TEST(smart_pointers_share_and_transfer) {
    const World lua;
    std::shared_ptr<Named> shared;
    std::unique_ptr<Actor> taken;
    lua["share"] = [&](std::shared_ptr<Named> named) { return shared = std::move(named); };
    lua["take"] = [&](std::unique_ptr<Actor> actor) { taken = std::move(actor); };
    lua["given"] = std::make_unique<Dragon>();
    Actor lent;
    lua["lent"] = &lent;
    lua.run(R"(
        assert(share(nil) == nil)
        local actor = Actor.new()
        assert(rawequal(share(actor), actor))
        take(given)
        raises("is closed", given.heal, given)
        raises("does not share it", share, lent))");
    CHECK(lua.survivors() == 3 && shared->name == "nobody" && taken->health == 10);
}

TEST(a_method_may_run_lua_that_uses_or_closes_its_object) {
    const World lua;
    const auto update = [](Actor& self, const std::function<void(Actor&)>& tick) {
        tick(self);
        return self.health;
    };
    BindMethod(lua.get<Class<Actor>>("Actor"), "update", update);
    BindMethod(lua.get<Class<Actor>>("Actor"), "poll",
               [&](Actor& self) { return update(self, lua.get<std::function<void(Actor&)>>("tick")); });
    lua["take"] = [](std::unique_ptr<Actor>) {};
    lua.run(R"(
        function tick(self)
            self:heal()
            raises("while it is in use", take, self)
            do local closing <close> = self end
            collectgarbage()
        end
        for _, name in ipairs({ "update", "poll" }) do
            local actor = Actor.new()
            assert((name == "poll" and actor:poll() or actor:update(tick)) == 11)
            raises("is closed", actor.heal, actor)
        end)");
    CHECK_EQ(Counted::alive, 0);
}

TEST(a_function_is_destroyed_once_and_never_while_it_runs) {
    const World lua;
    lua["f"] = [counted = Counted(), &lua] {
        lua.run("f = nil for _ = 1, 3 do collectgarbage() end");
        return Counted::alive;
    };
    CHECK_EQ(lua.run("return f()").get<int>(), 1);
    CHECK_EQ(lua.survivors(), 0);

    lua["f"] = [counted = Counted()] {};
    lua.run("local f = f; _G.f = nil; setmetatable({}, { __gc = function() revived = f end })");
    CHECK_EQ(lua.survivors(), 0);
    lua.run("raises('has been collected', revived)");
}
