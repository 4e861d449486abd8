#include <array>
#include <functional>
#include <map>

#include "Classes.hpp"
#include "Plugin.hpp"

using namespace lua_glue;

void bindClasses(StateView lua) {
    const Table globals = lua.globals();
    // Members come before the classes that they use, and bases get members after they have been derived from.
    const auto dragon = BindClass<Dragon>(globals, "Dragon");
    const auto actor = BindClass<Actor>(globals, "Actor");
    const auto named = BindClass<Named>(globals, "Named");
    BindConstructor<Dragon>(dragon);
    BindBase<Dragon, Actor>(dragon);
    BindBase<Actor, Named>(actor);
    BindConstructor<Actor>(actor);
    BindConstructor<Actor, const Skin&>(actor);
    BindConstructor<Actor, const Actor&>(actor);
    BindMethod(actor, "heal", &Actor::heal, Defaults(1), "Adds health.");
    BindAttr(actor, "health", &Actor::health);
    BindAttr(actor, "age", &Actor::age);
    BindAttr(actor, "id", &Actor::id);
    BindAttr(actor, "stats", &Actor::stats);
    BindAttr(actor, "skin", &Actor::skin);
    BindMethod(named, "getName", &Named::getName);
    BindProperty(named, "name", &Named::getName, [](Named& self, std::string name) { self.name = std::move(name); });
    BindMetamethod(named, "__tostring", &Named::getName);

    BindAttr(BindClass<Flying>(globals, "Flying"), "height", &Flying::height);
    BindCast<Dragon, Flying>(dragon);

    const auto stats = BindStruct<Stats>(globals, "Stats");
    BindConstructor<Stats, int, std::vector<int>>(stats, Defaults(1, std::vector<int>()));
    BindAttr(stats, "strength", &Stats::strength);
    const auto skin = BindClass<Skin>(globals, "Skin");
    BindFactory(skin, [] { return Skin(); });
    BindAttr(skin, "colour", &Skin::colour);
    const auto scene = BindClass<Scene>(globals, "Scene");
    BindConstructor<Scene>(scene);
    BindMethod(scene, "spawn", &Scene::spawn, ReturnPolicy::ReferenceInternal);
    BindMethod(scene, "itself", [](Scene& self) -> Scene& { return self; });
}

namespace {

enum class Mood { Calm, Angry = 5 };

struct Namesake {
    float number = 0;
};

int negate(int number) noexcept { return -number; }

}  // namespace

TEST(functions_check_their_arguments) {
    const Lua lua;
    lua["negate"] = negate;
    lua["count"] = [calls = 0]() mutable { return ++calls; };
    lua.set_function("minus", std::minus<int>());
    lua.set_function("join",
                     [](const std::string& text, std::optional<char> letter) { return text + letter.value_or('!'); });
    lua.set_function("fail", [](bool standard) { standard ? throw std::logic_error("bad luck") : throw 1; });
    lua.set_function("split", [](StateView view) { return std::tuple(1, view.create_table(), nil, "last"); });
    lua.set_function("apply", [](const Function& function, const Arguments& rest) { return function(rest); });
    lua.set_function("adder", [](int left) { return [left](int right) { return left + right; }; });
    lua.run(R"lua(
        assert(negate(2) == -2 and negate(2.0) == -2 and count() == 1 and count() == 2 and minus(5, 3) == 2)
        assert(join("a") == "a!" and join("a", nil) == "a!" and join("a", 63) == "a?" and adder(1)(2) == 3)
        assert(select("#", split()) == 4 and select(4, split()) == "last" and select("#", apply(table.unpack, {}, 1, 40)) == 40)
        assert(select("#", apply(function(...) return ... end, table.unpack({}, 1, 100))) == 100)
        raises("negate: argument 1: expected integer, got string", negate, "2")
        raises("argument 1: expected string, got boolean\n  accepts join(string, integer?)", join, true)
        raises("negate: takes 1 argument, got 2", negate, 1, 2)
        raises("fail: bad luck", fail, true)
        raises("not a std::exception", fail, false)
        raises("inner", apply, error, "inner"))lua");
}

