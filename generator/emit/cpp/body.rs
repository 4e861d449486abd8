//! Renders the body of one overload: the C++ function that reads the arguments, makes the call and pushes the results.

use super::literal;
use super::spelling::{self, list};
use crate::api::{StdKind, mentions};
use crate::model::{
    Action, Argument, Callee, Capture, Holder, Link, Output, Overload, Precondition, Push, Step, Value,
};

/// An overload has one body for each number of arguments that it accepts. `count` is that number.
pub struct Body<'a> {
    pub overload: &'a Overload,
    pub count: usize,
    /// The value class whose metatable is an upvalue of the function, which makes pushing that class faster.
    pub result_class: Option<usize>,
}

impl Body<'_> {
    pub fn statements(&self) -> Vec<String> {
        let overload = self.overload;
        let mut lines: Vec<_> = self.steps(&overload.locals).chain(self.steps(&overload.requires)).collect();
        lines.extend(self.links().filter_map(|(holder, link)| self.prepare(*holder, link)));
        lines.extend(self.steps(&overload.before));
        lines.extend(self.explanation());
        lines.extend(self.call());
        // Hand a new object to Lua at once, so that an exception in a later statement cannot leak it.
        let owns_at_once = matches!(overload.capture, Capture::New(_));
        lines.extend(owns_at_once.then(|| "call.pushNew(result);".to_owned()));
        lines.extend(self.steps(&overload.after));
        lines.extend(
            self.links().filter(|(holder, _)| *holder != Holder::Result).map(|(holder, link)| self.link(*holder, link)),
        );
        lines.extend(overload.updates_native_size.then(|| "call.measure(1);".to_owned()));
        lines.extend(
            overload
                .valid
                .iter()
                .map(|valid| format!("if (!({valid})) return call.pushNils({});", overload.outputs.len())),
        );
        lines.extend(
            overload
                .may_return_receiver
                .then(|| "if (result == std::addressof(self)) return call.pushReceiver();".to_owned()),
        );
        lines.extend(overload.gives_reason().then(|| "if (!result) return theExplanation.pushFailure(result);".into()));
        lines.extend(self.results());

        let used = |name: &str| lines.iter().any(|line| mentions(line, name));
        let declare = |(argument, index): (&Argument, usize)| {
            let given = || format!("call.arg<{}>({index})", spelling::read(&argument.read));
            let value =
                if index <= self.count { given() } else { spelling::default_value(argument.default_value.as_ref()?) };
            used(&argument.name).then(|| format!("auto&& {} = {value};", argument.name))
        };
        let locals: Vec<_> = overload.arguments.iter().zip(1..).filter_map(declare).collect();
        [locals, lines].concat()
    }

    fn steps(&self, steps: &[Step]) -> impl Iterator<Item = String> {
        steps.iter().filter(|step| step.min_arguments <= self.count).map(|step| statement(&step.action, self.overload))
    }

    fn links(&self) -> impl Iterator<Item = &(Holder, Link)> {
        self.overload.links.iter().filter(|(holder, link)| link.min_arguments(*holder) <= self.count)
    }

    fn name(&self, argument: usize) -> &str {
        &self.overload.arguments[argument - 1].name
    }

    /// The statement that must precede the call for `link` to succeed after it.
    fn prepare(&self, holder: Holder, link: &Link) -> Option<String> {
        match link {
            Link::Retain { argument, lends: true, .. } => {
                Some(format!("call.requireLendable({}, {argument});", usize::from(holder == Holder::Receiver)))
            }
            Link::Retain { argument, .. } => Some(format!("call.requireRetainable({argument});")),
            Link::Keep { argument, .. } => Some(format!("const auto {0}Kept = {0}.keep();", self.name(*argument))),
            _ => None,
        }
    }

    fn link(&self, holder: Holder, link: &Link) -> String {
        let holder = match holder {
            Holder::Receiver => "1",
            Holder::Argument(argument) => &argument.to_string(),
            Holder::Result => "theResult",
            Holder::State => "theState",
        };
        let spelled = |slot| spelling::slot(slot, self.overload, self.count);
        match link {
            Link::Retain { argument, slot, .. } if self.overload.is_simple() => {
                format!("call.finishSetter({}, {argument});", spelled(slot))
            }
            Link::Retain { argument, slot, lends } => {
                format!("call.{}({holder}, {}, {argument});", if *lends { "lend" } else { "retain" }, spelled(slot))
            }
            Link::RetainEach { argument } => format!("lua_glue::retainEach(call, {holder}, {argument});"),
            Link::Keep { argument, slot } => {
                format!("call.retain({holder}, {1}, {0}Kept, {0}.size());", self.name(*argument), spelled(slot))
            }
            Link::Release { slot } => format!("call.release({holder}, {});", spelled(slot)),
            Link::ReleaseAll => format!("call.releaseAll({holder});"),
            Link::Inherit { argument } => format!("call.inherit({holder}, {argument});"),
            Link::Assign { argument, class, member } => {
                format!(
                    "call.inherit({holder}, Bound<{class}>::id, std::addressof({}), {argument});",
                    spelling::place(member)
                )
            }
            Link::Cursor => "call.makeResultCursor();".into(),
            Link::AnchorCallbacks => format!("call.anchorCallbacks({holder});"),
        }
    }

    /// Declares the object that collects the library's failure reason, for a rule with `explained_by`.
    fn explanation(&self) -> Option<String> {
        let explained_by = self.overload.explained_by.as_ref()?;
        let arguments = self.overload.arguments[..self.count].iter().zip(1..);
        let paths = arguments.filter(|(it, _)| it.read.ty().value().is(StdKind::Text)).map(|(_, number)| number);
        Some(format!("lua_glue::Explanation<{explained_by}> theExplanation(call, {{{}}});", list(paths)))
    }

    fn call(&self) -> Option<String> {
        let overload = self.overload;
        let passed =
            Vec::from_iter(overload.passed_with(self.count).map(|it| spelling::passed(it, overload, self.count)));
        let all = list(&passed);
        let mut expression = match (&overload.callee, passed.as_slice()) {
            (Callee::Nothing, _) => return None,
            (Callee::Method(name), _) => format!("self.{name}({all})"),
            (Callee::Function(name), _) => format!("{name}({all})"),
            (Callee::Constructor(class), _) => format!("{class}({all})"),
            (Callee::Cast(ty), _) => format!("static_cast<{ty}>(self)"),
            (Callee::Aggregate { ty, members }, _) => {
                let assign = |(member, value)| format!("self.{member} = {value}; ");
                let assignments: String = members.iter().zip(&passed).map(assign).collect();
                format!("[&] {{ auto self = {ty}(); {assignments}return self; }}()")
            }
            (Callee::Through(function), _) => format!("{function}({all})"),
            (Callee::Operator(symbol), [operand]) => format!("{symbol}{operand}"),
            (Callee::Operator(symbol), _) => passed.join(&format!(" {symbol} ")),
            (Callee::Subscript, [index, value]) => format!("self[{index}] = {value}"),
            (Callee::Subscript, _) => format!("self[{all}]"),
            (Callee::Assign(place), _) => format!("{} = {all}", spelling::place(place)),
            (Callee::AssignArray(place), _) => format!("lua_glue::assignArray({}, {all})", spelling::place(place)),
            (Callee::Rule(code), _) => code.to_string(),
        };
        if overload.waits {
            expression = format!("call.waiting([&]() -> decltype(auto) {{ return {expression}; }})");
        }
        if overload.explained_by.is_some() {
            expression = format!("theExplanation.run([&]() -> decltype(auto) {{ return {expression}; }})");
        }
        Some(match &overload.capture {
            Capture::Discard if overload.valid.is_some() || overload.must_use => {
                format!("static_cast<void>({expression});")
            }
            Capture::Discard => format!("{expression};"),
            Capture::Copy => format!("auto result = {expression};"),
            Capture::Address => format!("auto* result = std::addressof({expression});"),
            Capture::New(_)
                if matches!(overload.callee, Callee::Constructor(_))
                    && !overload.waits
                    && overload.explained_by.is_none() =>
            {
                format!("auto* result = new {expression};")
            }
            Capture::New(ty) => format!("auto* result = new {ty}({expression});"),
        })
    }

    /// The statements that push the outputs and return their number. All outputs are computed before the first push,
    /// because a push can run finalizers that change the objects involved.
    fn results(&self) -> Vec<String> {
        let outputs = &self.overload.outputs;
        if let [Output { value: Value::AnyPayload(all), .. }] = &outputs[..] {
            let try_one =
                |it| format!("if ({}) return call.pushMember({}), 1;", spelling::holds(it), spelling::payload(it));
            return all.iter().map(try_one).chain(["return 0;".into()]).collect();
        }
        if let [Output { value: Value::Iterator, .. }] = &outputs[..] {
            return vec!["return lua_glue::pushElementIterator(call.state());".into()];
        }
        let (mut locals, mut pushes) = (Vec::new(), Vec::new());
        for (position, output) in outputs.iter().enumerate() {
            let mut value = spelling::value(&output.value);
            if output.push == Push::Copy && !matches!(output.value, Value::Result | Value::Local(_)) {
                locals.push(format!("auto output{position} = {value};"));
                value = format!("output{position}");
            }
            let of_result = self.links().filter(|(holder, _)| position == 0 && *holder == Holder::Result);
            let links = of_result.map(|(holder, link)| self.link(*holder, link));
            if output.push == Push::Each {
                let links = Vec::from_iter(links).join(" ");
                pushes.push(format!(
                    "lua_glue::pushEach<{}>(call, std::as_const({value}), [&] {{ {links} }});",
                    output.ty
                ));
            } else {
                pushes.extend(self.push(output, &value).into_iter().chain(links));
            }
        }
        let count = match &outputs[..] {
            [Output { value: Value::Receiver, push: Push::Each, .. }] => {
                "lua_glue::pushListIterator(call.state())".into()
            }
            _ => outputs.len().to_string(),
        };
        [locals, pushes, vec![format!("return {count};")]].concat()
    }

    fn push(&self, output: &Output, value: &str) -> Option<String> {
        // LuaGlue calls the locator where no exception may pass, so an `operator[]` that throws means no element.
        if let Value::Element { container, index, .. } = &output.value {
            return Some(format!(
                "call.pushElement<{}>([](void* owner, lua_Integer index) {{\n        \
                 auto& self = *static_cast<{container}*>(owner);\n        \
                 try {{ return const_cast<void*>(static_cast<const void*>({value})); }}\n        \
                 catch (...) {{ return static_cast<void*>(nullptr); }}\n    \
                 }}, static_cast<lua_Integer>({index}));",
                output.ty
            ));
        }
        Some(match &output.push {
            Push::Copy if self.result_class.is_some() && output.shape.class() == self.result_class => {
                format!("call.pushValue({value});")
            }
            Push::Copy => format!("call.push({value});"),
            Push::Reference => format!("call.pushReference({value});"),
            Push::Referring { is_borrowed } => {
                let cast = if *is_borrowed { "as_const" } else { "move" };
                let star = if self.overload.capture == Capture::Address { "*" } else { "" };
                format!("lua_glue::pushReferring(call, std::{cast}({star}{value}));")
            }
            Push::Member if matches!(output.value, Value::RepeatedCall(_)) => {
                format!("lua_glue::pushIterator(call, {value});")
            }
            Push::Member => format!("call.pushMember({value});"),
            Push::New | Push::Each => return None,
        })
    }
}

