//! The passes that need the whole module.

use std::mem::take;

use super::Planner;
use super::overloads::{Clash, settle};
use crate::model::{Class, Function, Module, Overload, Shape, Status};
use crate::rules::{Reentry, Rules};

/// Each source file parses all the headers again, so there are as few as keep a compiler's memory small.
const BODIES_PER_UNIT: usize = 900;

impl Planner<'_> {
    pub fn finish(mut self) -> Module {
        self.add_component_forms();
        let mut module = self.module;
        module.standard_types = self.context.standard_types.take();
        module.scopes.retain(|scope| scope.size() > 0);
        guard_calls_that_run_lua(&mut module, self.context.rules);
        settle_overloads(&mut module);
        fill_units(&mut module);
        // Each platform declares these on a line of its own.
        let opaque = module.coverage.iter_mut().filter(|entry| self.context.rules.is_opaque(&entry.declaration));
        opaque.for_each(|entry| entry.line = 0);
        module.coverage.sort_by(|left, right| (&left.file, left.line).cmp(&(&right.file, right.line)));
        module
    }

    fn add_component_forms(&mut self) {
        let context = self.context;
        let extend = |functions: &mut Vec<Function>, owner, classes: &[Class]| {
            let getters: Vec<_> = functions.iter().filter_map(|function| context.spread_getter(function)).collect();
            for function in functions.iter_mut() {
                function.overloads.extend(context.spread_overloads(function, owner, classes));
            }
            for getter in getters {
                if functions.iter().all(|function| function.name != getter.name) {
                    functions.push(getter);
                }
            }
        };
        let Module { classes, scopes, .. } = &mut self.module;
        for index in 0..classes.len() {
            let mut methods = take(&mut classes[index].methods);
            extend(&mut methods, Some(index), classes);
            classes[index].methods = methods;
        }
        scopes.iter_mut().for_each(|scope| extend(&mut scope.functions, None, classes));
    }
}

/// Visits each function, with whether it belongs to a value class. Its class has no functions meanwhile.
fn for_each_function(module: &mut Module, mut visit: impl FnMut(&mut Function, bool, &[Class])) {
    let Module { classes, scopes, .. } = module;
    for index in 0..classes.len() {
        let class = &mut classes[index];
        let is_value = class.is_value;
        let mut single = [take(&mut class.constructor), take(&mut class.get_element), take(&mut class.set_element)];
        let mut lists = [take(&mut class.methods), take(&mut class.operators)];
        for function in single.iter_mut().flatten().chain(lists.iter_mut().flatten()) {
            visit(function, is_value, classes);
        }
        let class = &mut classes[index];
        [class.constructor, class.get_element, class.set_element] = single;
        [class.methods, class.operators] = lists;
    }
    scopes.iter_mut().flat_map(|scope| &mut scope.functions).for_each(|function| visit(function, false, classes));
}

fn takes(overload: &Overload, classes: &[Class], test: &dyn Fn(&Shape) -> bool) -> bool {
    overload.arguments.iter().any(|argument| {
        let sources =
            argument.shape.class().filter(|_| argument.converts).map_or(&[][..], |class| &classes[class].implicit_from);
        let table = argument.shape.class().map(|class| &classes[class]).filter(|class| class.plain_table.is_some());
        table.is_some_and(|class| class.fields.iter().any(|field| field.shape.any(test)))
            || argument.shape.any(test)
            || sources.iter().any(|source| source.shape.any(test))
    })
}

fn guard_calls_that_run_lua(module: &mut Module, rules: &Rules) {
    let runs_lua = |shape: &Shape| matches!(shape, Shape::Callback { .. } | Shape::Custom(_));
    let mut has_callbacks = rules.imports_reenter;
    for_each_function(module, |function, _, classes| {
        for overload in &mut function.overloads {
            overload.is_guarded |= takes(overload, classes, &runs_lua);
            has_callbacks |= overload.takes_callback();
        }
    });
    let fields = module.classes.iter_mut().flat_map(|class| &mut class.fields);
    for set in fields
        .chain(module.scopes.iter_mut().flat_map(|scope| &mut scope.variables))
        .filter_map(|field| field.set.as_mut())
    {
        set.is_guarded |= set.arguments.iter().any(|argument| argument.shape.any(&runs_lua));
        has_callbacks |= set.takes_callback();
    }
    if has_callbacks && rules.reentry == Reentry::Any {
        for_each_function(module, |function, is_value, _| {
            function.overloads.iter_mut().for_each(|overload| overload.is_guarded |= !is_value);
        });
    }
}

fn settle_overloads(module: &mut Module) {
    let mut clashes = Vec::new();
    for_each_function(module, |function, _, classes| clashes.extend(settle(function, classes)));
    for Clash { loser, winner } in clashes {
        let rival = winner.map_or("a generated overload", |winner| &module.coverage[winner].declaration);
        let reason = format!("Lua cannot tell it from {rival}; a rule must `prefer`, rename or exclude one");
        if let Some(loser) = loser {
            module.coverage[loser].status = Status::Skipped { reason };
        }
    }
}

fn bodies_in(class: &Class) -> usize {
    class.functions().flat_map(|function| &function.overloads).flat_map(Overload::counts).count()
        + 2 * class.fields.len()
}

/// Spreads the module evenly over as many source files as it needs, and no more than the job has fixed.
fn fill_units(module: &mut Module) {
    let Module { classes, enums, scopes, aliases, fixed_files, .. } = module;
    let mut units: Vec<(&mut usize, usize)> = Vec::new();
    for class in classes {
        let size = bodies_in(class);
        units.extend(class.unit.as_mut().map(|unit| (unit, size)));
    }
    units.extend(scopes.iter_mut().map(|scope| {
        let size = scope.size();
        (&mut scope.unit, size)
    }));
    units.extend(enums.iter_mut().filter_map(|bound| bound.unit.as_mut()).map(|unit| (unit, 0)));
    units.extend(aliases.iter_mut().map(|alias| (&mut alias.unit, 0)));
    let total = 1 + units.iter().map(|(_, size)| size).sum::<usize>();
    let used = total.div_ceil(BODIES_PER_UNIT).min(if *fixed_files == 0 { usize::MAX } else { *fixed_files });
    let mut before = 0;
    for (unit, size) in units {
        *unit = before * used / total;
        before += size;
    }
    module.units = used;
}
