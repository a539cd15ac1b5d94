//! Which lines of a file carry on one walk.

use super::tokens::{LINKS, Token, tokens};

/// Whether one pair of brackets holds all that a line says, as round each walk in a list of walks.
fn is_bracketed(line: &str) -> bool {
    let last_word = line.rfind(char::is_alphanumeric).unwrap_or(0);
    let first_word = line.find(char::is_alphanumeric).unwrap_or(0);
    let mut depth = 0;
    let mut least_depth = i32::MAX;
    for (at, c) in line.char_indices() {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        if (first_word..=last_word).contains(&at) {
            least_depth = least_depth.min(depth);
        }
    }
    least_depth > depth
}

fn move_numbers(line: &str) -> Vec<i32> {
    let number = |(token, _)| {
        if let Token::Marked(number) = token {
            Some(number)
        } else {
            None
        }
    };
    tokens(line).into_iter().flatten().filter_map(number).collect()
}

/// Whether a link, a comma, an open bracket or the numbering of the moves leads from a line to the next.
fn runs_on(line: &str, next: &str) -> bool {
    let is_link = |c: char| LINKS.contains(c);
    let is_bullet = |line: &str| line.starts_with("- ");
    let has_link = line.ends_with(is_link) || line.ends_with(['\\']) || line.ends_with(" to");
    let is_linked_back =
        next.starts_with(|c| is_link(c) || c == ',') && !(is_bullet(line) && is_bullet(next));
    let is_open =
        line.ends_with(',') || line.matches(['(', '[', '{']).count() > line.matches([')', ']', '}']).count();
    let is_numbered_on = matches!(move_numbers(line)[..], [_, .., last] if move_numbers(next).first() == last.checked_add(1).as_ref());
    has_link || is_linked_back || is_open && !is_bracketed(line) || is_numbered_on
}

/// The lines, each after its number, in groups that plainly belong together.
pub(super) fn joined<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Vec<Vec<(usize, &'a str)>> {
    let lines: Vec<_> = lines.collect();
    lines
        .chunk_by(|(_, line), (_, next)| runs_on(line, next))
        .map(<[_]>::to_vec)
        .collect()
}
