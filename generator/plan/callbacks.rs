//! Special codecs. Each selects exactly one alias or use site, and no parameter has two.

use anyhow::{Context as _, Result, bail, ensure};

use super::signature::Subject;
use super::{Context, Unbound};
use crate::api::{Api, Decl, DeclKind, Parameter, Role, Type};
use crate::model::{Argument, CallbackCodec, Overload, Shape};
use crate::rules::{CallbackRule, Rules, squeeze};

/// Finds what each codec selects. Unlike a stale rule, a codec that does not fit always fails: the generic bridge
/// could take its place and ignore its contract.
pub fn select(api: &Api, rules: &Rules) -> Result<Vec<CallbackCodec>> {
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
    // C++ lets an alias or a function be declared again.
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
        lua_type: lua_type(rule),
        signature: signature_of(ty).map(|signature| signature.canonical().to_string()).unwrap_or_default(),
    })
}

/// Whether two qualified names differ in no more than a leading `::`.
fn is_same(left: &str, right: &str) -> bool {
    left.trim_start_matches(':') == right.trim_start_matches(':')
}

fn signature_of(ty: &Type) -> Option<&Type> {
    ty.value().arguments_of("std::function")?.first()
}

fn has_signature(rule: &CallbackRule, ty: &Type) -> bool {
    let is_wanted = |signature: &Type| squeeze(&signature.to_string()) == squeeze(&rule.signature);
    signature_of(ty).is_some_and(|signature| is_wanted(signature) || is_wanted(&signature.canonical()))
}

fn is_named_by_alias(rule: &CallbackRule, ty: &Type) -> bool {
    rule.alias.as_deref().is_some_and(|alias| ty.value().alias_names().iter().any(|name| is_same(alias, name)))
}

fn selects(rules: &Rules, rule: &CallbackRule, decl: &Decl, parameter: &Parameter) -> bool {
    let is_named =
        |name: &String| *name == parameter.name || *name == rules.entries.expected_name(decl, &parameter.name);
    let is_site =
        rule.function.iter().any(|it| is_same(it, &decl.qualified_name)) && rule.parameter.iter().any(is_named);
    is_named_by_alias(rule, &parameter.ty) || (is_site && has_signature(rule, &parameter.ty))
}

fn lua_type(rule: &CallbackRule) -> String {
    rule.alias.as_ref().map_or_else(|| rule.lua.clone(), |alias| alias.trim_start_matches(':').replace("::", "."))
}

impl Context<'_> {
    /// Adds the argument of a parameter that a special codec selects, and returns the expression that is passed.
    pub fn add_coded_argument(
        &self,
        Subject { decl, function, .. }: Subject,
        parameter: &Parameter,
        name: &str,
        overload: &mut Overload,
    ) -> Result<Option<String>, Unbound> {
        if let Some(methods) = self.methods_argument(name, &parameter.ty) {
            overload.arguments.push(methods);
            return Ok(Some(format!("std::move({name})")));
        }
        let Some(rule) = self.rules.callbacks.iter().find(|rule| selects(self.rules, rule, decl, parameter)) else {
            return Ok(None);
        };
        if parameter.ty.referent().is_some_and(|target| !target.is_const()) {
            return Err(format!("it could hand back a C++ function object in `{name}`"));
        }
        if rule.clear_on_quiesce {
            if !matches!(function.role, Role::Free | Role::Static) || function.parameters.len() != 1 {
                return Err(format!("the codec `{}` clears a setter, which takes nothing but the callback", rule.name));
            }
            let clear = format!("{}({}{{}})", decl.qualified_name, parameter.ty.value());
            overload
                .before
                .push(format!("lua_glue::clearOnQuiesce(call.state(), [] {{ static_cast<void>({clear}); }});"));
        }
        let mut cpp = format!("lua_glue::Coded<{}, {}>", parameter.ty.value(), rule.codec);
        let mut shape = Shape::Callback { parameters: Vec::new(), results: Vec::new(), declared: Some(lua_type(rule)) };
        let mut expression = format!("{name}.function");
        if rule.nullable {
            (cpp, shape, expression) =
                (format!("lua_glue::OrNil<{cpp}>"), shape.optional(), format!("{name}.value.function"));
        }
        overload.arguments.push(Argument::temporary(name, cpp, shape));
        Ok(Some(format!("std::move({expression})")))
    }

    /// Keeps the generic bridge from taking, in a field or a container, an alias that has a contract.
    pub fn refuse_coded_alias(&self, ty: &Type) -> Result<(), Unbound> {
        let rule = self.rules.callbacks.iter().find(|rule| is_named_by_alias(rule, ty));
        rule.map_or(Ok(()), |rule| Err(format!("the codec `{}` serves only parameters", rule.name)))
    }

    /// The Lua type of an alias that has a special codec.
    pub fn coded_alias(&self, alias: &Decl) -> Option<String> {
        self.rules
            .callbacks
            .iter()
            .find(|rule| rule.alias.iter().any(|it| is_same(it, &alias.qualified_name)))
            .map(lua_type)
    }
}