TEST(overloads_rank_and_take_defaults) {
    const Lua lua;
    const Table globals = lua.globals();
    BindCallable(globals, "kind", [](const Arguments&) { return "many"; });
    BindCallable(globals, "kind", [](const Object&) { return "object"; });
    BindCallable(globals, "kind", [](const Table&) { return "table"; });
    BindCallable(globals, "kind", [](double) { return "replaced"; });
    BindCallable(globals, "kind", [](int) { return "integer"; });
    BindCallable(globals, "kind", [](double) { return "number"; });
    int made = 0;
    BindFunction(
        globals, "tag",
        [](ThisState, Mood mood, std::string text, int serial) { return std::tuple(mood, std::move(text), serial); },
        Defaults(Mood::Angry, "a default whose text needs the heap", DefaultFactory([&] { return ++made; })));
    BindEnum<Mood>(globals, "Mood", {{"Calm", Mood::Calm}, {"Angry", Mood::Angry}});
    lua.run(R"(
        assert(kind(1) == "integer" and kind(1.0) == "number" and kind({}) == "table" and kind("") == "object")
        assert(kind(nil) == "object" and kind() == "many" and kind(1, 2) == "many")
        for serial = 1, 2 do
            local mood, text, number = tag()
            assert(mood == Mood.Angry and text:find("^a default") and number == serial)
        end
        assert(select(3, tag(Mood.Calm, "x", 9)) == 9 and select(3, tag(Mood.Calm, "x")) == 3)
        assert(select(2, tag(Mood.Calm, nil)):find("^a default")))");
    CHECK_THROWS("keep_alive names an argument",
                 BindFunction(globals, "f", negate, BindingOptions{.keep_alive = {{0, 2}}}));
    CHECK_THROWS("the function is null", BindFunction(globals, "f", std::function<void()>()));
}

TEST(classes_have_members_and_bases) {
    const Lua lua;
    bindClasses(lua);
    lua["heightOf"] = [](const Flying& flying) { return flying.height; };
    lua["nameOf"] = [](const Named* named) { return named ? named->name : "null"; };
    BindCallable(lua.globals(), "rank", [](const Named&) { return 1; });
    BindCallable(lua.globals(), "rank", [](const Dragon&) { return 3; });
    BindCallable(lua.globals(), "rank", [](const Actor&) { return 2; });
    CHECK_THROWS("cannot be given an overload", BindCallable(lua.globals(), "print", negate));
    lua["unbound"] = [](const Aged&) {};
    lua.run(R"(
        local dragon = Dragon.new()
        dragon.name, dragon.age = "Smaug", 171
        assert(dragon:heal(5) == 15 and dragon:heal() == 16 and dragon.health == 16 and dragon.age == 171)
        assert(dragon:getName() == "Smaug" and tostring(dragon) == "Smaug" and Dragon.getName(dragon) == "Smaug")
        assert(nameOf(dragon) == "Smaug" and nameOf(nil) == "null" and heightOf(dragon) == 3 and dragon.height == nil)
        dragon.stats.strength = 4
        local saved = dragon.stats:copy()
        dragon.stats = Stats.new(9)
        assert(saved.strength == 4 and dragon.stats.strength == 9 and rawequal(dragon.stats, dragon.stats))
        for _, name in ipairs({ "copy", "deepcopy", "__copy", "__deepcopy" }) do
            local copy = rawget(Stats, name)(saved, {})
            assert(copy.strength == 4 and copy ~= saved)
        end
        assert(rank(dragon) == 3 and rank(Actor.new()) == 2)
        function Named:shout() return self.name:upper() end
        assert(dragon:shout() == "SMAUG" and Named.new == nil)
        raises("Actor is a class, not a function; use Actor.new", Actor)
        raises("Named is a class, not a function, and has no constructor", Named)
        raises("Actor.id is read-only", function() Actor.new().id = 1 end)
        raises("Dragon has no field 'helth'", function() dragon.helth = 1 end)
        raises("health: expected integer, got string", function() dragon.health = "full" end)
        raises("accepts Actor.heal(Actor, integer?) -- Adds health.", dragon.heal, Skin.new())
        raises("Aged is not bound in this state", unbound, dragon))");
    const Dragon constant;
    lua["constant"] = &constant;
    lua.run(R"(
        assert(constant.stats.strength == 1)
        raises("is read-only", constant.heal, constant)
        raises("is read-only", function() constant.stats.strength = 2 end))");
    CHECK(lua.get<const Named*>("constant") == &constant && !lua["constant"].is<Named&>());
    CHECK(BindClass<Actor>(lua.globals(), "Again") == lua["Actor"]);
    CHECK_THROWS("not one that BindClass", BindAttr(lua.create_table(), "age", &Aged::age));
    CHECK_THROWS("Aged is not bound", BindBase<Actor, Aged>(lua["Actor"]));
    CHECK_THROWS("the getter must take 1", BindProperty(lua.get<Table>("Actor"), "x", [] { return 1; }));
    CHECK_THROWS("no bound object", lua.get("constant").set_metatable(nil));
}