fn statement(action: &Action, overload: &Overload) -> String {
    let require = |condition: &str, wording: &str| format!("call.require({condition}, {});", literal(wording));
    match action {
        Action::Declare { local, ty } => format!("{ty} {local}{{}};"),
        Action::Allocate { local, element, capacity } => {
            format!("const lua_glue::OutBuffer<{element}> {local}({capacity});")
        }
        Action::Assemble { local, ty, parts } => {
            format!("const {ty} {local}{{{}}};", list(parts.iter().map(spelling::initializer)))
        }
        Action::ClearOnQuiesce { setter, callback } => {
            format!("lua_glue::clearOnQuiesce(call.state(), [] {{ static_cast<void>({setter}({callback}{{}})); }});")
        }
        Action::Require(Precondition { code, wording: Some(wording) }) => require(&code.0, wording),
        Action::Require(Precondition { code, wording: None }) => format!("{code};"),
        Action::RequireIndex { index, count } => {
            format!("lua_glue::requireIndex({index}, {});", spelling::element_count(count))
        }
        Action::RequireFit { field, width } => {
            let trial = format!(
                "[&] {{ const auto old = {0}; {0} = value; const bool fits = {0} == value; {0} = old; return fits; }}()",
                spelling::place(field)
            );
            require(&trial, &format!("a value that fits in {width} bit{}", if *width == 1 { "" } else { "s" }))
        }
        Action::Reserve { text, capacity } => format!("lua_glue::reserveText({text}, {capacity});"),
        Action::OpenOutput { local } => format!("std::ostringstream {local};"),
        Action::Intern { text } => format!("{text} = lua_glue::intern({text});"),
        Action::RequireLength { buffer, least } => {
            format!("lua_glue::requireLength({}, {buffer}.size(), {least});", literal(buffer))
        }
        Action::RequireElements { table } => {
            require(&format!("{table}.size() > 0"), "a table that is not empty, since its elements pick the overload")
        }
        Action::RequireObject => {
            require("!lua_istable(call.state(), 1)", "an object, since a table does not say which type it is")
        }
        Action::Destroy { argument, only_contents } => {
            let number = overload.number_of(argument).unwrap_or(1);
            let extent = if *only_contents { "AllThatItOwns" } else { "Argument" };
            format!(
                "const lua_glue::Destruction destruction{extent}{number}(call, {number}, lua_glue::Destruction::Of::{extent});"
            )
        }
        Action::AllowChanges => "lua_glue::allowChanges();".into(),
        Action::WatchElements => "call.watchElements();".into(),
        Action::Run(code) => code.to_string(),
    }
}
