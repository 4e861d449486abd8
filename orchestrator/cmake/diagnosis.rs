//! Extracts the progress and the first error from a build tool's output.

const EXCERPT_LINES: usize = 12;
const EXCERPT_WIDTH: usize = 400;

/// Parses Ninja's `[3/40]` or Make's `[ 7%]` into the amount done and the total.
pub fn progress(line: &str) -> Option<(u64, u64)> {
    let (inside, _) = line.strip_prefix('[')?.split_once(']')?;
    let (done, total) = inside.split_once('/').or_else(|| Some((inside.strip_suffix('%')?, "100")))?;
    Some((done.trim().parse().ok()?, total.parse().ok()?))
}

fn starts_error(line: &str) -> bool {
    const MARKS: [&str; 6] = [
        ": error",
        ": fatal error",
        ": undefined reference",
        ": multiple definition",
        ": cannot find",
        "No space left",
    ];
    const STARTS: [&str; 4] = ["CMake Error", "error:", "fatal error:", "Undefined symbols"];
    MARKS.iter().any(|mark| line.contains(mark)) || STARTS.iter().any(|start| line.starts_with(start))
}

fn ends_excerpt(line: &str) -> bool {
    const STARTS: [&str; 6] = ["ninja: ", "make", "gmake", "FAILED: ", "-- ", "Call Stack"];
    starts_error(line) || progress(line).is_some() || STARTS.iter().any(|start| line.starts_with(start))
}

/// The first error in `log` with the lines that explain it. If no error is recognized, the last lines of the log.
pub fn first_error(log: &str) -> String {
    let lines: Vec<&str> = log.lines().filter(|line| !line.trim().is_empty()).collect();
    let excerpt = match lines.iter().position(|line| starts_error(line)) {
        Some(start) => {
            let details = lines[start + 1..].iter().take(EXCERPT_LINES - 1).take_while(|line| !ends_excerpt(line));
            &lines[start..=start + details.count()]
        }
        None => &lines[lines.len().saturating_sub(EXCERPT_LINES)..],
    };
    excerpt.iter().map(|line| line.chars().take(EXCERPT_WIDTH).collect::<String>()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_the_progress_of_ninja_and_make() {
        assert_eq!(progress("[3/40] Building CXX object a.o"), Some((3, 40)));
        assert_eq!(progress("[  7%] Building CXX object a.o"), Some((7, 100)));
        assert_eq!(progress("[[nodiscard]] int f();"), None);
    }

    #[test]
    fn skips_warnings_and_the_command_line() {
        let log = "[1/9] Building a.o\na.cpp:1:1: warning: unused [-Wunused]\nFAILED: b.o\nc++ -Werror=format -c b.cpp\n\
                   b.cpp:4:2: error: no member 'x'\n    4 | v.x;\nb.cpp:9:1: error: second\nninja: build stopped";
        assert_eq!(first_error(log), "b.cpp:4:2: error: no member 'x'\n    4 | v.x;");
    }

    #[test]
    fn finds_the_errors_of_msvc_linkers_and_cmake() {
        for error in [
            r"C:\a\b.cpp(4,2): error C2039: 'x': is not a member",
            "b.obj : fatal error LNK1120: 1 unresolved externals",
            "b.cpp:(.text+0x5): undefined reference to `f()'",
            "Undefined symbols for architecture arm64:\n  \"f()\", referenced from:",
            "CMake Error at cmake/Lua.cmake:7 (message):\n  Lua 5.5 is needed.",
        ] {
            assert_eq!(first_error(&format!("starting\n{error}\n\n-- Stopping\n")), error);
        }
    }

    #[test]
    fn falls_back_on_the_end_of_the_log() {
        let log: String = (1..=30).map(|n| format!("line {n}\n")).collect();
        assert!(first_error(&log).starts_with("line 19\n"));
        assert_eq!(first_error(""), "");
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn the_first_error_leads_a_short_excerpt(before in r"([\[\]0-9/% aé\r]{0,9}\n){0,20}", after in r"([\[\]0-9/% aé\r]{0,9}\n){0,20}") {
            let excerpt = first_error(&format!("{before}a.cpp:1: error: first\n{after}b.cpp:2: error: second"));
            prop_assert!(excerpt.starts_with("a.cpp:1: error: first") && !excerpt.contains("second"));
            prop_assert!(excerpt.lines().count() <= EXCERPT_LINES);
        }
    }
}
