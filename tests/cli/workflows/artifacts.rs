//! A model of actions/upload-artifact and actions/download-artifact, including the metadata that they lose.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::support::{Contents, files_under, write};

/// One run's artifacts by name. Like GitHub's, they keep no modes, links, hidden files or empty folders.
#[derive(Default)]
pub struct Artifacts(pub BTreeMap<String, Contents>);

/// Matches a pattern with at most one `*`, which does not cross a `/`.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, end)) = pattern.split_once('*') else { return pattern == name };
    name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)).is_some_and(|middle| !middle.contains('/'))
}

impl Artifacts {
    pub fn upload(&mut self, inputs: &Value, workspace: &Path) -> Result<(), String> {
        let patterns = Vec::from_iter(inputs["path"].as_str().unwrap().lines());
        // Files are stored relative to the folder that all patterns share.
        let mut folders = Path::new(patterns[0]).ancestors().skip(1);
        let root = folders.find(|folder| patterns.iter().all(|it| Path::new(it).starts_with(folder))).unwrap();

        let mut files = Contents::new();
        for file in files_under(workspace) {
            let is_hidden = file.iter().any(|part| part.to_string_lossy().starts_with('.'));
            let is_named = |path: &Path| patterns.iter().any(|pattern| matches(pattern, &path.to_string_lossy()));
            if !is_hidden && file.ancestors().any(is_named) {
                files.insert(file.strip_prefix(root).unwrap().into(), fs_err::read(workspace.join(&file)).unwrap());
            }
        }
        if files.is_empty() && inputs["if-no-files-found"] == "error" {
            return Err(format!("no files were found at {patterns:?}"));
        }
        let name = inputs["name"].as_str().unwrap();
        assert!(self.0.insert(name.to_owned(), files).is_none(), "two jobs of one run upload {name}");
        Ok(())
    }

    /// Downloads artifacts. A `name` must exist, while a `pattern` may match nothing.
    pub fn download(&self, inputs: &Value, workspace: &Path) -> Result<(), String> {
        let wanted = inputs["name"].as_str().or(inputs["pattern"].as_str()).unwrap();
        let found = Vec::from_iter(self.0.iter().filter(|(name, _)| matches(wanted, name)));
        if found.is_empty() && inputs["name"].is_string() {
            return Err(format!("there is no artifact named {wanted}"));
        }
        let folder = workspace.join(inputs["path"].as_str().unwrap_or_default());
        for (name, files) in &found {
            let is_merged = found.len() == 1 || inputs["merge-multiple"] == true;
            let folder = if is_merged { folder.clone() } else { folder.join(name) };
            files.iter().for_each(|(file, bytes)| write(&folder.join(file), bytes));
        }
        Ok(())
    }
}
