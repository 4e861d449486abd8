//! The emitters. Each is a pure function of the models, so the code, the stub and the manifests cannot disagree.

pub mod api_json;
mod callbacks;
mod comment;
mod coverage;
mod cpp;
mod lua_types;
mod markdown;
mod stub;

use std::collections::BTreeMap;

use anyhow::Result;

use crate::model::Module;

/// Renders every generated file, keyed by relative path.
pub fn all(module: &Module) -> Result<BTreeMap<String, String>> {
    let stub = stub::by_unit(module);
    let mut files = cpp::files(module, &stub);
    files.insert(format!("{}.d.lua", module.name), stub.into_iter().flatten().collect());
    files.insert("coverage.json".into(), coverage::report(module)?);
    if !module.has_entry_point || !module.callback_codecs.is_empty() {
        files.insert("callback_codecs.json".into(), callbacks::manifest(module)?);
    }
    Ok(files)
}

/// Like `writeln!` for a `String`, but without a `Result` to discard.
macro_rules! put {
    ($out:expr) => { $out.push('\n') };
    ($out:expr, $($format:tt)+) => {{
        $out.push_str(&format!($($format)+));
        $out.push('\n');
    }};
}
pub(crate) use put;
