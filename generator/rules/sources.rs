//! The rules files of a job and its imports before the headers are parsed. The parse decides which conditional imports
//! apply.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::file::File;
use super::{Import, Rules, layers};
use crate::api::{Api, DeclKind, Type, without_global_scope};
use crate::{Job, names};

/// The name prefix of the generated aliases through which clang parses the types under `instances`.
const INSTANCE: &str = "luasf_instance";

struct Source {
    module: Import,
    files: Vec<File>,
}

/// The imported modules, followed by the job's own module.
pub struct Sources(Vec<Source>);

impl Sources {
    pub fn read(job: &Job) -> Result<Sources> {
        let Job { module, headers, namespaces, rules, imports, .. } = job.clone();
        let is_own_import = imports.iter().any(|import| import.module == module);
        ensure!(!is_own_import, "the module {module} cannot import a module of the same name");
        let mut sources: Vec<Source> = Vec::new();
        for module in imports.into_iter().chain([Import { module, headers, namespaces, rules, ..Import::default() }]) {
            if sources.iter().all(|known| known.module.module != module.module) {
                names::check_global(&module.module).context("bad module name")?;
                module.headers.iter().try_for_each(|header| names::check_header(header))?;
                sources.push(Source { files: layers::read(&module.rules)?, module });
            }
        }
        Ok(Sources(sources))
    }

    /// The C++ source for clang to parse: the `#include` lines and the rules' `code`.
    pub fn source(&self) -> String {
        let mut text = source_of(&Vec::from_iter(self.certain()));
        for source in &self.0 {
            if let Some(condition) = &source.module.condition {
                text += &format!(
                    "#ifdef {condition}\n{}namespace {} {{}}\n#endif\n",
                    source_of(&[source]),
                    source.marker_namespace()
                );
            }
        }
        // Let clang parse each list of types under `instances`, as the parameters of a function type.
        for (position, (place, types)) in self.instance_types().enumerate() {
            text += &format!("#line 1 {}\nusing {INSTANCE}{position} = void({types});\n", names::literal(place));
        }
        text
    }

    pub fn headers(&self) -> Vec<String> {
        self.certain().flat_map(Source::headers).cloned().collect()
    }

    /// The job's own headers that a generated source file may omit. Empty if the rules have C++, which could need any
    /// header.
    pub fn separable_headers(&self) -> Vec<String> {
        let has_code = |own: &&Source| own.files.iter().any(|file| !file.code.is_empty() || !file.includes.is_empty());
        let (own, imported) = (self.0.last().filter(|own| !has_code(own)), &self.0[..self.0.len() - 1]);
        let mut seen = std::collections::HashSet::<_>::from_iter(imported.iter().flat_map(Source::headers));
        own.into_iter().flat_map(Source::headers).filter(|header| seen.insert(*header)).cloned().collect()
    }

    pub fn own_headers(&self) -> Vec<String> {
        self.0.last().into_iter().flat_map(Source::headers).cloned().collect()
    }

    pub fn top_level_namespaces(&self) -> Vec<String> {
        let of_files = self.0.iter().flat_map(|it| &it.files).flat_map(|it| it.namespaces.iter().chain(&it.extensions));
        let of_modules = self.0.iter().flat_map(|it| it.module.namespaces.iter().chain(it.module.picks.keys()));
        let outermost = |name: &String| without_global_scope(name.trim()).split("::").next().map(str::to_owned);
        of_files.chain(of_modules).filter_map(outermost).collect()
    }

    /// Makes unconditional each import whose headers the parse met without its macro, as happens with
    /// SFML/System/Vector2.hpp alone. Returns whether there was one, in which case the headers must be parsed again.
    pub fn add_missed_imports(&mut self, api: &Api, inputs: &[PathBuf]) -> bool {
        let mut has_added = false;
        for source in self.0.iter_mut().filter(|source| !source.is_imported(api)) {
            let is_read = |folder| inputs.iter().flat_map(|it| it.ancestors()).any(|it| it.ends_with(folder));
            let has_folder = source.headers().filter_map(|header| Some(header.rsplit_once('/')?.0)).any(is_read);
            let mut namespaces = source.files.iter().flat_map(|file| &file.namespaces);
            // Either sign alone could be the user's own folder or namespace of that name.
            if has_folder && namespaces.any(|name| api.declarations.iter().any(|decl| decl.name == *name)) {
                source.module.condition = None;
                has_added = true;
            }
        }
        has_added
    }

    pub fn into_rules(self, api: &Api) -> Result<Rules> {
        let (mut rules, own) = (Rules::default(), self.0.len() - 1);
        let aliases = api.declarations.iter().filter(|decl| decl.name.starts_with(INSTANCE));
        for ((_, text), alias) in self.instance_types().zip(aliases) {
            if let DeclKind::Alias(Type::Function { parameters, .. }) = &alias.kind {
                rules.instance_types.insert(text.clone(), parameters.clone());
            }
        }
        for (position, source) in self.0.into_iter().enumerate() {
            if source.is_imported(api) {
                rules.add_module(Import { condition: None, ..source.module }, source.files, position != own)?;
            }
        }
        rules.read_headers(api)?;
        Ok(rules)
    }

    /// The location and text of each list of types under `instances` in the job's own rules.
    fn instance_types(&self) -> impl Iterator<Item = (&String, &String)> {
        let rules = self.0.last().into_iter().flat_map(|own| &own.files).flat_map(|file| &file.rules);
        rules.flat_map(|it| it.rule.instances.values().flat_map(|lists| &lists.0).map(move |types| (&it.place, types)))
    }

    fn certain(&self) -> impl Iterator<Item = &Source> {
        self.0.iter().filter(|source| source.module.condition.is_none())
    }
}

impl Source {
    fn headers(&self) -> impl Iterator<Item = &String> {
        self.files.iter().flat_map(|file| &file.headers).chain(&self.module.headers)
    }

    fn is_imported(&self, api: &Api) -> bool {
        let marker_namespace = self.marker_namespace();
        self.module.condition.is_none() || api.declarations.iter().any(|decl| decl.name == marker_namespace)
    }

    /// The name of a namespace that the parsed source declares only if the module's `condition` macro is defined.
    fn marker_namespace(&self) -> String {
        format!("luasf_imports_{}", self.module.module)
    }
}

fn source_of(sources: &[&Source]) -> String {
    let includes = sources.iter().flat_map(|source| source.headers()).map(|header| names::include(header));
    let files = sources.iter().flat_map(|source| &source.files).filter(|file| !file.code.is_empty());
    let placed = |file: &File| format!("#line 1 {}\n{}\n", names::literal(&format!("{} (code)", file.name)), file.code);
    includes.chain(files.map(placed)).collect()
}
