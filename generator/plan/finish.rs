//! The last passes of planning, which need the complete module.

use std::mem::take;

use super::Types;
use super::clashes;
use super::components::{spread_getter, spread_overloads};
use super::numbers::order_conversions;
use super::ownership::{find_owners, resolve_downcasts};
use crate::model::{Class, Function, Module, Overload, Read, Role, Shape};
use crate::rules::{CallbackScope, Rules};

pub fn finish(mut module: Module, types: &Types, rules: &Rules) -> Module {
    add_component_forms(&mut module, types);
    super::alternate_names::add(&mut module, types.catalog);
    module.scopes.retain(|scope| scope.size() > 0);
    mark_calls_that_run_lua(&mut module, rules);
    resolve_overloads(&mut module);
    find_copy_constructors(&mut module);
    find_owners(&mut module);
    resolve_downcasts(&mut module, types);
    super::descriptions::add(&mut module);
    super::units::assign(&mut module);
    // The line of an `opaque` declaration differs between platforms, so coverage omits it.
    module.coverage.iter_mut().filter(|entry| rules.is_opaque(&entry.declaration)).for_each(|entry| entry.line = 0);
    module.coverage.sort_by(|left, right| (&left.file, left.line).cmp(&(&right.file, right.line)));
    module
}

/// Visits the Lua path and the function list of each class and scope. For a class, `visit` also gets its index, and the
/// list is taken out of the class meanwhile.
fn for_each_table(module: &mut Module, mut visit: impl FnMut(&str, &mut Vec<Function>, Option<usize>, &[Class])) {
    let Module { classes, scopes, .. } = module;
    for index in 0..classes.len() {
        let mut functions = take(&mut classes[index].functions);
        visit(&classes[index].path, &mut functions, Some(index), classes);
        classes[index].functions = functions;
    }
    scopes.iter_mut().for_each(|scope| visit(&scope.path, &mut scope.functions, None, classes));
}

/// Visits each function, with whether it belongs to a value class.
fn for_each_function(module: &mut Module, mut visit: impl FnMut(&mut Function, bool, &[Class])) {
    for_each_table(module, |_, functions, owner, classes| {
        functions.iter_mut().for_each(|it| visit(it, owner.is_some_and(|owner| classes[owner].is_value), classes));
    });
}

fn add_component_forms(module: &mut Module, types: &Types) {
    for_each_table(module, |_, functions, owner, classes| {
        let mut getters = Vec::new();
        for function in functions.iter_mut().filter(|function| function.role == Role::Plain) {
            getters.extend(spread_getter(types, function));
            function.overloads.extend(spread_overloads(types, function, owner, classes));
        }
        getters.retain(|getter| functions.iter().all(|function| function.name != getter.name));
        functions.extend(getters);
    });
}

/// Whether `test` holds for a shape that the overload accepts, including through tables and implicit conversions.
fn takes(overload: &Overload, classes: &[Class], test: &dyn Fn(&Shape) -> bool) -> bool {
    overload.arguments.iter().any(|argument| {
        let sources =
            argument.shape.class().filter(|_| argument.converts).map_or(&[][..], |class| &classes[class].implicit_from);
        let table = argument.shape.class().map(|class| &classes[class]).filter(|class| class.is_copied_from_table());
        table.is_some_and(|class| class.fields.iter().any(|field| field.shape.any(test)))
            || argument.shape.any(test)
            || sources.iter().any(|source| source.shape.any(test))
    })
}

fn mark_calls_that_run_lua(module: &mut Module, rules: &Rules) {
    let runs_lua = |shape: &Shape| matches!(shape, Shape::Callback { .. } | Shape::Custom(_));
    let mut has_callbacks = rules.imports_run_callbacks;
    for_each_function(module, |function, _, classes| {
        for overload in &mut function.overloads {
            overload.marks_busy |= takes(overload, classes, &runs_lua);
            has_callbacks |= overload.takes_callback();
        }
    });
    let fields = module.classes.iter_mut().flat_map(|class| &mut class.fields);
    for set in fields
        .chain(module.scopes.iter_mut().flat_map(|scope| &mut scope.variables))
        .filter_map(|field| field.set.as_mut())
    {
        set.marks_busy |= set.arguments.iter().any(|argument| argument.shape.any(&runs_lua));
        has_callbacks |= set.takes_callback();
    }
    if has_callbacks && rules.callback_scope == CallbackScope::Any {
        for_each_function(module, |function, is_value, _| {
            function.overloads.iter_mut().for_each(|overload| overload.marks_busy |= !is_value);
        });
    }
}

fn find_copy_constructors(module: &mut Module) {
    for (index, class) in module.classes.iter_mut().enumerate().filter(|(_, class)| !class.is_value) {
        let copies = |overload: &Overload| {
            let source = overload.arguments.first().filter(|it| it.shape == Shape::Class(index) && !it.is_writable);
            overload.takes(1) && source.is_some_and(|it| matches!(&it.read, Read::Plain(ty) if ty.pointee().is_none()))
        };
        let new = class.functions(Role::Constructor).find(|function| function.name == "new");
        class.is_copyable = new.is_some_and(|new| new.overloads.iter().any(copies));
    }
}

fn resolve_overloads(module: &mut Module) {
    module.classes.iter_mut().for_each(|class| order_conversions(&mut class.implicit_from));
    let mut outcomes = Vec::new();
    for_each_table(module, |path, functions, _, classes| {
        outcomes.extend(clashes::resolve_all(path, functions, classes))
    });
    module.warnings.extend(outcomes.into_iter().filter_map(|outcome| outcome.record(&mut module.coverage)));
}
