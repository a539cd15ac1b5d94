//! The words of a route, however it is written. Punctuation that only separates is dropped here, and
//! so are the marks of chess notation that say nothing about the squares.

use crate::error::{Error, Result};
use crate::graph::Point;
use crate::input::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// Such as `e3`.
    Square(Point),
    Number(i32),
    /// A number with `.`, `)` or `:` after it, which mostly numbers a move.
    Marked(i32),
    /// A hyphen, a dash or an arrow, or nothing at all between two squares.
    Link,
    /// A bracket, within which numbers pair up.
    Bracket,
}

pub(super) const LINKS: &str = "-‐‑‒–—―−>→⇒⟶➔=×";
const BRACKETS: &str = "()[]{}";
const IGNORED: &str = ",;:|\\.…'\"`‘’“”+!?*•♗♝♘♞♔♚♕♛♖♜\u{FE0E}\u{FE0F}";

/// The number that a text starts with, and its length in bytes.
fn number(text: &str) -> Option<(i32, usize)> {
    let len = text.bytes().take_while(u8::is_ascii_digit).count();
    Some((text[..len].parse().ok()?, len))
}

/// The square that a text starts with, and its length.
fn square(text: &str) -> Option<(Point, usize)> {
    let file = text
        .bytes()
        .next()
        .filter(u8::is_ascii_alphabetic)?
        .to_ascii_lowercase();
    number(&text[1..]).map(|(rank, len)| (Point::new(i32::from(file - b'a') + 1, rank), len + 1))
}

/// The tokens of a line, each with its text.
pub(super) fn tokens(line: &str) -> Result<Vec<(Token, &str)>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    let mut depth = 0_usize;
    while let Some(next) = line[at..].chars().next() {
        let (before, rest) = line.split_at(at);
        let follows_word = before.ends_with(char::is_alphanumeric);
        let is_sign = "-−".contains(next)
            && !follows_word
            && !before.ends_with([')', ']', '}', '-'])
            && !before.ends_with("- ");
        let piece = ["Bx", "B", "b", "Nx", "N", "Kx", "K", "Qx", "Q", "Rx", "R"]
            .into_iter()
            .find(|piece| rest.strip_prefix(piece).and_then(square).is_some());
        let (token, len) = if let Some((square, len)) = square(rest) {
            tokens.extend(
                before
                    .ends_with(|c: char| c.is_ascii_digit())
                    .then_some((Token::Link, "")),
            );
            (Some(Token::Square(square)), len)
        } else if let Some(piece) = piece {
            (None, piece.len())
        } else if let Some((value, len)) = number(rest).filter(|&(_, len)| !is_decimal(&rest[len..])) {
            let is_marked = rest[len..].starts_with(['.', ':']) || depth == 0 && rest[len..].starts_with(')');
            (
                Some(if is_marked {
                    Token::Marked(value)
                } else {
                    Token::Number(value)
                }),
                len,
            )
        } else if let Some((value, len)) = number(&rest[next.len_utf8()..]).filter(|_| is_sign) {
            (Some(Token::Number(-value)), len + next.len_utf8())
        } else if LINKS.contains(next) || next == 'x' && square(&rest[1..]).is_some() {
            (Some(Token::Link), next.len_utf8())
        } else if !follows_word
            && rest
                .strip_prefix("to")
                .is_some_and(|after| after.starts_with(' '))
        {
            (Some(Token::Link), 2)
        } else if BRACKETS.contains(next) {
            depth = if "([{".contains(next) {
                depth + 1
            } else {
                depth.saturating_sub(1)
            };
            (Some(Token::Bracket), 1)
        } else if next.is_whitespace() || IGNORED.contains(next) {
            (None, next.len_utf8())
        } else {
            let is_in_word = |c: char| c.is_alphanumeric() || c == '.' || c == '/' || c == next;
            let word = &line[before.trim_end_matches(char::is_alphanumeric).len()
                ..line.len() - rest.trim_start_matches(is_in_word).len()];
            return Err(not_a_square(word));
        };
        tokens.extend(token.map(|token| (token, &rest[..len])));
        at += len;
    }
    Ok(tokens)
}

fn is_decimal(after_digits: &str) -> bool {
    after_digits.strip_prefix('.').and_then(number).is_some()
}

pub(super) fn not_a_square(word: &str) -> Error {
    Error::input(format!(
        "{} is not a square; write e3, 5 3 or (5, 3)",
        excerpt(word)
    ))
}
