//! All terminal output. Data goes to stdout. Progress goes to stderr, as bars on a terminal and as lines elsewhere.

use std::ffi::OsStr;
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::builder::styling::AnsiColor;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

/// How often a long task prints its progress when there is no terminal to draw a bar on.
const PLAIN_INTERVAL: Duration = Duration::from_secs(10);

static VERBOSE: AtomicBool = AtomicBool::new(false);
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Prints a line to stdout. A closed pipe, as with `| head`, is not an error.
pub fn data(text: impl Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Prints a line to stderr, above any progress bars.
pub fn line(text: impl Display) {
    BARS.suspend(|| writeln!(anstream::stderr(), "{text}")).ok();
}

/// Prints "Verb subject".
pub fn status(verb: &str, subject: impl Display) {
    labelled(verb, AnsiColor::Green, subject);
}

pub fn set_verbose(verbose: bool) {
    VERBOSE.store(verbose, Ordering::Relaxed);
}

/// Like `status`, but only with `-v`.
pub fn detail(verb: &str, subject: impl Display) {
    if VERBOSE.load(Ordering::Relaxed) {
        labelled(verb, AnsiColor::Blue, subject);
    }
}

/// With `-v`, shows a command that is about to start.
pub fn command(program: impl AsRef<OsStr>, arguments: impl IntoIterator<Item: AsRef<OsStr>>) {
    let quoted = |word: &OsStr| match word.to_string_lossy() {
        word if word.chars().all(|it| it.is_alphanumeric() || "-_=+./:".contains(it)) => word.into_owned(),
        word => format!("'{}'", word.replace('\'', r"'\''")),
    };
    let arguments = String::from_iter(arguments.into_iter().map(|word| format!(" {}", quoted(word.as_ref()))));
    detail("$", quoted(program.as_ref()) + &arguments);
}

pub fn warning(message: impl Display) {
    labelled("warning:", AnsiColor::Yellow, message);
}

pub fn error(message: impl Display) {
    labelled("error:", AnsiColor::Red, message);
}

pub fn cause(message: impl Display) {
    labelled("  caused by:", AnsiColor::Red, message);
}

pub fn hint(message: impl Display) {
    labelled("hint:", AnsiColor::Cyan, message);
}

fn labelled(label: &str, colour: AnsiColor, message: impl Display) {
    let style = colour.on_default().bold();
    line(format_args!("{style}{label}{style:#} {message}"));
}

pub fn size(bytes: u64) -> impl Display {
    indicatif::HumanBytes(bytes)
}

pub fn duration(elapsed: Duration) -> String {
    match elapsed.as_secs() {
        seconds @ 60.. => format!("{}m {:02}s", seconds / 60, seconds % 60),
        _ => format!("{:.2}s", elapsed.as_secs_f64()),
    }
}

/// The progress display of a long operation. Dropping it removes its bar.
pub struct Task {
    title: String,
    bar: ProgressBar,
    started: Instant,
    last_line: Mutex<Instant>,
}

impl Task {
    /// Starts showing "Verb subject", as in `Task::start("Fetching", "SFML 3.1.0")`.
    pub fn start(verb: &str, subject: impl Display) -> Self {
        let title = format!("{verb} {subject}");
        let bar = BARS.add(ProgressBar::no_length().with_prefix(title.clone()));
        if bar.is_hidden() {
            status(verb, subject);
        } else {
            bar.set_style(bar_style("{spinner} {prefix} {elapsed} {wide_msg}"));
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self { title, bar, started: Instant::now(), last_line: Mutex::new(Instant::now()) }
    }

    /// Reports that `done` of `total` units are finished. `total` is 0 if it is unknown.
    pub fn progress(&self, done: u64, total: u64, detail: impl Display) {
        if self.bar.is_hidden() {
            if let Ok(mut last_line) = self.last_line.lock()
                && last_line.elapsed() >= PLAIN_INTERVAL
            {
                *last_line = Instant::now();
                let share = (done * 100).checked_div(total).map(|percent| format!("{percent}% ")).unwrap_or_default();
                line(format_args!("  {}: {share}{detail}", self.title));
            }
            return;
        }
        if total > 0 {
            if self.bar.length().is_none() {
                self.bar.set_style(bar_style("{prefix} [{bar:24}] {percent}% {elapsed} {wide_msg}"));
            }
            self.bar.set_length(total);
            self.bar.set_position(done);
        }
        self.bar.set_message(detail.to_string());
    }

    /// Prints "Verb subject in 1.20s".
    pub fn finish(self, verb: &str, subject: impl Display) {
        let elapsed = duration(self.started.elapsed());
        drop(self);
        status(verb, format_args!("{subject} in {elapsed}"));
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn bar_style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are constants").progress_chars("=> ")
}
