//! Splits a CMake script into commands and arguments. It evaluates nothing.

#[derive(Debug, PartialEq)]
pub struct Command {
    /// The command's name in lower case.
    pub name: String,
    pub arguments: Vec<String>,
}

/// Parses `script` leniently: syntax errors are left for CMake to report.
pub fn commands(script: &str) -> Vec<Command> {
    let (mut rest, mut depth) = (script.trim_start_matches('\u{feff}'), 0_usize);
    let (mut found, mut words) = (Vec::new(), Vec::<String>::new());
    loop {
        rest = rest.trim_start();
        let Some(first) = rest.chars().next() else { return found };
        let after = &rest[first.len_utf8()..];
        rest = match first {
            '#' => bracketed(after).or_else(|| after.split_once('\n')).map_or("", |(_, rest)| rest),
            '(' => {
                depth += 1;
                after
            }
            ')' => {
                depth = depth.saturating_sub(1);
                if depth == 0 && !words.is_empty() {
                    found.push(Command { name: words.remove(0).to_lowercase(), arguments: std::mem::take(&mut words) });
                }
                after
            }
            _ => {
                let (word, rest) = argument(rest);
                words.push(word);
                rest
            }
        };
    }
}

/// Splits `[==[inside]==]rest` into `inside` and `rest`.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let opened = text.strip_prefix('[')?;
    let level = opened.len() - opened.trim_start_matches('=').len();
    let body = opened[level..].strip_prefix('[')?;
    Some(body.split_once(&format!("]{}]", &opened[..level])).unwrap_or((body, "")))
}

/// Splits the first bracket, quoted or unquoted argument off `text`.
fn argument(text: &str) -> (String, &str) {
    if let Some((inside, rest)) = bracketed(text) {
        return (inside.to_owned(), rest);
    }
    let (mut word, mut quoted) = (String::new(), false);
    let mut letters = text.char_indices();
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => word.extend(letters.next().map(|(_, escaped)| escaped)),
            '"' => quoted = !quoted,
            _ if !quoted && (letter.is_whitespace() || "()#".contains(letter)) => return (word, &text[at..]),
            _ => word.push(letter),
        }
    }
    (word, "")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Generates an argument's value together with one way to write it.
    fn argument() -> impl Strategy<Value = (String, String)> {
        prop_oneof![
            "[a-z${}:/.é]{1,6}".prop_map(|bare| (bare.clone(), bare)),
            "[a ()#\"\n]{0,6}".prop_map(|text| (text.clone(), format!("\"{}\"", text.replace('"', "\\\"")))),
            "[a ()#\"\\]]{0,6}".prop_map(|text| (text.clone(), format!("[=[{text}]=]"))),
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn written_commands_are_read_back(
            arguments in prop::collection::vec(argument(), 0..5),
            gap in prop::sample::select(vec![" ", "\r\n\t", " # a \" comment )\n", " #[[ no(\n]] "]),
        ) {
            let (values, written): (Vec<_>, Vec<_>) = arguments.into_iter().unzip();
            let script = format!("{gap}Declare ({}{gap})\nif((a) OR b)", written.join(gap));
            let condition = Command { name: "if".into(), arguments: vec!["a".into(), "OR".into(), "b".into()] };
            prop_assert_eq!(commands(&script), [Command { name: "declare".into(), arguments: values }, condition]);
        }

        #[test]
        fn arbitrary_text_does_not_swallow_the_command_before_it(tail in "[a()#\"\\\\\\[\\]= \né]{0,32}") {
            let found = commands(&format!("first(a \"b c\")\n{tail}"));
            prop_assert_eq!(&found[0], &Command { name: "first".into(), arguments: vec!["a".into(), "b c".into()] });
        }
    }
}
