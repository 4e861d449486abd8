//! Finds the specializations of `lua_glue::Codec` in the headers. Each has the effect of a rule with the key `codec`.

use anyhow::{Result, bail};

use super::{Conversion, Resolver};
use crate::api::{Api, Decl, DeclKind, RUNTIME_FOLDER};
use crate::names::is_one_line;

const TEMPLATE: &str = "lua_glue::Codec<";

/// The name of each type or class template that has a codec, with the codec's Lua type.
pub fn find(api: &Api, resolver: &mut Resolver) -> Result<Vec<(String, Conversion)>> {
    let in_namespace = api.declarations.iter().filter(|decl| decl.name == "lua_glue").flat_map(Decl::children);
    let mut found = Vec::new();
    for decl in api.declarations.iter().chain(in_namespace).filter(|decl| matches!(decl.kind, DeclKind::Class(_))) {
        let Some(cpp) = decl.qualified_name.strip_prefix(TEMPLATE).and_then(|rest| rest.strip_suffix('>')) else {
            continue;
        };
        let member = decl.children().iter().find(|member| member.name == "luaType");
        let text = member.and_then(|member| match &member.kind {
            DeclKind::Variable(variable) => variable.text.as_ref().filter(|text| is_one_line(text)),
            _ => None,
        });
        match text.cloned().map(Conversion::Codec).or_else(|| resolver.conversion(cpp)) {
            Some(conversion) => found.push((cpp.to_owned(), conversion)),
            None if decl.file.starts_with(RUNTIME_FOLDER) => {}
            None => bail!(
                "{}:{}: the codec of {cpp} needs `static constexpr const char* luaType = \"...\";`, of one line",
                decl.file,
                decl.line
            ),
        }
    }
    Ok(found)
}
