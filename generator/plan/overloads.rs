//! Orders a function's overloads, removes those that Lua cannot tell apart, and picks the fast paths.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::numbers::Number;
use crate::model::{Action, Argument, Class, FastPath, Function, Kind, Overload, Pass, Push, Role, Shape};

/// Records that an overload lost an argument count to another that Lua cannot tell from it.
pub struct Clash {
    /// The overload as it was before it lost.
    pub loser: Overload,
    pub winner: Overload,
    /// Whether the loser differs only by narrower number or text types, so that scripts lose nothing.
    pub is_narrower: bool,
}

pub fn resolve(function: &mut Function, classes: &[Class]) -> Vec<Clash> {
    function.overloads.sort_by_key(|overload| {
        (overload.is_conversion, !overload.is_preferred, overload.is_adapted, Reverse(specificity(overload, classes)))
    });
    put_widest_first(&mut function.overloads);
    let mut clashes = Vec::new();
    for later in 0..function.overloads.len() {
        let (earlier, rest) = function.overloads.split_at_mut(later);
        let (overload, mut clash) = (&mut rest[0], None);
        for count in overload.counts().collect::<Vec<_>>() {
            let mut rivals = earlier.iter().filter(|rival| {
                rival.takes(count)
                    && ties(rival, overload, count, Number::covers)
                    && !leaves_text(rival, overload, count)
            });
            if let Some(rival) = rivals.next().filter(|rival| !rival.is_preferred || overload.is_preferred) {
                let is_narrower = rank(rival, count) < rank(overload, count) && differ_in_width(rival, overload, count);
                clash.get_or_insert_with(|| Clash { loser: overload.clone(), winner: rival.clone(), is_narrower });
                overload.lost_counts.push(count);
            }
        }
        clashes.extend(clash);
    }
    function.overloads.retain(|overload| overload.counts().next().is_some());
    refuse_empty_tables(&mut function.overloads);

    let has_closure = !matches!(function.role, Role::GetElement | Role::SetElement);
    let outputs = function.overloads.iter().flat_map(|overload| &overload.outputs);
    let copied = outputs.filter(|output| output.push == Push::Copy).filter_map(|output| output.shape.class());
    function.result_class = copied.into_iter().find(|&class| has_closure && classes[class].is_value);
    let counts: BTreeSet<_> = function.overloads.iter().flat_map(Overload::counts).collect();
    function.fast_paths = counts.into_iter().filter_map(|count| fast_path(function, count, classes)).collect();
    clashes
}

/// A sort key. The first overload that fits exactly wins, so those with derived classes or writable arguments come
/// first.
fn specificity(overload: &Overload, classes: &[Class]) -> usize {
    let of = |argument: &Argument| match argument.shape.present() {
        Shape::Class(index) => 2 * classes[*index].bases.len() + usize::from(argument.is_writable),
        Shape::Enum { is_shifted: true, .. } => 1,
        _ => 0,
    };
    overload.arguments.iter().map(of).sum()
}

fn rank(overload: &Overload, count: usize) -> u32 {
    overload.arguments[..count]
        .iter()
        .map(|argument| Number::of(argument).map_or_else(|| text_rank(overload, argument), Number::rank))
        .sum()
}

/// The rank of a text argument, lowest first. A C string needs no copy, so it is tried first, and text with a NUL falls
/// through to the next overload. Text that is interned stays in memory for good, so it is tried last.
fn text_rank(overload: &Overload, argument: &Argument) -> u32 {
    let is_kept = overload.passed.iter().any(|it| it.local == argument.name && it.pass == Pass::Intern);
    match argument.shape {
        Shape::Text if is_kept => 2,
        Shape::Text => u32::from(!is_c_string(argument)),
        _ => 0,
    }
}

fn is_c_string(argument: &Argument) -> bool {
    argument.read.ty().is_c_string()
}

/// Whether `later` accepts text with a NUL where `earlier` takes a C string, which refuses such text.
fn leaves_text(earlier: &Overload, later: &Overload, count: usize) -> bool {
    let pairs = earlier.arguments.iter().zip(&later.arguments).take(count);
    pairs.into_iter().any(|(earlier, later)| is_c_string(earlier) && later.shape == Shape::Text && !is_c_string(later))
}

/// Moves each overload before the first one that accepts the same Lua numbers as narrower types.
fn put_widest_first(overloads: &mut [Overload]) {
    for later in 0..overloads.len() {
        let wide = &overloads[later];
        let is_narrower = |other: &Overload| {
            let competes = |&count: &usize| other.takes(count) && ties(wide, other, count, Number::competes_with);
            other.is_preferred == wide.is_preferred
                && wide.counts().filter(competes).any(|count| rank(wide, count) < rank(other, count))
        };
        if let Some(place) = overloads[..later].iter().position(is_narrower) {
            overloads[place..=later].rotate_right(1);
        }
    }
}

fn differ_in_width(left: &Overload, right: &Overload, count: usize) -> bool {
    left.arguments.iter().zip(&right.arguments).take(count).all(|(left, right)| {
        left.read == right.read
            || (left.shape == Shape::Text && is_c_string(right))
            || [left, right].iter().all(|it| Number::of(it).is_some_and(Number::is_plain))
    })
}

