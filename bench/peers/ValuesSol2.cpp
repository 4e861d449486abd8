#include "Sol2.hpp"
#include "Values.hpp"

double bench::runWithSol2(lua_State* state, ValueCase chosen, int times) {
    sol::state_view lua(state);
    lua.new_usertype<Body>("Body", sol::constructors<Body()>(), "push", &Body::push);
    double factor = 2;
    lua.set_function("scale", [&factor](double value, double offset) { return value * factor + offset; });
    lua.script(valuesScript);

    const sol::protected_function add = lua["add"];
    const sol::protected_function count = lua["count"];
    sol::table settings = lua["settings"];
    const sol::table scores = lua["scores"];
    Body body;
    double sum = 0;
    switch (chosen) {
        case ValueCase::CallWithNumbers:
            for (int i = 0; i < times; ++i) sum += add(i, 0.5).get<double>();
            return sum;
        case ValueCase::CallWithObject:
            for (int i = 0; i < times; ++i) sum += count(&body).get<double>();
            return sum;
        case ValueCase::GetField:
            for (int i = 0; i < times; i += 4) {
                sum += settings.get<double>("width") + settings.get<double>("height");
                sum += settings.get<double>("volume") + settings.get<double>("gravity");
            }
            return sum;
        case ValueCase::SetField:
            for (int i = 0; i < times; i += 4) {
                settings.set("width", i);
                settings.set("height", i);
                settings.set("volume", 0.5 * i);
                settings.set("gravity", 0.5 * i);
            }
            return settings.get<double>("volume");
        case ValueCase::WalkTable:
            for (int i = 0; i < times; i += walkedEntries) {
                for (const auto& [key, value] : scores) sum += value.as<double>();
            }
            return sum;
        case ValueCase::MakeTable:
            for (int i = 0; i < times; ++i) sum += lua.create_table_with("x", i, "y", 0.5).valid() ? 1 : 0;
            return sum;
        default:
            return lua[chosen == ValueCase::Lambda ? "callLambda" : "callMethod"](times).get<double>();
    }
}