TEST(a_swap_through_a_property_is_refused) {
    const Lua lua;
    bindClasses(lua);
    Stats spare{2, {}};
    BindProperty(
        lua.get<Table>("Actor"), "spare", [&](const Actor& /*self*/) { return spare; },
        [&](Actor& /*self*/, const Stats& stats) { spare = stats; });
    lua.run(R"(
        local actor = Actor.new()
        raises("has been overwritten", function() actor.spare, actor.stats = actor.stats, actor.spare end)
        actor.stats = Stats.new(7)
        actor.spare = actor.stats)");
    CHECK_EQ(spare.strength, 7);
}

TEST(a_container_member_writes_through) {
    struct Bag {
        std::vector<std::vector<int>> grid{{1, 2}};
        std::map<std::string, Stats> byName{{"orc", {}}};
        const std::array<int, 1> fixed{5};
        std::vector<std::shared_ptr<Actor>> actors{std::make_shared<Actor>()};
        std::vector<Table> tables;
    };
    const Lua lua;
    bindClasses(lua);
    const auto type = BindClass<Bag>(lua.globals(), "Bag");
    BindAttr(type, "grid", &Bag::grid);
    BindAttr(type, "byName", &Bag::byName);
    BindAttr(type, "fixed", &Bag::fixed);
    BindAttr(type, "actors", &Bag::actors);
    BindAttr(type, "tables", &Bag::tables);
    std::vector<int> sizes{1};
    BindStaticAttr(type, "sizes", &sizes);
    Bag bag;
    lua["bag"] = &bag;
    lua.run("row = bag.grid[1]");
    BindAttr(type, "addedLater", &Bag::grid);
    lua.run(R"(
        row[2] = 7
        Bag.sizes[2] = 8
        table.insert(bag.grid, { 3 })
        bag.byName.elf = Stats.new(4)
        bag.actors[1].health = 2
        raises("read-only", function() bag.byName.orc.strength = 9 end)
        raises("read-only", function() bag.fixed[1] = 6 end)
        local own = {}
        bag.tables = { own }
        assert(rawequal(bag.tables[1], own)))");
    CHECK((bag.grid == std::vector<std::vector<int>>{{1, 7}, {3}}));
    CHECK((sizes == std::vector{1, 8}));
    CHECK(bag.byName.at("elf").strength == 4 && bag.actors[0]->health == 2);
    CHECK(lua["bag"]["grid"].as<std::vector<std::vector<int>>>() == bag.grid);
}

