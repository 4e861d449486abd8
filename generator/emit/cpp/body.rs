//! The statements of one overload, for one count of arguments.

use super::literal;
use crate::api::mentions;
use crate::model::{Argument, Callee, Capture, Holder, Link, Output, Overload, Push, Requirement};

pub struct Body<'a> {
    pub overload: &'a Overload,
    pub count: usize,
    /// The value class whose metatable the function's closure holds.
    pub result_class: Option<usize>,
}

impl Body<'_> {
    pub fn statements(&self) -> Vec<String> {
        let overload = self.overload;
        let mut lines: Vec<String> = overload.locals.clone();
        lines.extend(overload.requires.iter().filter_map(|requirement| self.require(requirement)));
        lines.extend(self.links().filter_map(|(holder, link)| self.prepare(*holder, link)));
        lines.extend(self.applicable(&overload.before).cloned());
        lines.extend(self.call());
        // Lua must own a new object before anything else can throw.
        let owns_at_once = matches!(overload.capture, Capture::New(_));
        lines.extend(owns_at_once.then(|| "call.pushNew(result);".to_owned()));
        lines.extend(self.applicable(&overload.after).cloned());
        lines.extend(
            self.links().filter(|(holder, _)| *holder != Holder::Result).map(|(holder, link)| self.link(*holder, link)),
        );
        lines.extend(overload.measures.then(|| "call.measure(1);".to_owned()));
        lines.extend(
            overload
                .valid
                .iter()
                .map(|valid| format!("if (!({valid})) return call.pushNils({});", overload.outputs.len())),
        );
        lines.extend(
            self.chains().then(|| "if (result == std::addressof(self)) return call.pushReceiver();".to_owned()),
        );
        lines.extend(self.results());

        let used = |name: &str| lines.iter().any(|line| mentions(line, name));
        let arguments = overload.arguments[..self.count].iter().zip(1..).filter(|(argument, _)| used(&argument.name));
        let locals = arguments
            .map(|(argument, index)| format!("auto&& {} = call.arg<{}>({index});", argument.name, argument.cpp));
        locals.collect::<Vec<_>>().into_iter().chain(lines).collect()
    }

    /// Whether the result is likely the receiver itself, which then needs no search for its owner.
    fn chains(&self) -> bool {
        let Overload { arguments, outputs, capture, is_method, .. } = self.overload;
        let is_own =
            |receiver: &Argument| receiver.is_writable && outputs.iter().map(|o| &o.shape).eq([&receiver.shape]);
        *is_method && *capture == Capture::Address && arguments.first().is_some_and(is_own)
    }

    fn is_applicable(&self, text: &str) -> bool {
        self.overload.arguments[self.count..].iter().all(|omitted| !mentions(text, &omitted.name))
    }

    fn applicable<'a>(&'a self, texts: &'a [String]) -> impl Iterator<Item = &'a String> {
        texts.iter().filter(|text| self.is_applicable(text))
    }

    fn require(&self, requirement: &Requirement) -> Option<String> {
        match requirement {
            Requirement::Holds { condition, wording } => {
                self.is_applicable(condition).then(|| format!("call.require({condition}, {});", literal(wording)))
            }
            Requirement::Checked(check) => self.is_applicable(check).then(|| format!("{check};")),
        }
    }

    fn links(&self) -> impl Iterator<Item = &(Holder, Link)> {
        self.overload.links.iter().filter(|(holder, link)| match link {
            _ if matches!(holder, Holder::Argument(argument) if *argument > self.count) => false,
            Link::Retain { argument, .. }
            | Link::RetainEach { argument }
            | Link::Keep { argument, .. }
            | Link::Inherit { argument } => *argument <= self.count,
            Link::Release { slot } => self.is_applicable(slot),
            _ => true,
        })
    }

    fn name(&self, argument: usize) -> &str {
        &self.overload.arguments[argument - 1].name
    }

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
        match link {
            Link::Retain { argument, slot, lends } => {
                format!("call.{}({holder}, {slot}, {argument});", if *lends { "lend" } else { "retain" })
            }
            Link::RetainEach { argument } => format!("lua_glue::retainEach(call, {holder}, {argument});"),
            Link::Keep { argument, slot } => {
                format!("call.retain({holder}, {slot}, {0}Kept, {0}.size());", self.name(*argument))
            }
            Link::Release { slot } => format!("call.release({holder}, {slot});"),
            Link::ReleaseAll => format!("call.releaseAll({holder});"),
            Link::Inherit { argument } => format!("call.inherit({holder}, {argument});"),
            Link::Assign { argument, class, member } => {
                format!("call.inherit({holder}, Bound<{class}>::id, std::addressof({member}), {argument});")
            }
            Link::AnchorCallbacks => format!("call.anchorCallbacks({holder});"),
        }
    }

    fn call(&self) -> Option<String> {
        let overload = self.overload;
        let passed = overload.passed_with(self.count);
        let mut expression = match (&overload.callee, passed.as_slice()) {
            (Callee::Nothing, _) => return None,
            (Callee::Function(function), _) => format!("{function}({})", passed.join(", ")),
            (Callee::Operator(symbol), [operand]) => format!("{symbol}{operand}"),
            (Callee::Operator(symbol), _) => passed.join(&format!(" {symbol} ")),
            (Callee::Expression(expression), _) => expression.clone(),
        };
        if overload.waits {
            expression = format!("call.waiting([&]() -> decltype(auto) {{ return {expression}; }})");
        }
        Some(match &overload.capture {
            Capture::Discard if overload.valid.is_some() => format!("static_cast<void>({expression});"),
            Capture::Discard => format!("{expression};"),
            Capture::Copy => format!("auto result = {expression};"),
            Capture::Address => format!("auto* result = std::addressof({expression});"),
            Capture::New(ty) if expression.starts_with(&format!("{ty}(")) => {
                format!("auto* result = new {expression};")
            }
            Capture::New(ty) => format!("auto* result = new {ty}({expression});"),
        })
    }

    /// All outputs are computed first: a push can run finalizers, which could change what they are computed from.
    fn results(&self) -> Vec<String> {
        let outputs = &self.overload.outputs;
        let (mut locals, mut pushes) = (Vec::new(), Vec::new());
        for (position, output) in outputs.iter().enumerate() {
            let mut value = output.expression.clone();
            let is_local = value == "result" || value == output.name;
            if output.push == Push::Copy && !is_local {
                locals.push(format!("auto output{position} = {value};"));
                value = format!("output{position}");
            }
            pushes.extend(self.push(output, &value));
            if position == 0 {
                let of_result = self.links().filter(|(holder, _)| *holder == Holder::Result);
                pushes.extend(of_result.map(|(holder, link)| self.link(*holder, link)));
            }
        }
        let count = outputs.iter().filter(|output| output.push != Push::Done).count();
        [locals, pushes, vec![format!("return {count};")]].concat()
    }

    fn push(&self, output: &Output, value: &str) -> Option<String> {
        Some(match &output.push {
            Push::Copy if self.result_class.is_some() && output.shape.class() == self.result_class => {
                format!("call.pushValue({value});")
            }
            Push::Copy => format!("call.push({value});"),
            Push::Reference => format!("call.pushReference({value});"),
            Push::Referring => format!("lua_glue::pushReferring(call, {value});"),
            Push::Member => format!("call.pushMember({value});"),
            Push::Element { ty, container, index } => format!(
                "call.pushElement<{ty}>([](void* owner, lua_Integer index) {{\n        \
                 auto& self = *static_cast<{container}*>(owner);\n        \
                 return const_cast<void*>(static_cast<const void*>({value}));\n    \
                 }}, static_cast<lua_Integer>({index}));"
            ),
            Push::New | Push::Done => return None,
        })
    }
}
