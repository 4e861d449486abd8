//! How a failure reads: the chain of its causes, then the next step.

use std::error::Error;

use crate::ui;

const MOST_PROBLEMS_SHOWN: usize = 20;

/// Attaches the next step to an error: `result.hint("run `luasf init`")` or `anyhow!(..).hint(..)`.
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

/// Stands in the chain in the place of the error that it wraps.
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

/// Fails with the first problems, one a line.
pub fn require_none(problems: &[String]) -> anyhow::Result<()> {
    let mut shown = problems[..problems.len().min(MOST_PROBLEMS_SHOWN)].to_vec();
    if problems.len() > shown.len() {
        shown.push(format!("and {} more", problems.len() - shown.len()));
    }
    anyhow::ensure!(shown.is_empty(), "{}", shown.join("\n             "));
    Ok(())
}

pub fn report(error: &anyhow::Error) {
    ui::error(error);
    let mut previous = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        // Some libraries quote their source in their own message.
        if !previous.ends_with(&cause) {
            ui::cause(&cause);
        }
        previous = cause;
    }
    hints(error).into_iter().for_each(ui::hint);
}