TEST(no_write_to_a_property_is_lost) {
    struct Bag {
        [[nodiscard]] const std::vector<int>& getSizes() const { return sizes; }
        void setSizes(std::vector<int> given) { sizes = std::move(given); }

        std::vector<int> sizes{1};
        std::map<std::string, std::vector<int>> rolls{{"orc", {1}}};
        std::pair<int, std::string> label{1, "one"};
        std::vector<std::pair<int, long>> spans{{1, 2}};
        std::vector<Object> things;
        std::optional<Stats> spare{Stats()};
    };
    const Lua lua;
    bindClasses(lua);
    const auto type = BindClass<Bag>(lua.globals(), "Bag");
    BindProperty(type, "sizes", &Bag::getSizes, &Bag::setSizes);
    BindProperty(type, "fixed", &Bag::getSizes);
    BindProperty(
        type, "rolls", [](const Bag& self) { return self.rolls; },
        [](Bag& self, const decltype(Bag::rolls)& rolls) { self.rolls = rolls; });
    BindProperty(
        type, "stats", [](const Bag& self) { return self.spare.value(); },
        [](Bag& self, const Stats& stats) { self.spare = stats; });
    BindAttr(type, "label", &Bag::label);
    BindAttr(type, "spans", &Bag::spans);
    BindAttr(type, "things", &Bag::things);
    BindAttr(type, "spare", &Bag::spare);
    std::vector<int> all;
    BindStaticProperty(type, "all", [&] { return all; }, [&](const std::vector<int>& given) { all = given; });
    Bag bag;
    lua["bag"] = &bag;
    lua.run(R"(
        bag.sizes[1], bag.rolls.orc[2], bag.label[2], bag.spans[1][2], Bag.all[1] = 2, 3, "four", 5, 6
        table.insert(bag.sizes, 7)
        local own, actor = {}, Actor.new()
        table.insert(bag.things, own)
        table.insert(bag.things, actor)
        assert(rawequal(bag.things[1], own) and rawequal(bag.things[2], actor) and #bag.fixed == 2)
        raises("the elements of 'fixed' are read-only", function() bag.fixed[1] = 0 end)
        raises("this Stats is read-only", function() bag.stats.strength = 0 end)
        raises("this Stats is read-only", function() bag.spare.strength = 0 end)
        local stats = bag.stats:copy()
        stats.strength = 8
        bag.stats = stats)");
    CHECK((bag.sizes == std::vector{2, 7} && bag.rolls.at("orc") == std::vector{1, 3} && all == std::vector{6}));
    CHECK(bag.label.second == "four" && bag.spans[0].second == 5 && bag.things.size() == 2);
    CHECK_EQ(bag.spare.value().strength, 8);
}

TEST(two_classes_cannot_share_a_name) {
    const Lua lua;
    CHECK(BindClass<Namesake>(lua.globals(), "Namesake") == BindClass<Namesake>(lua.globals(), "Again"));
    CHECK_THROWS("another class named", bindOtherNamesake(lua));
}

TEST(statics_and_metamethods) {
    const Lua lua;
    bindClasses(lua);
    const Class<Actor> actor = lua["Actor"];
    int population = 3;
    const int limit = 9;
    BindStaticAttr(actor, "population", &population);
    BindStaticAttr(actor, "limit", &limit);
    BindStaticProperty(actor, "room", [&] { return limit - population; });
    BindMetamethod(actor, "__eq", [](const Actor& left, const Actor& right) { return left.health == right.health; });
    BindMetamethod(actor, "__len", [](const Actor& self) { return self.health; });
    BindMetamethod(actor, "__add", [](const Actor& self, int more) { return self.health + more; });
    BindMetamethod(actor, "__add", [](int more, const Actor& self) { return self.health - more; });
    BindMetamethod(actor, "__index", [](const Object& self, const Object& key) { return ScriptFields(self).get(key); });
    BindMetamethod(actor, "__newindex", [](const Object& self, const Object& key, const Object& value) {
        ScriptFields(self).set(key, value);
    });
    CHECK_THROWS("LuaGlue sets this itself", BindMetamethod(actor, "__gc", [] {}));
    lua.run(R"(
        Dragon.population = Actor.population + 1
        assert(Actor.room == 5 and Dragon.limit == 9)
        raises("limit is read-only", function() Actor.limit = 1 end)
        local dragon = Dragon.new()
        assert(dragon == Actor.new() and dragon ~= Skin.new() and #dragon == 10 and dragon + 1 == 11 and 1 + dragon == 9)
        raises("Dragon.heal belongs to the class", function() dragon.heal = print end)
        dragon.mood, dragon.health, dragon.self = "grim", 2, dragon
        assert(dragon.mood == "grim" and dragon:heal() == 3 and dragon.other == nil and Dragon.new().mood == nil))");
    lua.collect();
    CHECK(population == 4 && Counted::alive == 0);
}

TEST(native_objects_are_found_by_name) {
    const Lua lua;
    bindClasses(lua);
    const StackGuard guard(lua);
    const auto shared = std::make_shared<Dragon>();
    const Dragon constant;
    Push(lua, shared);
    Push(lua, std::cref(constant));
    Push(lua, lua.create_table_with("native", shared));
    CHECK(NativePointer(lua, 1, TypeName<Named>()) == static_cast<Named*>(shared.get()) &&
          NativePointer(lua, 1) == shared.get());
    CHECK(!NativePointer(lua, 1, TypeName<Skin>()) && !NativePointer(lua, 1, "Unknown") && !NativePointer(lua, 3));
    CHECK(NativeSharedOwner(lua, 1, TypeName<Actor>()).get() == static_cast<Actor*>(shared.get()));
    CHECK(NativeSharedOwner(lua, 2).use_count() == 0 && NativeIsConst(lua, 2) && !NativeIsConst(lua, 1));
    CHECK(NativeTypeTable(lua, 2) == lua["Dragon"] && NativeTypeTable(lua, TypeName<Skin>()) == lua["Skin"] &&
          !NativeTypeTable(lua, 3));

    const PointerResolver unwrap = [](lua_State* state, int index, std::string_view type) -> void* {
        luaL_checktype(state, index, LUA_TTABLE);
        lua_getfield(state, index, "native");
        return NativePointer(state, -1, type);
    };
    RegisterExternalResolver(lua, unwrap, nullptr);
    CHECK(NativePointer(lua, 3, TypeName<Dragon>()) == shared.get() && !NativeSharedOwner(lua, 3));
    CHECK_THROWS("table expected", NativePointer(lua, 4));
}

TEST(two_libraries_share_classes_and_handles) {
    const Lua lua;
    plugin::open(lua);
    plugin::Row row{{1, 2, 3}};
    lua["row"] = &row;
    CHECK(plugin::sum(lua["row"]) == 6 && plugin::makeRow(lua).as<plugin::Row>().cells[2] == 6);
    BindMethod(BindClass<plugin::Row>(lua.globals(), "Row"), "first",
               [](plugin::Row& self, int value) { self.cells[0] = value; });
    lua.run("row:first(8) assert(row:first() == 8) raises('from the plugin', explode)");
    CHECK_THROWS("expected Row, got integer", plugin::sum(MakeObject(lua, 1)));
}
