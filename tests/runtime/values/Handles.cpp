#include <functional>
#include <map>

#include "Fixtures.hpp"

using namespace lua_glue;

namespace {

struct Point {
    double x = 0;
};

/// Its codec pushes two values.
struct Surplus {};

enum class Level : std::uint8_t { Low, High };

}  // namespace

template <>
struct lua_glue::Codec<Point> {
    static bool check(lua_State* state, int index) { return Check<Table>(state, index); }
    static Point read(lua_State* state, int index) {
        lua_getfield(state, index, "x");
        return {luaL_checknumber(state, -1)};
    }
    static int push(lua_State* state, const Point& point) {
        return Push(state, StateView(state).create_table_with("x", point.x));
    }
};

template <>
struct lua_glue::Codec<Surplus> {
    static void push(lua_State* state, Surplus /*value*/) { lua_settop(state, lua_gettop(state) + 2); }
};

static_assert(TypeName<const Table&>() == "lua_glue::Table" && TypeName<int>() == "int");
[[maybe_unused]] constexpr auto generic = [](auto) {};
static_assert(host::Lambda<std::remove_const_t<decltype(generic)>> && !host::Lambda<std::optional<decltype(generic)>>);
static_assert(detail::keyOfName("class a::B<struct c::D,enum e<1> >") == detail::keyOfName("a::B<c::D, e<1>>"));

TEST(an_empty_handle_is_none) {
    const Object empty;
    CHECK(empty.get_type() == Type::None && !empty && !empty.lua_state() && empty == nil && empty == Object(nil));
    CHECK(!empty.is<Object>() && !empty.is<int>() && !empty.as<Table>().valid() && empty.push() == 0);
    CHECK_THROWS("the handle is empty", empty.as<int>());
    CHECK_THROWS("the handle is empty", empty["x"].get<int>());
    CHECK_CONTAINS(Function()().error(), "the handle is empty");
}

TEST(scalars_convert_strictly) {
    const Lua lua;
    lua.run("whole, float, half, text, no = 7, 8.0, 0.5, '12', false");
    CHECK(lua.get<int>("whole") == 7 && lua.get<int>("float") == 8 && lua.get<float>("whole") == 7.F);
    CHECK(lua["no"].valid() && !lua.get<bool>("no") && lua["missing"].is<Object>() && !lua["missing"].valid());
    CHECK_THROWS("field 'half': 0.5 is not an integer", lua.get<int>("half"));
    CHECK_THROWS("field 'text': expected number, got string", lua.get<double>("text"));
    CHECK_THROWS("expected string, got integer", lua.get<std::string>("whole"));
    CHECK_THROWS("expected boolean, got nil", lua.get<bool>("missing"));
    CHECK_THROWS("300 is out of range", MakeObject(lua, 300).as<Level>());
    CHECK_THROWS("-1 is out of range", MakeObject(lua, -1).as<unsigned>());
    CHECK(MakeObject(lua, Level::High).as<int>() == 1 &&
          MakeObject(lua, ~std::uint64_t{0}).as<std::uint64_t>() == ~std::uint64_t{0});
    CHECK(lua["text"].get_or(3) == 3 && lua["text"].get_or("none") == "12" &&
          lua.globals().get_or<int>("whole", 0) == 7);
    CHECK(MakeObject(lua, 1) == MakeObject(lua, 1.0) && MakeObject(lua, "1") != MakeObject(lua, 1) &&
          lua["missing"] == nil);

    int anything = 0;
    lua["light"] = static_cast<void*>(&anything);
    CHECK(lua.get<LightUserdata>("light").pointer == &anything && lua["light"].get_type() == Type::LightUserdata);
    const std::string withZero("a\0b", 3);
    lua[withZero] = withZero;
    std::string read = lua[withZero];
    CHECK_EQ(read, withZero);
    read = lua["text"];
    lua["text"] = static_cast<const char*>(nullptr);
    CHECK(read == "12" && lua.get<const char*>("text") == nullptr && !lua.get<std::optional<int>>("text"));
}

TEST(containers_and_codecs_convert) {
    const Lua lua;
    using Nested = std::map<std::string, std::vector<Point>>;
    lua["nested"] = Nested{{"a", {{1}, {2}}}};
    lua["pair"] = std::pair(1, std::optional<int>());
    lua["either"] = std::variant<int, std::string>("text");
    lua.run("assert(nested.a[2].x == 2 and pair.n == 2 and pair[1] == 1 and either == 'text'); bad = { x = {} }");
    CHECK(lua.get<Nested>("nested").at("a").at(1).x == 2 && lua.get<std::pair<int, Nil>>("pair").first == 1);
    CHECK(lua.get<std::variant<int, std::string>>("either").index() == 1 && !lua["either"].is<Point>());
    CHECK_THROWS("number expected, got table", lua.get<Point>("bad"));
    CHECK_THROWS("must push one value, but pushed 2", MakeObject(lua, Surplus{}));
    CHECK_THROWS("expected one Lua value, got 0", MakeObject(lua, MultipleResults{}));
    CHECK_THROWS("Counted is not bound in this state", MakeObject(lua, Counted{}));
}

