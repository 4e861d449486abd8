//! Distributes a module's bindings evenly over its source files.

use crate::model::{Class, Module, Overload};

/// The target size of a source file. Every file parses the headers again, so files are as large as the compiler's
/// memory use allows.
const BODIES_PER_UNIT: usize = 900;
/// The target size if each file includes only the headers that it needs. Small files then make rebuilds after an edit
/// quick.
const BODIES_PER_SEPARATE_UNIT: usize = 200;

/// A class, scope, enum or alias, which is never split between source files.
struct Item<'a> {
    unit: &'a mut usize,
    bodies: usize,
    /// The header that declares the item, if there is a header graph.
    header: Option<usize>,
}

pub fn assign(module: &mut Module) {
    let Module { classes, enums, scopes, aliases, fixed_files, header_graph: graph, .. } = module;
    let item = |unit, bodies: usize, names: &str| match &*graph {
        // Round the size down to a power of two, so that adding a method rarely moves other classes to other files.
        Some(graph) => Item { unit, bodies: 1 << bodies.max(1).ilog2(), header: graph.home_of(names) },
        None => Item { unit, bodies, header: None },
    };
    let mut items = Vec::new();
    for class in classes {
        let bodies = bodies_in(class);
        items.extend(class.unit.as_mut().map(|unit| item(unit, bodies, &class.ty.to_string())));
    }
    for scope in scopes {
        let bodies = scope.size();
        items.push(item(&mut scope.unit, bodies, &scope.path));
    }
    items.extend(enums.iter_mut().filter_map(|it| Some(item(it.unit.as_mut()?, 0, &it.ty.to_string()))));
    items.extend(aliases.iter_mut().map(|alias| item(&mut alias.unit, 0, "")));
    items.sort_by_key(|item| item.header);

    let total = 1 + items.iter().map(|item| item.bodies).sum::<usize>();
    let wanted = total.div_ceil(if graph.is_some() { BODIES_PER_SEPARATE_UNIT } else { BODIES_PER_UNIT });
    let (used, mut before) = (if *fixed_files == 0 { wanted } else { wanted.min(*fixed_files) }, 0);
    for group in items.chunk_by_mut(|one, next| one.header.is_some() && one.header == next.header) {
        // The items of one header stay in one file, unless they are large enough to fill two.
        let (start, is_large) = (before, group.iter().map(|item| item.bodies).sum::<usize>() * used > 2 * total);
        for item in group {
            *item.unit = if is_large { before } else { start } * used / total;
            before += item.bodies;
        }
    }
    module.units = used;
}

fn bodies_in(class: &Class) -> usize {
    class.functions.iter().flat_map(|function| &function.overloads).flat_map(Overload::counts).count()
        + 2 * class.fields.len()
}
