//! Strips the comment markers from a C++ documentation comment.

/// The comment's lines without their markers. Indentation after a marker is kept, and control characters become spaces.
pub fn lines(comment: &str) -> Vec<String> {
    let mut in_block = false;
    let strip = |line: &str| {
        let start = line.trim_start();
        let mut text = if in_block {
            if start.starts_with("*/") { start } else { start.strip_prefix('*').unwrap_or(start) }
        } else {
            in_block = start.starts_with("/*");
            let is_empty_block = start.trim_matches(['/', '*', ' ']).is_empty() && start.trim_end().ends_with("*/");
            let opened = if in_block { start[1..].trim_start_matches('*') } else { start.trim_start_matches('/') };
            let text = opened.strip_prefix('!').unwrap_or(opened);
            if is_empty_block { "*/" } else { text.strip_prefix('<').unwrap_or(text) }
        };
        if let Some(last) = text.trim_end().strip_suffix("*/").filter(|_| in_block) {
            (text, in_block) = (last.trim_end_matches('*'), false);
        }
        text.strip_prefix(' ').unwrap_or(text).replace(is_line_breaking, " ").trim_end().to_owned()
    };
    crate::config::normalize(comment).split('\n').map(strip).collect()
}

pub fn text(comment: &str) -> String {
    lines(comment).join("\n").trim().to_owned()
}

/// Whether Lua or an editor might start a new line at this character.
pub fn is_line_breaking(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_style_gives_back_the_text(
            text in prop::collection::vec("[a-zé\"@\\\\]([a-z *!<]{0,8}[a-z.])?", 1..4),
            (open, middle, close) in prop::sample::select(&[
                ("/// ", "/// ", ""), ("//! ", "//! ", ""), ("///< ", "///< ", ""),
                ("/** ", " * ", " */"), ("/*!< ", "", "*/"), ("/*****\n * ", " * ", "\n *****/"),
            ][..]),
            end in "\n|\r\n|\r",
        ) {
            let comment = format!("{open}{}{close}", text.join(&format!("\n  {middle}"))).replace('\n', &end);
            prop_assert_eq!(super::text(&comment), text.join("\n"));
        }

        #[test]
        fn no_line_holds_another(comment in "[/*!< aé\n\r\x0c\u{85}\u{2028}]{0,24}") {
            prop_assert!(!lines(&comment).concat().contains(is_line_breaking));
        }
    }
}
