//! API model and rules in, binding model out. Every public declaration ends up in the coverage list.

mod abilities;
mod ambiguity;
mod callbacks;
mod catalog;
mod classes;
mod components;
mod containers;
mod context;
mod definitions;
mod derived;
mod fields;
mod finish;
mod functions;
mod guards;
mod implementations;
mod inheritance;
mod links;
mod operators;
mod overloads;
mod scopes;
mod shapes;
mod signature;
mod variants;
mod views;
mod virtuals;

use anyhow::Result;

use crate::Job;
use crate::api::{Api, Decl};
use crate::model::{Function, Module, Overload, Scope, Status};
use crate::rules::{Rules, StaleGuards};
use context::{Context, doc_of};

/// Why a declaration cannot be bound.
type Unbound = String;

/// Where a function goes.
#[derive(Clone, Copy)]
enum Home {
    Class(usize),
    /// By index into the catalog's tables, which is also that of its scope until the end.
    Table(usize),
}

/// The module as it grows.
struct Planner<'a> {
    context: &'a Context<'a>,
    module: Module,
    derived: Vec<operators::DerivedOperator>,
}

pub fn plan(job: &Job, api: &Api, rules: &Rules) -> Result<Module> {
    let module = plan_with(job, api, rules, StaleGuards::default())?;
    // Only a whole pass shows which rules are stale. What they guarded must then go.
    let stale_guards = rules.entries.stale_guards();
    if stale_guards.is_empty() { Ok(module) } else { plan_with(job, api, rules, stale_guards) }
}

fn plan_with(job: &Job, api: &Api, rules: &Rules, stale_guards: StaleGuards) -> Result<Module> {
    let (api, implementations) = &implementations::extend(api, rules);
    let context = &Context::new(api, rules, stale_guards);
    let scope = |table: &catalog::Table| Scope {
        path: table.path.clone(),
        doc: table.decl.map(doc_of).unwrap_or_default(),
        ..Scope::default()
    };
    let module = Module {
        name: job.module.clone(),
        imports: rules.modules.iter().map(|it| it.module.clone()).filter(|name| *name != job.module).collect(),
        has_entry_point: job.has_entry_point,
        units: 0,
        fixed_files: job.parts.unwrap_or_default(),
        table: rules.table.clone(),
        headers: rules.headers.clone(),
        code: rules.code.iter().map(|(_, code)| code.clone()).collect(),
        includes: rules.includes.clone(),
        standard_types: Default::default(),
        classes: (0..context.catalog.classes.len()).map(|class| context.empty_class(class)).collect(),
        enums: context.enums.clone(),
        scopes: context.catalog.tables.iter().map(scope).collect(),
        aliases: Vec::new(),
        guarded: Vec::new(),
        warnings: Vec::new(),
        callback_codecs: callbacks::select(api, rules)?,
        coverage: context.catalog.coverage.clone(),
    };
    let mut planner = Planner { context, module, derived: Vec::new() };
    planner.add_classes();
    planner.add_implementations(implementations);
    planner.add_scopes();
    planner.complete_classes();
    planner.check_derived_operators();
    planner.module.guarded = rules.entries.guarded();
    Ok(planner.finish())
}

impl Planner<'_> {
    fn cover(&mut self, decl: &Decl, status: Status) {
        self.module.coverage.push(catalog::covered(decl, status));
    }

    fn home_at(&self, path: &str) -> Result<Home, Unbound> {
        let catalog = &self.context.catalog;
        let class = catalog.classes.iter().position(|class| class.path == path).map(Home::Class);
        let table = || catalog.tables.iter().position(|table| table.path == path).map(Home::Table);
        class.or_else(table).ok_or_else(|| format!("a rule puts it in {path}, which does not exist"))
    }

    /// Returns the function's Lua path. `new`, `[]`, `[]=` and names that start with `__` are a class's special functions.
    fn add_overload(&mut self, home: Home, name: &str, overload: Overload) -> String {
        let (path, function) = match home {
            Home::Table(table) => {
                let scope = &mut self.module.scopes[table];
                (&scope.path, function_named(&mut scope.functions, name))
            }
            Home::Class(class) => {
                let class = &mut self.module.classes[class];
                let function = match name {
                    "new" => class.constructor.get_or_insert_default(),
                    "[]" => class.get_element.get_or_insert_default(),
                    "[]=" => class.set_element.get_or_insert_default(),
                    _ if name.starts_with("__") => function_named(&mut class.operators, name),
                    _ => function_named(&mut class.methods, name),
                };
                (&class.path, function)
            }
        };
        name.clone_into(&mut function.name);
        function.overloads.push(overload);
        format!("{path}.{name}")
    }
}

fn function_named<'a>(functions: &'a mut Vec<Function>, name: &str) -> &'a mut Function {
    let position = functions.iter().rposition(|function| function.name == name).unwrap_or_else(|| {
        functions.push(Function::default());
        functions.len() - 1
    });
    &mut functions[position]
}