TEST(tables_are_read_and_written) {
    const Lua lua;
    const Table table = lua.create_table_with("x", 1, 2, "two", true, lua.create_table());
    table.set("x", 1.5);
    table["y"] = table["x"];
    table.add("one");
    table.get_or_create("inner")["deep"].get_or_create().add(3);
    lua["t"] = table;
    lua.run(
        "assert(t.x == 1.5 and t.y == 1.5 and t[1] == 'one' and t[2] == 'two' and t.inner.deep[1] == 3 and t[true])");
    table.set("x", 2);
    table.raw_set("y", nil);
    lua.run("assert(math.type(t.x) == 'integer' and t.y == nil)");
    CHECK(table.size() == 2 && !table.empty() && lua.create_table(4, 4).empty() &&
          table.raw_get("y").get_type() == Type::Nil);
    CHECK(lua["t"]["inner"]["deep"][1].get<int>() == 3 && !table.raw_get<Table>("y").valid() && lua.registry().valid());

    CHECK_THROWS("element 9: expected integer, got nil", table[9].get<int>());
    CHECK_THROWS("field 'x': expected table, got integer", table.get<Table>("x"));
    CHECK_THROWS("field 'b': expected a table to look in, got nil", table["a"]["b"].get<int>());
    const FieldRef absent = table["a"]["b"][1];
    CHECK(!absent.valid() && !absent.is<int>() && absent.get_or(7) == 7 && !absent.get<std::optional<int>>());
    CHECK_THROWS("index is nil", table.set(nil, 1));
    CHECK_THROWS("cannot be negative", lua.create_table(-1));
    CHECK_THROWS("expected table, got nil", table.get<Table>("missing").size());
    CHECK_CONTAINS(messageOf<std::invalid_argument>([&] { return Function(table); }), "expected function, got table");
}

TEST(many_keys_never_meet) {
    const Lua lua;
    const Table table = lua.create_table();
    for (int round = 0; round < 2; ++round) {
        for (int i = 0; i < 2000; ++i) table.set(std::string(i % 50, 'k') + std::to_string(i), i + round);
        lua.collect();
        for (int i = 0; i < 2000; ++i)
            CHECK_EQ(table.get<int>(std::string(i % 50, 'k') + std::to_string(i)), i + round);
    }
}

TEST(metamethods_run_and_their_errors_are_thrown) {
    const Lua lua;
    const Table table = lua.run(R"(return setmetatable({ gone = 1 }, {
        __index = function(_, key) if key == "fine" or key == "gone" then return 5 end error("no " .. key) end,
        __newindex = function() error(setmetatable({}, { __tostring = function() return "frozen" end })) end }))");
    table.set("gone", nil);
    CHECK(table.get<int>("fine") == 5 && table.get<int>("gone") == 5 && !table.raw_get("fine"));
    CHECK_THROWS("no other", table.get("other"));
    CHECK_THROWS("frozen", table.set("gone", 1));
    table.raw_set("other", 2);
    table.set("other", 3);
    CHECK(table.get<int>("other") == 3 && table.metatable().valid());
    table.set_metatable(nil);
    CHECK(!GetMetatable(table).valid() && !table.get("fine"));
    CHECK_THROWS("can be given a metatable", SetMetatable(MakeObject(lua, 1), table));
}

TEST(a_walk_survives_changes) {
    const Lua lua;
    const Table table = lua.run("return { 10, 20, a = 30, b = 40, [false] = 50 }");
    int sum = 0;
    for (const auto& [key, value] : table) {
        sum += value.as<int>();
        table.raw_set(key, nil);
    }
    CHECK(sum == 150 && table.empty());

    table.set("only", 1);
    auto entry = table.begin();
    table.set("only", nil);
    for (int i = 0; i < 100; ++i) table.set(i + 0.5, i);
    CHECK_THROWS("invalid key", ++entry);
}

