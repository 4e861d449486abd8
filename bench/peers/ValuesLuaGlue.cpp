#include <LuaGlue/LuaGlue.hpp>

#include "Values.hpp"

double bench::runWithLuaGlue(lua_State* state, ValueCase chosen, int times) {
    const lua_glue::StateView lua(state);
    const lua_glue::ExecutionScope entry(state);
    const auto type = lua_glue::BindClass<Body>(lua.globals(), "Body");
    lua_glue::BindConstructor<Body>(type);
    lua_glue::BindMethod(type, "push", &Body::push);
    double factor = 2;
    lua.set_function("scale", [&factor](double value, double offset) { return value * factor + offset; });
    lua.script(valuesScript);

    const lua_glue::Function add = lua["add"];
    const lua_glue::Function count = lua["count"];
    const lua_glue::Table settings = lua["settings"];
    const lua_glue::Table scores = lua["scores"];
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
