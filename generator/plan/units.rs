//! Spreads a module evenly over as many source files as it needs, and no more than the job has fixed.

use crate::model::{Class, Module, Overload};

/// Each source file parses its headers again, so there are as few as keep a compiler's memory small.
const BODIES_PER_UNIT: usize = 900;
/// Where an edit compiles only the files that need the edited header, small files keep the wait short.
const BODIES_PER_SEPARATE_UNIT: usize = 200;

/// Something that goes into one source file.
struct Item<'a> {
    unit: &'a mut usize,
    bodies: usize,
    /// The header that it needs most, where that is known.
    header: Option<usize>,
}

pub fn fill(module: &mut Module) {
    let Module { classes, enums, scopes, aliases, fixed_files, header_graph: graph, .. } = module;
    let item = |unit, bodies: usize, names: &str| match &*graph {
        // Rounded, so that one more method seldom moves other classes to other files.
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
        // A header's items stay in one file, unless they would fill two.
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