TEST(calls_keep_all_results_or_the_error) {
    const Lua lua;
    lua.run("function echo(...) return ... end function fail() error('broken') end");
    const Function echo = lua["echo"];
    const CallResult result = echo(1, nil, "three", MultipleResults{MakeObject(lua, 4), Object()}, lua["echo"]);
    CHECK(result && result.return_count() == 6 && result.get_type(1) == Type::Nil &&
          result.get<std::string>(2) == "three");
    CHECK(result.get(5) == echo && result.values().size() == 6 && result.get(6).get_type() == Type::None);
    CHECK_CONTAINS(messageOf<std::out_of_range>([&] { return result.get<int>(6); }), "there is no result 6");
    CHECK(!echo().get<std::optional<int>>());
    const int first = result;
    CHECK(first == 1 && echo(MultipleResults(500, MakeObject(lua, "x")), 1).return_count() == 501);

    const CallResult failed = lua["fail"]();
    CHECK(!failed && failed.return_count() == 0);
    CHECK_CONTAINS(failed.error(), "chunk:1: broken\nstack traceback");
    CHECK_THROWS("broken", failed.get<int>());
    CHECK_CONTAINS(lua.get<Function>("missing")().error(), "attempt to call a nil value");
    CHECK_EQ(lua["hagle"](1).error(), "attempt to call a nil value (field 'hagle')");
    lua.run("callable = setmetatable({ 5 }, { __call = function(_, n) return n + 1 end })");
    CHECK_EQ(lua["callable"][1]().error(), "attempt to call a number value (element 1)");
    CHECK_EQ(lua["callable"](1).get<int>(), 2);
    CHECK_CONTAINS(echo(Surplus{}).error(), "must push one value");
    CHECK_CONTAINS(lua.script("x = = 1", "level.lua").error(), "level.lua:1: unexpected symbol");
    CHECK_EQ(lua.load("\xEF\xBB\xBFreturn ... + 1")(1).get<int>(), 2);

    SetErrorHandler(lua, [](lua_State* state) { return Push(state, "handled"); });
    CHECK_EQ(lua["fail"]().error(), "handled");
}

TEST(a_lua_function_as_a_std_function_throws) {
    const Lua lua;
    const std::function<int(int)> twice =
        lua.run("return function(n) return assert(n > 0, 'too small') and 2 * n end").get<std::function<int(int)>>();
    CHECK_EQ(twice(2), 4);
    CHECK_THROWS("too small", twice(0));
    lua.run("function nothing() end");
    CHECK_THROWS("expected integer, got nil", lua.get<std::function<int()>>("nothing")());
    CHECK_THROWS("bad argument", (*lua.get<std::optional<std::function<void()>>>("pairs"))());
    CHECK(!lua.get<std::function<std::optional<int>()>>("nothing")() && !lua.get<std::function<void()>>("missing"));
    lua["twice"] = twice;
    lua["none"] = std::function<void()>();
    lua.run("assert(twice(4) == 8 and none == nil)");
}

TEST(coroutines_resume_with_typed_values) {
    const Lua lua;
    const Function body = lua.run(R"(return function(a, b)
        local guard <close> = setmetatable({}, { __close = function() closed = true end })
        assert(coroutine.yield(a + b, "sum") == "go", "wrong word")
        return status()
    end)");
    Coroutine coroutine = lua.create_coroutine(body);
    lua["status"] = [&] {
        return std::pair(coroutine.status() == Coroutine::Status::Running, coroutine.resume().error());
    };
    const CallResult yielded = coroutine.resume(1, 2.5);
    CHECK(yielded.get<double>() == 3.5 && yielded.get<std::string>(1) == "sum" &&
          coroutine.status() == Coroutine::Status::Suspended);
    const CallResult returned = coroutine.resume("go");
    CHECK(returned.get<bool>() && coroutine.status() == Coroutine::Status::Dead);
    CHECK_CONTAINS(returned.get<std::string>(1), "cannot resume a running coroutine");
    CHECK_CONTAINS(coroutine.resume().error(), "cannot resume a dead coroutine");

    coroutine = lua.create_coroutine(body);
    lua["closed"] = false;
    CHECK(coroutine.resume(1, 2) && coroutine.close() && lua.get<bool>("closed"));
    coroutine = lua.run("return coroutine.create(...or function() coroutine.yield() error('late') end)");
    CHECK(coroutine.resume());
    CHECK_CONTAINS(coroutine.resume().error(), "late\nstack traceback");
    CHECK_CONTAINS(coroutine.close().error(), "late");
    CHECK(lua.create_coroutine(lua.run("return function() coroutine.close() end")).resume());
}

TEST(a_script_cannot_jump_past_native_frames) {
    const Lua lua;
    lua["through"] = [](const Function& function) {
        const Counted frame;
        return function().error();
    };
    lua["yield"] = [](lua_State* state) { return lua_yield(state, lua_gettop(state)); };
    lua.run(R"(coroutine.wrap(function()
        local running = coroutine.running()
        assert(through(coroutine.close):find("main thread"))
        assert(through(function() coroutine.close(running) end):find("normal"))
        assert(through(coroutine.yield):find("outside a coroutine"))
        finished = true
    end)()
    assert(finished and coroutine.wrap(yield)(7) == 7)
    local function forever() error(through(forever):sub(1, 100), 0) end
    raises("nest 64 deep", forever))");
    CHECK_EQ(Counted::alive, 0);
}

