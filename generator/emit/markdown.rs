//! Converts a Doxygen comment to Markdown, split into the description, parameters, result and deprecation.

use super::comment;

#[derive(Debug, Default)]
pub struct Documentation {
    /// Paragraphs, lists and code blocks. The first block is the summary.
    pub blocks: Vec<String>,
    pub parameters: Vec<(String, String)>,
    pub result: String,
    pub deprecated: Option<String>,
}

/// Doxygen commands that start a paragraph, each with the Markdown label that replaces it.
const LABELS: [(&str, &str); 10] = [
    ("brief", ""),
    ("short", ""),
    ("details", ""),
    ("par", ""),
    ("note", "**Note:** "),
    ("remark", "**Note:** "),
    ("warning", "**Warning:** "),
    ("attention", "**Warning:** "),
    ("pre", "**Requires:** "),
    ("throws", "**Raises** "),
];

/// Doxygen commands whose paragraphs are dropped: they organize Doxygen's pages, or apply only to C++.
const IGNORED: &str = "class struct enum namespace typedef fn file defgroup ingroup relates overload see sa tparam";

/// HTML tags and their Markdown replacements. A table becomes a list of its rows.
const TAGS: [(&str, &str); 19] = [
    ("b", "**"),
    ("/b", "**"),
    ("i", "*"),
    ("/i", "*"),
    ("em", "*"),
    ("/em", "*"),
    ("/a", ""),
    ("br", " "),
    ("ul", ""),
    ("/ul", ""),
    ("li", ""),
    ("/li", ""),
    ("table", ""),
    ("/table", ""),
    ("tr", ""),
    ("/tr", ""),
    ("td", ""),
    ("th", ""),
    ("/th", ";"),
];

/// The kind of one section of a comment.
#[derive(PartialEq)]
enum Part {
    Paragraph(&'static str),
    Item,
    Code,
    Parameter,
    Result,
    Deprecation,
    Ignored,
}

pub fn parse(comment: &str) -> Documentation {
    let mut documentation = Documentation::default();
    let mut in_list = false;
    for (part, source) in split(comment) {
        let text = inline(&source);
        match part {
            Part::Paragraph(label) if !text.is_empty() => documentation.blocks.push(format!("{label}{text}")),
            Part::Item => match documentation.blocks.last_mut().filter(|_| in_list) {
                Some(list) => *list += &format!("\n- {text}"),
                None => documentation.blocks.push(format!("- {text}")),
            },
            Part::Code => documentation.blocks.push(format!("```cpp\n{source}```")),
            Part::Parameter => {
                let (name, text) = source.trim().split_once(' ').unwrap_or((source.trim(), ""));
                documentation.parameters.push((name.to_owned(), inline(text)));
            }
            Part::Result => documentation.result = text,
            Part::Deprecation => documentation.deprecated = Some(text),
            Part::Paragraph(_) | Part::Ignored => {}
        }
        in_list = part == Part::Item;
    }
    documentation
}

impl Documentation {
    /// The description of a parameter. Trailing underscores are ignored, since `names::local_name` may have added one.
    pub fn parameter(&self, name: &str) -> &str {
        let is_it = |known: &str| known.trim_end_matches('_') == name.trim_end_matches('_');
        self.parameters.iter().find(|(known, _)| is_it(known)).map_or("", |(_, text)| text)
    }
}

fn split(comment: &str) -> Vec<(Part, String)> {
    let mut parts: Vec<(Part, String)> = Vec::new();
    let mut is_open = false;
    for line in comment::lines(comment) {
        let text = line.trim();
        if let Some((Part::Code, code)) = parts.last_mut().filter(|_| is_open) {
            is_open = !(text == "```" || command(text).is_some_and(|(name, _)| name == "endcode"));
            code.extend(is_open.then(|| line.clone() + "\n"));
        } else if text.is_empty() {
            is_open = false;
        } else if let Some((part, rest)) = start_of_part(text) {
            parts.push((part, rest.to_owned()));
            is_open = true;
        } else if let Some((_, source)) = parts.last_mut().filter(|_| is_open) {
            *source += &format!(" {text}");
        } else {
            parts.push((Part::Paragraph(""), text.to_owned()));
            is_open = true;
        }
    }
    parts
}

fn start_of_part(line: &str) -> Option<(Part, &str)> {
    if let Some(item) = ["- ", "* ", "<li>", "<tr>"].iter().find_map(|bullet| line.strip_prefix(bullet)) {
        return Some((Part::Item, item));
    }
    if line.starts_with("```") {
        return Some((Part::Code, ""));
    }
    let (name, rest) = command(line)?;
    Some(match name {
        "code" => (Part::Code, ""),
        "li" | "arg" => (Part::Item, rest),
        // Drop the parameter's direction, such as `[in]`.
        "param" => (Part::Parameter, rest.strip_prefix('[').and_then(|it| it.split_once(']')).map_or(rest, |it| it.1)),
        "return" | "returns" | "result" => (Part::Result, rest),
        "deprecated" => (Part::Deprecation, rest),
        _ if IGNORED.split(' ').any(|ignored| ignored == name) => (Part::Ignored, ""),
        _ => (Part::Paragraph(LABELS.iter().find(|(known, _)| *known == name)?.1), rest),
    })
}

/// If `text` starts with a Doxygen command, returns the command's name and the rest of the text.
fn command(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix(['\\', '@'])?;
    Some(text.split_at(text.find(|character: char| !character.is_ascii_lowercase()).unwrap_or(text.len())))
}

/// Converts the inline markup of a paragraph, and joins its lines.
fn inline(source: &str) -> String {
    // Splitting at backticks puts the code spans at the odd positions.
    let pieces = source.split('`').zip([false, true].into_iter().cycle());
    let pieces: Vec<_> = pieces.map(|(piece, is_code)| if is_code { lua_name(piece) } else { html(piece) }).collect();
    let text = pieces.join("`");

    let mut words = text.split_whitespace();
    let mut converted = Vec::new();
    while let Some(word) = words.next() {
        let (opening, bare) = word.split_at(usize::from(word.starts_with('(')));
        let mark = match command(bare) {
            Some(("a" | "c" | "p" | "ref", "")) => "`",
            Some(("e" | "em", "")) => "*",
            Some(("b", "")) => "**",
            Some(("n", "")) => continue,
            _ => {
                converted.push(lua_name(word));
                continue;
            }
        };
        let word = words.next().unwrap_or_default();
        let (marked, punctuation) = word.split_at(word.trim_end_matches(['.', ',', ';', ':', ')']).len());
        converted.push(format!("{opening}{mark}{}{mark}{punctuation}", lua_name(marked.trim_matches('`'))));
    }
    converted.join(" ")
}

/// Converts the tags in `TAGS` and links, and escapes any other `<` that Markdown would take for a tag.
fn html(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, rest) = piece.split_once('>').unwrap_or_default();
        let known = TAGS.iter().find(|(name, _)| *name == tag.replace("/td", "/th"));
        match (known, tag.strip_prefix("a href=")) {
            (Some((_, markdown)), _) => out.extend([*markdown, rest]),
            (_, Some(address)) => out += &format!("[{}]({})", rest.trim(), address.trim_matches('"')),
            _ if !piece.starts_with(|character: char| character.is_alphabetic() || "/!?".contains(character)) => {
                out.extend(["<", piece])
            }
            _ => out.extend(["\\<", piece]),
        }
    }
    out
}

