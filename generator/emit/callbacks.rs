//! Renders callback_codecs.json, which describes the module's special callback codecs.

use anyhow::Result;
use serde_json::{Value, json};

use crate::model::{CallbackCodec, CallbackValue, Module};

pub fn manifest(module: &Module) -> Result<String> {
    let callbacks: Vec<_> = module.callback_codecs.iter().map(entry).collect();
    Ok(serde_json::to_string_pretty(&json!({"schemaVersion": 1, "callbacks": callbacks}))? + "\n")
}

fn entry(CallbackCodec { rule, lua_type, signature, .. }: &CallbackCodec) -> Value {
    let selector = match &rule.alias {
        Some(alias) => json!({"kind": "alias", "cppName": alias}),
        None => json!({
            "kind": "functionParameter",
            "qualifiedFunction": rule.function,
            "parameterName": rule.parameter,
            "callableSignature": signature.to_string(),
        }),
    };
    let result =
        |it: &CallbackValue| json!({"name": it.name, "role": it.role, "nullable": it.nullable, "unit": it.unit});
    let parameter = |it: &CallbackValue| {
        let mut described = result(it);
        described["access"] = json!(it.access);
        described
    };
    json!({
        "name": rule.name,
        "selector": selector,
        "canonicalType": format!("std::function<{signature}>"),
        "codec": rule.codec,
        "luaType": lua_type,
        "luaSignature": rule.lua,
        "allowNil": rule.nullable,
        "threadPolicy": rule.thread,
        "directions": if rule.pushes { &["fromLua", "toLua"][..] } else { &["fromLua"] },
        "clearSetterOnQuiesce": rule.clear_on_quiesce,
        "parameters": rule.parameters.iter().map(parameter).collect::<Vec<_>>(),
        "returns": rule.returns.iter().map(result).collect::<Vec<_>>(),
    })
}
