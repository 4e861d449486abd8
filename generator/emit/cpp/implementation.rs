//! Subclasses whose virtual functions call Lua.

use super::literal;
use crate::emit::put;
use crate::model::{Class, Implementation, Module, Override, Route};

/// For Types.hpp, which needs only their names.
pub fn declarations(module: &Module) -> String {
    let implementations = module.classes.iter().filter_map(|class| class.implementation.as_ref());
    implementations.map(|class| in_namespace(class, &format!("class {};\n", class.name))).collect()
}

/// For the source file that binds them.
pub fn definitions(module: &Module, unit: usize) -> String {
    let classes = module.classes.iter().filter(|class| class.unit == Some(unit));
    let definitions: String =
        classes.filter_map(|class| Some(definition(class, class.implementation.as_ref()?))).collect();
    if definitions.is_empty() { definitions } else { format!("\n#include <LuaGlue/Implementation.hpp>\n{definitions}") }
}

fn in_namespace(Implementation { namespace, .. }: &Implementation, text: &str) -> String {
    let namespace = namespace.trim_start_matches("::");
    if namespace.is_empty() { format!("\n{text}") } else { format!("\nnamespace {namespace} {{\n{text}}}\n") }
}

fn definition(class: &Class, implementation: &Implementation) -> String {
    let Implementation { name, interface, policy, overrides, exposed, .. } = implementation;
    let entry = |function: &Override| format!("{{{}, {}}}", literal(&function.name), function.fallback.is_none());
    let mut out = format!("class {name} final : public {interface} {{\npublic:\n");
    put!(out, "    static constexpr const char* luaName = {};", literal(&class.path));
    let entries: Vec<_> = overrides.iter().map(entry).collect();
    put!(out, "    static constexpr lua_glue::Virtual luaVirtuals[] = {{{}}};\n", entries.join(", "));
    put!(out, "    template <class... Arguments>");
    put!(out, "    explicit {name}(lua_glue::Implementation methods, Arguments&&... arguments)");
    put!(out, "        : {interface}(std::forward<Arguments>(arguments)...), luaMethods_(std::move(methods)) {{}}");
    exposed.iter().for_each(|method| put!(out, "\n    using {method};"));
    for (index, function) in overrides.iter().enumerate() {
        let Override { name, result, qualifiers, .. } = function;
        let parameters: Vec<_> = function.parameters.iter().map(|(ty, name)| format!("{ty} {name}")).collect();
        put!(out, "\n    {result} {name}({}){qualifiers} override {{", parameters.join(", "));
        statements(function, index).iter().for_each(|statement| put!(out, "        {statement}"));
        put!(out, "    }}");
    }
    put!(out, "\nprivate:\n    lua_glue::Implementation luaMethods_;");
    // Last, so that its destructor can still stop whatever calls the virtual functions.
    policy.iter().for_each(|policy| put!(out, "    mutable {policy} luaPolicy_{{*this, luaMethods_}};"));
    in_namespace(implementation, &(out + "};\n"))
}

fn statements(function: &Override, index: usize) -> Vec<String> {
    let forward = |(_, name): &(String, String)| format!("std::forward<decltype({name})>({name})");
    let forwarded = function.parameters.iter().map(forward).collect::<Vec<_>>().join(", ");
    let Route::Direct { arguments, fills, .. } = &function.route else {
        return vec![format!("return luaPolicy_.{}({forwarded});", function.name)];
    };
    let buffer = fills.iter().flat_map(|(pointer, capacity)| [pointer.as_str(), capacity.as_str()]);
    let passed: Vec<_> = buffer.chain(arguments.iter().map(|(.., expression)| expression.as_str())).collect();
    let (verb, result) = if fills.is_some() { ("fill", &function.result) } else { ("call", &function.checked_result) };
    let unmark = if *result == function.result { "" } else { ".value" };
    let fallback =
        function.fallback.iter().map(|base| format!("if (!luaMethods_[{index}]) return {base}({forwarded});"));
    fallback.chain([format!("return luaMethods_[{index}].{verb}<{result}>({}){unmark};", passed.join(", "))]).collect()
}
