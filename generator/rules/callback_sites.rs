//! Matches special codecs with the headers. Each codec must select exactly one alias or parameter, and no parameter may
//! have two codecs.

use anyhow::{Context as _, Result, bail, ensure};

use super::selector::normalize_name;
use super::{CallbackRule, Rules};
use crate::api::{Api, Decl, DeclKind, Parameter, StdKind, Type};
use crate::model::CallbackCodec;

/// Resolves the module's special codecs. A codec that matches nothing is an error, not a warning like a stale rule: the
/// generic callback conversion would take its place and ignore its contract.
pub fn select_callbacks(api: &Api, rules: &Rules) -> Result<Vec<CallbackCodec>> {
    let declarations = api.all();
    let mut codecs = Vec::new();
    for (position, rule) in rules.callbacks.iter().enumerate() {
        let failure = || format!("{}: the callback codec `{}` cannot be used", rule.place, rule.name);
        let earlier = &rules.callbacks[..position];
        let codec =
            check_unique(rule, earlier).and_then(|()| resolve(rules, rule, &declarations)).with_context(failure)?;
        codecs.extend((!rule.imported).then_some(codec));
    }
    for decl in declarations {
        for parameter in decl.function().iter().flat_map(|function| &function.parameters) {
            if let [first, second, ..] =
                rules.callbacks.iter().filter(|rule| selects(rules, rule, decl, parameter)).collect::<Vec<_>>()[..]
            {
                bail!(
                    "{}:{}: the callback codecs `{}` and `{}` both select `{}` of {}",
                    decl.file,
                    decl.line,
                    first.name,
                    second.name,
                    parameter.name,
                    decl.qualified_name
                );
            }
        }
    }
    Ok(codecs)
}

fn check_unique(rule: &CallbackRule, earlier: &[CallbackRule]) -> Result<()> {
    for other in earlier {
        ensure!(other.name != rule.name, "{} has a codec of the same name", other.place);
        ensure!(rule.alias.is_none() || other.alias != rule.alias, "`{}` selects the same alias", other.name);
    }
    Ok(())
}

fn resolve(rules: &Rules, rule: &CallbackRule, declarations: &[&Decl]) -> Result<CallbackCodec> {
    let (selector, mut matches): (_, Vec<(&Decl, &Type)>) = match (&rule.alias, &rule.function, &rule.parameter) {
        (Some(alias), None, None) => {
            let named = declarations.iter().filter(|decl| is_same(alias, &decl.qualified_name));
            let aliases =
                named.filter_map(|&decl| if let DeclKind::Alias(ty) = &decl.kind { Some((decl, ty)) } else { None });
            (format!("alias {alias}"), aliases.filter(|(_, ty)| has_signature(rule, ty)).collect())
        }
        (None, Some(function), Some(parameter)) => {
            let sites = declarations.iter().flat_map(|&decl| {
                let parameters = decl.function().into_iter().flat_map(|function| &function.parameters);
                parameters.filter(move |given| selects(rules, rule, decl, given)).map(move |given| (decl, &given.ty))
            });
            (format!("parameter `{parameter}` of {function}"), sites.collect())
        }
        _ => bail!("it needs either `alias`, or both `function` and `parameter`"),
    };
    // C++ allows an alias or a function to be redeclared.
    matches.dedup_by_key(|(decl, _)| decl.signature());
    let (_, ty) = match matches[..] {
        [only] => only,
        [] => bail!("the headers have no {selector} that is a std::function<{}>", rule.signature),
        _ => {
            let places: Vec<_> = matches.iter().map(|(decl, _)| format!("{}:{}", decl.file, decl.line)).collect();
            bail!("the {selector} is ambiguous: it is in {}", places.join(" and in "))
        }
    };
    Ok(CallbackCodec {
        rule: rule.clone(),
        lua_type: rule.lua_type(),
        signature: signature_of(ty).map(|signature| signature.canonical()).unwrap_or_default(),
    })
}

/// Whether two qualified names are equal apart from a leading `::`.
fn is_same(left: &str, right: &str) -> bool {
    left.trim_start_matches(':') == right.trim_start_matches(':')
}

fn signature_of(ty: &Type) -> Option<&Type> {
    ty.value().inside(StdKind::Function)
}

fn has_signature(rule: &CallbackRule, ty: &Type) -> bool {
    let is_wanted = |signature: &Type| normalize_name(&signature.to_string()) == normalize_name(&rule.signature);
    signature_of(ty).is_some_and(|signature| is_wanted(signature) || is_wanted(&signature.canonical()))
}

pub(super) fn selects(rules: &Rules, rule: &CallbackRule, decl: &Decl, parameter: &Parameter) -> bool {
    let is_named =
        |name: &String| *name == parameter.name || *name == rules.entries.expected_name(decl, &parameter.name);
    let is_site =
        rule.function.iter().any(|it| is_same(it, &decl.qualified_name)) && rule.parameter.iter().any(is_named);
    rule.selects_type(&parameter.ty) || (is_site && has_signature(rule, &parameter.ty))
}

impl CallbackRule {
    pub fn selects_alias(&self, name: &str) -> bool {
        self.alias.iter().any(|alias| is_same(alias, name))
    }

    /// Whether `ty` is named through the alias that the codec selects.
    pub fn selects_type(&self, ty: &Type) -> bool {
        self.alias.is_some() && ty.value().alias_names().iter().any(|name| self.selects_alias(name))
    }

    /// The callback's type in the stub: the dotted name of its C++ alias, or else its Lua signature.
    pub fn lua_type(&self) -> String {
        self.alias.as_ref().map_or_else(|| self.lua.clone(), |alias| alias.trim_start_matches(':').replace("::", "."))
    }
}