/// Rewrites a C++ name in a comment as a script would write it, such as `a::B` as `a.B`.
fn lua_name(text: &str) -> String {
    match text {
        "nullptr" | "NULL" | "std::nullopt" => "nil".into(),
        "*this" => "self".into(),
        _ if text.contains("std::") => text.into(),
        // In Doxygen, a leading `%` only suppresses the automatic link.
        _ if text.strip_prefix('%').is_some_and(|name| name.starts_with(char::is_uppercase)) => lua_name(&text[1..]),
        _ => text.replace("::", "."),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const NOISE: &str =
        r"(\\(code|endcode|param|return|li|p|b|n|brief)|<(b|/b|a href=x|li)>|```|[<>`\[\]()%é \n]|::){0,16}";

    fn commented(text: &str) -> String {
        text.lines().map(|line| format!("/// {line}\n")).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn what_goes_after_an_annotation_is_one_line(text in NOISE) {
            let Documentation { parameters, result, .. } = parse(&commented(&text));
            prop_assert!(parameters.iter().map(|(_, text)| text).chain([&result]).all(|text| !text.contains('\n')));
        }

        #[test]
        fn each_word_reaches_its_part_however_lines_wrap(
            parts in prop::array::uniform3("[a-zé]{1,5}([ \n][a-z]{1,5}){0,4}"),
            sign in r"[\\@]",
            direction in r"(\[in\]|\[in,out\])?",
        ) {
            let [brief, parameter, result] = &parts;
            let text = format!("{sign}brief {brief}\n{sign}param{direction} count {parameter}\n{sign}return {result}");
            let parsed = parse(&commented(&text));
            let found = [parsed.blocks.concat(), parsed.parameter("count").to_owned(), parsed.result.clone()];
            prop_assert_eq!(found, parts.map(|part| part.replace('\n', " ")));
        }
    }
}