TEST(a_function_that_reads_the_stack_may_throw) {
    const Lua lua;
    const auto echo = [](lua_State* state) { return Push(state, Read<int>(state, 1)); };
    lua["lambda"] = echo;
    lua["pointer"] = static_cast<lua_CFunction>(echo);
    BindCallable(lua.globals(), "bound", static_cast<lua_CFunction>(echo));
    lua.run(R"(
        for _, plain in ipairs({ lambda, pointer, bound }) do
            assert(plain(1) == 1)
            for _ = 1, 100 do raises('expected integer', coroutine.wrap(plain), 'x') end
        end)");
}

TEST(a_size_refuses_negative_numbers) {
    const Lua lua;
    lua["reserve"] = [](Size<std::size_t> count) { return count.value; };
    lua.run("assert(reserve(3) == 3) raises('out of range', reserve, -1) count = -1");
    CHECK_THROWS("out of range", lua.get<Size<std::size_t>>("count"));
}

TEST(the_stack_is_reached_from_any_thread) {
    const Lua lua;
    lua["sum"] = [](ThisState state, int first, const Arguments& rest) {
        const StackGuard guard(state);
        for (const StackValue value : rest) first += value.as<int>();
        CHECK(Push(state, rest.slice(1)) == 2 && Read<int>(state, -1) == rest.get<int>(2) && !Check<Table>(state, -1));
        CHECK(!Object(state, 50).valid() && Object(state, 50).get_type() == Type::Nil);
        CHECK_THROWS("there is no argument 3", rest[3]);
        StateView(state)["math"]["max"].object().push(state);
        CHECK_EQ(ProtectedStackCall(state, rest.push()), 1);
        return MultipleResults{MakeObject(state, first), Object(state, -1)};
    };
    lua.run(
        "for _, f in ipairs({ sum, coroutine.wrap(sum) }) do local a, b = f(1, 2, 9, 3) assert(a == 15 and b == 9) "
        "end");

    const Object error = lua["error"];
    {
        const PushGuard guard(error);
        CHECK(lua_iscfunction(lua, guard.index()));
        const PopGuard pop(lua, Push(lua, 1));
    }
    CHECK_CONTAINS(ProtectedCall(lua, (error.push(), Push(lua, "first"))).error(), "first");
    CHECK_THROWS("second", ProtectedStackCall(lua, (error.push(), Push(lua, "second"))));
    CHECK_THROWS("does not hold a function", ProtectedStackCall(lua, 0));
}

TEST(a_handle_keeps_its_value_and_then_lets_go) {
    const Lua lua;
    for (const char* mode : {"incremental", "generational"}) {
        const Function make = lua.run("collectgarbage('" + std::string(mode) + R"(')
            alive = setmetatable({}, { __mode = "k" })
            return function(i) local t = { i } alive[t] = true return t end)");
        std::vector<Table> tables;
        tables.reserve(3000);
        for (int i = 0; i < 3000; ++i) tables.emplace_back(make(i));
        lua.collect();
        for (int i = 0; i < 3000; ++i) CHECK_EQ(tables[i].get<int>(1), i);
        tables.clear();
        lua.collect();
        CHECK(lua.get<Table>("alive").empty());
    }
}

TEST(a_handle_outlives_its_state) {
    Table table;
    Object number;
    Function function;
    for (const bool shutsDown : {true, false}) {
        lua_State* state = luaL_newstate();
        const StateView lua(state);
        CHECK(!table.valid() && MakeObject(lua, table) == nil);
        table = lua.create_table();
        number = MakeObject(lua, 1);
        function = lua.load("");
        if (shutsDown) ShutdownState(state);
        if (shutsDown) CHECK_THROWS("shut down", StateView(state));
        lua_close(state);
        CHECK(Table(table).get_type() == Type::None && !table.lua_state() && !number.is<int>());
        CHECK_THROWS("shut down", number.as<int>());
        CHECK_THROWS("shut down", table.size());
        CHECK_THROWS("shut down", lua.create_table());
        CHECK_CONTAINS(function().error(), "shut down");
    }

    const Lua one;
    const Lua other;
    CHECK_THROWS("another Lua state", other.set("x", one.create_table()));
    CHECK_THROWS("another Lua state", one.create_table().push(other));
    one["stop"] = [&] { ShutdownState(one); };
    CHECK_CONTAINS(one.script("stop() return {}").error(), "shut down");
}
