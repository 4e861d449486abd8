//! Renders the subclasses through which scripts implement C++ interfaces.

use super::literal;
use super::spelling::{self, list};
use crate::emit::put;
use crate::model::{
    Class, Fallback, Forwarding, Implementation, Module, OutBuffer, Override, OverrideParameter, Read, Route,
};

/// Forward declarations of the subclasses, for Types.hpp.
pub fn declarations(module: &Module) -> String {
    let implementations = module.classes.iter().filter_map(|class| class.implementation.as_ref());
    implementations.map(|class| in_namespace(class, &format!("class {};\n", class.name))).collect()
}

/// The definitions of the subclasses that the source file `unit` binds.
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
        let Override { name, result, is_const, needs_lvalue, is_noexcept, .. } = function;
        let qualifiers = [(is_const, " const"), (needs_lvalue, "&"), (is_noexcept, " noexcept")];
        let qualifiers: String = qualifiers.iter().filter(|(is_set, _)| **is_set).map(|(_, word)| *word).collect();
        let parameters = list(function.parameters.iter().map(|(ty, name)| format!("{ty} {name}")));
        put!(out, "\n    {} {name}({parameters}){qualifiers} override {{", result.ty());
        statements(function, index).iter().for_each(|statement| put!(out, "        {statement}"));
        put!(out, "    }}");
    }
    put!(out, "\nprivate:\n    lua_glue::Implementation luaMethods_;");
    // The policy is the last member so that it is destroyed first, and can stop callers of the virtual functions while
    // `luaMethods_` still exists.
    policy.iter().for_each(|policy| put!(out, "    mutable {policy} luaPolicy_{{*this, luaMethods_}};"));
    in_namespace(implementation, &(out + "};\n"))
}

fn statements(function: &Override, index: usize) -> Vec<String> {
    let forwarded = list(function.parameters.iter().map(|(_, name)| format!("std::forward<decltype({name})>({name})")));
    let Route::Direct { arguments, fills, .. } = &function.route else {
        return vec![format!("return luaPolicy_.{}({forwarded});", function.name)];
    };
    let buffer = |OutBuffer { pointer, element, capacity }: &OutBuffer| {
        format!("static_cast<{element}*>({pointer}), {capacity}")
    };
    let passed = list(fills.iter().map(buffer).chain(arguments.iter().map(forwarded_to_lua)));
    let call = match &function.result {
        result if fills.is_some() => format!("fill<{}>({passed})", result.ty()),
        result @ Read::Size(_) => format!("call<{}>({passed}).value", spelling::read(result)),
        result => format!("call<{}>({passed})", result.ty()),
    };
    let fallback = function.fallback.iter().map(|fallback| match fallback {
        Fallback::Base(name) => name,
        Fallback::Rule(code) => &code.0,
    });
    let fallback = fallback.map(|base| format!("if (!luaMethods_[{index}]) return {base}({forwarded});"));
    fallback.chain([format!("return luaMethods_[{index}].{call};")]).collect()
}

fn forwarded_to_lua(OverrideParameter { name, how, .. }: &OverrideParameter) -> String {
    match how {
        Forwarding::AsIs => name.clone(),
        Forwarding::Move => format!("std::move({name})"),
        Forwarding::Address => format!("std::addressof({name})"),
        Forwarding::Cast(ty) => format!("static_cast<{ty}>({name})"),
        Forwarding::Elements { element, size, as_string } => {
            spelling::elements(&format!("static_cast<const {element}*>({name})"), size, *as_string)
        }
    }
}
