//! Runs the generator on one header, and cuts what it makes down to what a person can review.

use std::rc::Rc;

use luasf::{Generated, Job, RulesFile};
use serde_json::Value;

/// The members that nearly every class gets, by their documentation. One test shows them.
const COPIES: [&str; 2] = ["--- Makes a copy.", "--- Returns an independent copy."];

pub struct Fixture {
    folder: Rc<tempfile::TempDir>,
    pub job: Job,
}

/// What the generator wrote. It also keeps the folder of the header, so that the result can be compiled.
pub struct Bindings(pub Generated, Rc<tempfile::TempDir>);

/// Binds `declarations`, which are put in the namespace `demo`, and has the compiler check the result.
pub fn bind(declarations: &str, rules: &str) -> Bindings {
    Fixture::new(declarations, rules).bind().compiled()
}

impl Fixture {
    /// Leading `#include` lines stay outside the namespace, and every line keeps its number.
    pub fn new(declarations: &str, rules: &str) -> Fixture {
        let is_include = |line: &&str| line.trim_start().starts_with("#include");
        let includes: String = declarations.split_inclusive('\n').take_while(is_include).collect();
        let rest = &declarations[includes.len()..];
        let rules: String = rules.lines().map(|line| format!("  {}\n", line.trim())).collect();
        let rules = if rules.is_empty() { rules } else { format!("rules:\n{rules}") };
        Fixture::of_files(format!("{includes}namespace demo {{ {rest}\n}}\n"), &rules)
    }

    pub fn of_files(header: impl AsRef<[u8]>, rules: &str) -> Fixture {
        let folder = Rc::new(tempfile::tempdir().unwrap());
        std::fs::write(folder.path().join("demo.hpp"), header).unwrap();
        let job = Job {
            module: "demo".into(),
            headers: vec!["demo.hpp".into()],
            namespaces: vec!["demo".into()],
            include_dirs: vec![folder.path().into()],
            rules: vec![RulesFile { name: "demo.yaml".into(), text: rules.into(), built_in: Vec::new() }],
            ..Job::default()
        };
        Fixture { folder, job }
    }

    pub fn with_later_rules(mut self, text: &str) -> Fixture {
        self.job.rules.push(RulesFile { name: "later.yaml".into(), text: text.into(), built_in: Vec::new() });
        self
    }

    pub fn bind(&self) -> Bindings {
        Bindings(luasf::generate(&self.job).unwrap(), self.folder.clone())
    }

    /// The error with its causes, and without the temporary folder.
    pub fn error(&self) -> String {
        let error = luasf::generate(&self.job).expect_err("the generator accepted it");
        format!("{error:#}").replace(&format!("{}{}", self.folder.path().display(), std::path::MAIN_SEPARATOR), "")
    }
}

impl Bindings {
    pub fn compiled(self) -> Self {
        crate::compiler::check(&self.0, self.1.path());
        self
    }

    /// The stub after its preamble.
    pub fn whole_stub(&self) -> &str {
        self.0.files["demo.d.lua"].split_once("demo = demo or {}\n\n").unwrap().1
    }

    /// The stub without the members that copy an object.
    pub fn stub(&self) -> String {
        let is_copy = |entry: &&str| COPIES.iter().any(|text| entry.starts_with(text));
        self.whole_stub().split("\n\n").filter(|entry| !is_copy(entry)).collect::<Vec<_>>().join("\n\n")
    }

    /// The C++ bodies of the Lua functions at these paths below `demo`.
    pub fn bodies(&self, paths: &[&str]) -> String {
        let sources = self.0.files.iter().filter(|(name, _)| name.ends_with(".bind.cpp"));
        let definitions: Vec<_> = sources.flat_map(|(_, text)| text.split("\n\n")).collect();
        let mut out = String::new();
        for path in paths {
            let start = format!("int demo_{}_body", path.replace(".__", "_").replace('.', "_"));
            let bodies: Vec<_> = definitions.iter().filter_map(|text| text.strip_prefix(&start)).collect();
            assert!(!bodies.is_empty(), "{path} has no body");
            out.extend(bodies.iter().map(|body| format!("{path} {}\n", body.split_once(") ").unwrap().1)));
        }
        out
    }

    /// One line for each declaration that coverage.json lists under `status`.
    pub fn coverage(&self, status: &str) -> String {
        let line = |entry: &Value| {
            let text = |key: &str| entry[key].as_str().unwrap_or_default();
            format!("{}: {} => {}{}\n", entry["line"], text("declaration"), text("lua"), text("reason"))
        };
        self.json("coverage.json")[status].as_array().unwrap().iter().map(line).collect()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.0.files[name]).unwrap()
    }

    /// The stub, the bodies at `paths`, and whatever was skipped.
    pub fn summary(&self, paths: &[&str]) -> String {
        let sections = [("stub", self.stub()), ("bodies", self.bodies(paths)), ("skipped", self.coverage("skipped"))];
        let present = sections.iter().filter(|(_, text)| !text.is_empty());
        present.map(|(title, text)| format!("==== {title}\n{}\n\n", text.trim_end())).collect()
    }
}
