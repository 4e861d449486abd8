//! Turns the API model and the rules into the binding model. Every public declaration gets a coverage entry.
//!
//! Each pass receives its inputs as arguments and returns data. The function `plan` shows their order.

mod abilities;
mod aggregates;
mod alternate_names;
mod ambiguity;
mod assembly;
mod c_callbacks;
mod candidates;
mod catalog;
mod clashes;
mod components;
mod containers;
mod custom_vectors;
mod definitions;
mod descriptions;
mod feasibility;
mod fields;
mod finish;
mod functions;
mod implementations;
mod inheritance;
mod links;
mod numbers;
mod operators;
mod overloads;
mod ownership;
mod parameters;
mod pointers;
mod ranges;
mod results;
mod rounding;
mod shapes;
mod signature;
mod suggestions;
mod synthesized;
mod types;
mod units;
mod variants;
mod virtuals;

use anyhow::Result;

use crate::Job;
use crate::api::{Api, Compiler, Decl, Type};
use crate::model::{Doc, Module};
use crate::rules::{Resolver, Rules, select_callbacks};
use definitions::Definitions;
use types::Types;

/// The reason why a declaration cannot be bound, as the user sees it.
type SkipReason = String;

/// The class or table that a function is added to.
#[derive(Clone, Copy)]
enum Home {
    Class(usize),
    /// An index into `Catalog::tables`, and into `Module::scopes` until `finish` removes the empty scopes.
    Table(usize),
}

impl Home {
    fn class(self) -> Option<usize> {
        if let Home::Class(class) = self { Some(class) } else { None }
    }
}

/// Returns the module, and warnings about rules that do not fit the headers.
pub fn plan(job: &Job, api: &Api, rules: &Rules, compiler: &dyn Compiler) -> Result<(Module, Vec<String>)> {
    let definitions = Definitions::new(api, rules);
    let mut resolver = Resolver::new(rules);
    let catalog = catalog::build(api, rules, &definitions, &mut resolver)?;
    let mut candidates = candidates::list(&catalog, &definitions, &mut resolver);
    let findings = resolver.finish(api);
    candidates.review(&catalog, &findings);

    let vectors = custom_vectors::find(&catalog, &definitions);
    let abilities = abilities::learn(&catalog, &definitions, &vectors, compiler)?;
    let linkage = feasibility::Linkage::new(api, &job.defined_symbols);
    let types = Types::new(&catalog, &definitions, &abilities, &linkage, vectors, rules);
    if !job.trusts_instances {
        feasibility::skip_pure_in_final_classes(&types, &mut candidates);
        feasibility::try_instances(&types, &mut candidates, compiler)?;
    }
    let module = Module {
        name: job.module.clone(),
        imports: rules.modules.iter().map(|it| it.module.clone()).filter(|name| *name != job.module).collect(),
        has_entry_point: job.has_entry_point,
        fixed_files: job.parts.unwrap_or_default(),
        table: rules.table.clone(),
        headers: rules.headers.clone(),
        header_graph: api.header_graph.clone(),
        code: rules.code.clone(),
        includes: rules.includes.clone(),
        custom_vectors: types.vectors.iter().map(|(key, element)| (Type::named(key), element.clone())).collect(),
        guarded: findings.guarded(),
        callback_codecs: select_callbacks(api, rules)?,
        ..assembly::assemble(&types, &candidates)
    };
    Ok((finish::finish(module, &types, rules), findings.warnings(api)?))
}

fn doc_of(decl: &Decl) -> Doc {
    Doc { comment: decl.doc.clone(), deprecated: decl.deprecated.clone() }
}
