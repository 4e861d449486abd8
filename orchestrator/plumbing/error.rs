//! Error reports: the chain of causes, followed by hints on what to do next.

use std::error::Error;

use crate::ui;

const MAX_PROBLEMS_SHOWN: usize = 20;

/// Attaches advice to an error or a `Result`, which `report` prints as a `hint:` line.
pub trait Hint {
    type Output;
    fn hint(self, hint: impl Into<String>) -> Self::Output;
}

impl Hint for anyhow::Error {
    type Output = Self;
    fn hint(self, hint: impl Into<String>) -> Self {
        Hinted { error: self, hint: hint.into() }.into()
    }
}

impl<T, E: Into<anyhow::Error>> Hint for Result<T, E> {
    type Output = anyhow::Result<T>;
    fn hint(self, hint: impl Into<String>) -> Self::Output {
        self.map_err(|error| error.into().hint(hint))
    }
}

/// An error with a hint. It takes the wrapped error's position in the chain, so the hint is not printed as a cause.
#[derive(Debug, derive_more::Display)]
#[display("{error}")]
struct Hinted {
    error: anyhow::Error,
    hint: String,
}

impl Error for Hinted {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.error.source()
    }
}

/// The hints attached anywhere in the chain, innermost first.
pub fn hints(error: &anyhow::Error) -> Vec<&str> {
    let Some(hinted) = error.chain().find_map(|cause| cause.downcast_ref::<Hinted>()) else { return Vec::new() };
    let mut all = hints(&hinted.error);
    all.push(&hinted.hint);
    all
}

/// Joins the first `limit` items with `separator`, and says how many more there are.
pub fn abridged(items: &[impl ToString], limit: usize, separator: &str) -> String {
    let more = (items.len() > limit).then(|| format!("and {} more", items.len() - limit));
    Vec::from_iter(items.iter().take(limit).map(ToString::to_string).chain(more)).join(separator)
}

/// Fails if there are any `problems`, listing the first few, one a line.
pub fn require_none(problems: &[String]) -> anyhow::Result<()> {
    anyhow::ensure!(problems.is_empty(), "{}", abridged(problems, MAX_PROBLEMS_SHOWN, "\n             "));
    Ok(())
}

/// Prints an error with its causes and hints.
pub fn report(error: &anyhow::Error) {
    ui::error(error);
    let mut previous = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        // Some libraries repeat the cause at the end of their own message.
        if !previous.ends_with(&cause) {
            ui::cause(&cause);
        }
        previous = cause;
    }
    hints(error).into_iter().for_each(ui::hint);
}