/// Whether some call with `count` arguments fits both overloads equally well. `numbers` decides that for two number
/// types. A const and a non-const overload do not tie, because LuaGlue tells them apart as C++ does.
fn ties(left: &Overload, right: &Overload, count: usize, numbers: fn(Number, Number) -> bool) -> bool {
    left.arguments.iter().zip(&right.arguments).take(count).all(|(left, right)| {
        let by_nil = matches!((&left.shape, &right.shape), (Shape::Optional(_), Shape::Optional(_)));
        let by_number = Number::of(left).zip(Number::of(right)).map(|(left, right)| numbers(left, right));
        by_nil
            || (left.is_writable == right.is_writable
                && by_number.unwrap_or_else(|| overlaps(&left.shape, &right.shape)))
    })
}

fn overlaps(left: &Shape, right: &Shape) -> bool {
    use Shape::{Callback, Enum, Integer, Optional, Packed, Sequence, Text, Union};
    match (left, right) {
        (Optional(inner), other) | (other, Optional(inner)) => overlaps(inner, other),
        (Union(shapes), other) | (other, Union(shapes)) => shapes.iter().any(|shape| overlaps(shape, other)),
        (Integer | Enum { is_shifted: false, .. }, Integer | Enum { is_shifted: false, .. })
        | (Text | Packed { is_bytes: true, .. }, Text | Packed { is_bytes: true, .. })
        | (Callback { .. }, Callback { .. }) => true,
        (
            Sequence(left) | Packed { element: left, is_bytes: false },
            Sequence(right) | Packed { element: right, is_bytes: false },
        ) => overlaps(left, right),
        _ => left == right,
    }
}

/// Makes overloads that differ only in a list's element type refuse an empty table, which cannot select among them.
fn refuse_empty_tables(overloads: &mut [Overload]) {
    let is_sequence =
        |argument: &Argument| matches!(argument.shape, Shape::Sequence(_) | Shape::Packed { is_bytes: false, .. });
    let differing_sequence = |left: &Overload, right: &Overload| {
        let mut differing =
            left.arguments.iter().zip(&right.arguments).filter(|(left, right)| !overlaps(&left.shape, &right.shape));
        let (first, other) = differing.next().filter(|_| left.arguments.len() == right.arguments.len())?;
        (differing.next().is_none() && is_sequence(first) && is_sequence(other)).then(|| first.name.clone())
    };
    for position in 0..overloads.len() {
        let name = overloads.iter().find_map(|other| differing_sequence(&overloads[position], other));
        if let Some(name) = name.filter(|_| !overloads[position].is_preferred) {
            overloads[position].require(Action::RequireElements { table: name });
        }
    }
}

/// The fast path for calls with `count` arguments: an overload that full resolution would always pick when given
/// exactly its own argument types.
fn fast_path(function: &Function, count: usize, classes: &[Class]) -> Option<FastPath> {
    let candidates: Vec<_> =
        function.overloads.iter().enumerate().filter(|(_, overload)| overload.takes(count)).collect();
    let is_safe = |&&(position, overload): &&(usize, &Overload)| {
        let arguments = &overload.arguments[..count];
        // The only conversion costs are an integer passed for a float, and a negative integer that wraps. An overload
        // with neither cannot be beaten by a later one.
        let is_costless =
            arguments.iter().all(|it| it.kind != Kind::Number && !Number::of(it).is_some_and(Number::may_wrap));
        let is_harmless = |&(other_position, other): &(usize, &Overload)| {
            other_position == position
                || (is_costless && other_position > position)
                || arguments.iter().zip(&other.arguments).any(|(given, parameter)| rejects(parameter, given, classes))
        };
        overload.is_simple()
            && arguments.iter().all(|argument| argument.kind != Kind::Custom)
            && candidates.iter().all(is_harmless)
    };
    let &(position, overload) = candidates.iter().find(is_safe)?;
    // Functions on values are so short that the call overhead dominates, so their checks are worth inlining.
    let has = |kind| overload.arguments[..count].iter().any(|argument| argument.kind == kind);
    let is_inline = (function.result_class.is_some() || has(Kind::Value)) && !has(Kind::Object);
    Some(FastPath { count, overload: position, is_inline })
}

/// Whether `parameter` refuses every value that the fast path accepts for `given`.
fn rejects(parameter: &Argument, given: &Argument, classes: &[Class]) -> bool {
    let is_number = |shape: &Shape| matches!(shape, Shape::Integer | Shape::Number | Shape::Enum { .. });
    match (parameter.shape.present(), given.shape.present()) {
        (Shape::Custom(_) | Shape::Union(_), _) => false,
        (Shape::Class(wanted), shape) => {
            let is_related = shape.class().is_some_and(|class| {
                given.kind == Kind::Object || class == *wanted || classes[class].bases.contains(wanted)
            });
            let sources = if parameter.converts { classes[*wanted].implicit_from.as_slice() } else { &[] };
            let takes = |source: &Argument| !rejects(&Argument { converts: false, ..source.clone() }, given, classes);
            !is_related && !sources.iter().any(takes)
        }
        (wanted, shape) => wanted != shape && !(is_number(wanted) && is_number(shape)),
    }
}
