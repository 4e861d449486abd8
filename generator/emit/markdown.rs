//! Documentation comments as text for the stub.

/// The lines of the comment's first paragraph.
pub fn lines(comment: &str) -> Vec<String> {
    let text =
        comment.lines().map(|line| line.trim().trim_start_matches(['/', '*', '!', '<']).trim_end_matches("*/").trim());
    let paragraph = text.skip_while(|line| line.is_empty()).take_while(|line| !line.is_empty());
    paragraph.map(|line| line.trim_start_matches("\\brief ").trim_start_matches('@').to_owned()).collect()
}
