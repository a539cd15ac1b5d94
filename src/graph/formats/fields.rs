//! From a line to its fields. Quotes and brackets hold a name together, and `#` starts a comment only
//! where it cannot be part of a name.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::number;
use crate::error::{Error, Result};
use crate::input::excerpt;

/// What stands between the names on a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    Spaces,
    SpacesOrCommas,
    /// As in CSV. Names may have spaces.
    Mark(char),
    /// An arrow or a dash, as in `1 -> 2`.
    Link,
    /// A comma, with brackets round the line, as in `(1, 2)`.
    Pair,
}

/// Each link, and whether it is one-way. A link comes before those that are part of it.
const LINKS: [(&str, bool); 9] = [
    ("<->", false),
    ("-->", true),
    ("->", true),
    ("→", true),
    ("↔", false),
    ("--", false),
    ("-", false),
    ("–", false),
    ("—", false),
];

#[derive(Clone, PartialEq)]
pub(super) struct Field<'a> {
    pub text: Cow<'a, str>,
    pub is_quoted: bool,
}

#[derive(Clone, Default)]
pub(super) struct Row<'a> {
    pub fields: SmallVec<[Field<'a>; 4]>,
    /// Whether its link is one-way, if it has a link that says.
    pub is_one_way: Option<bool>,
}

fn fault(text: &str, cause: &str) -> Error {
    Error::input(format!("{} {cause}", excerpt(text)))
}

/// Whether a byte can only be part of a name. Most files have no others, and are read the faster for it.
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl<'a> Field<'a> {
    pub fn bare(text: &'a str) -> Self {
        Self {
            text: text.into(),
            is_quoted: false,
        }
    }

    fn new(text: &'a str) -> Result<Self> {
        let text = text.trim();
        let within = |quote: char| text.strip_prefix(quote)?.strip_suffix(quote);
        if let Some(inner) = within('"').or_else(|| within('\'').filter(|inner| !inner.contains('\''))) {
            if inner.replace("\"\"", "").contains('"') {
                return Err(fault(text, "has a quote inside its quotes"));
            }
            let text = if inner.contains('"') {
                inner.replace("\"\"", "\"").into()
            } else {
                inner.trim().into()
            };
            return Ok(Self {
                text,
                is_quoted: true,
            });
        }
        Ok(Self::bare(text))
    }

    /// Whether it is a dictionary, in which networkx writes an edge's data.
    pub fn is_data(&self) -> bool {
        self.text == "{}" || self.text.starts_with('{') && self.text.ends_with('}') && self.text.contains(':')
    }

    /// An error unless it is plainly one name.
    pub fn check_name(&self) -> Result<()> {
        let text = &*self.text;
        if text.bytes().all(is_plain) && text.bytes().any(|byte| byte != b'_') {
            return Ok(());
        }
        if text.is_empty()
            || text.contains(char::REPLACEMENT_CHARACTER)
            || crate::input::is_spreadsheet_error(text)
        {
            return Err(fault(text, "is no name"));
        }
        let is_bracketed = text.starts_with(['(', '[', '{']);
        let has_mark_at_an_end =
            text.starts_with(['#', '%', ',', ':', '>', '=']) || text.ends_with([',', ':', '>', '=']);
        let is_several = text.contains([';', '"', '|', '\t'])
            || text.contains("->")
            || text.contains("--")
            || text.contains('→');
        let is_numbers = text.contains([' ', '#'])
            && text
                .split([' ', '#'])
                .next()
                .is_some_and(|first| number(first).is_some())
            && (text.contains('#') || text.split_whitespace().all(|word| number(word).is_some()));
        let is_one_name =
            text.contains(char::is_alphanumeric) && !has_mark_at_an_end && !is_several && !is_numbers;
        if self.is_quoted || is_bracketed || is_one_name {
            return Ok(());
        }
        Err(fault(text, "is not plainly one name, unless it is quoted"))
    }
}

/// A name as the readers take it back.
pub(super) fn quoted(name: &str) -> Cow<'_, str> {
    if name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return name.into();
    }
    format!("\"{}\"", name.replace('"', "\"\"")).into()
}

/// The characters of a line that are outside all quotes and brackets, each after its position, up to any comment.
/// Returns where the line ends.
fn scan(line: &str, names_have_spaces: bool, mut visit: impl FnMut(usize, char)) -> Result<usize> {
    let mut depth = 0_usize;
    let mut is_in_quotes = false;
    for (at, c) in line.char_indices() {
        match c {
            '"' => is_in_quotes = !is_in_quotes,
            _ if is_in_quotes => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => {
                depth = depth
                    .checked_sub(1)
                    .ok_or_else(|| fault(line, "closes a bracket that it did not open"))?
            }
            _ if depth > 0 => {}
            '#' if line[..at].ends_with(char::is_whitespace) => {
                let rest = &line[at + 1..];
                let is_numbering = rest.starts_with(|c: char| c.is_ascii_digit());
                let is_comment =
                    rest.is_empty() || rest.starts_with([' ', '#']) && number(rest.trim()).is_none();
                match names_have_spaces {
                    true if is_numbering => {}
                    true if !is_comment => {
                        return Err(fault(
                            line,
                            "may have a comment or a # in a name; quote the name, or write '# words'",
                        ));
                    }
                    _ => return Ok(at),
                }
            }
            _ => visit(at, c),
        }
    }
    match (is_in_quotes, depth) {
        (true, _) => Err(fault(line, "has a quote that its line does not close")),
        (_, 1..) => Err(fault(line, "has a bracket that its line does not close")),
        _ => Ok(line.len()),
    }
}

impl Separator {
    /// Those that an edge list may have.
    pub const OF_EDGES: [Self; 7] = [
        Self::Spaces,
        Self::Mark(','),
        Self::Mark('\t'),
        Self::Mark(';'),
        Self::Mark('|'),
        Self::Link,
        Self::Pair,
    ];

    /// Whether a line shows any sign of it.
    pub fn is_in(self, line: &str) -> bool {
        match self {
            Self::Spaces | Self::SpacesOrCommas => true,
            // Without a space, a line with tabs reads the same by `Spaces`.
            Self::Mark('\t') => line.contains('\t') && line.contains(' '),
            Self::Mark(mark) => line.contains(mark),
            Self::Link => line.contains(['-', '→', '↔', '–', '—']),
            Self::Pair => line.starts_with(['(', '[', '{']),
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Spaces | Self::SpacesOrCommas => "spaces".into(),
            Self::Mark('\t') => "tabs".into(),
            Self::Mark(mark) => format!("'{mark}'"),
            Self::Link => "the dash or arrow".into(),
            Self::Pair => "the comma in brackets".into(),
        }
    }

    pub fn split(self, line: &str) -> Result<Row<'_>> {
        match self {
            Self::Spaces
                if line
                    .bytes()
                    .all(|byte| is_plain(byte) || byte == b' ' || byte == b'\t') =>
            {
                Ok(Row {
                    fields: line.split_ascii_whitespace().map(Field::bare).collect(),
                    is_one_way: None,
                })
            }
            Self::Spaces => split_at(line, false, char::is_whitespace),
            Self::SpacesOrCommas => split_at(line, false, |c| c.is_whitespace() || c == ','),
            Self::Mark(mark) => split_at(line, true, |c| c == mark),
            Self::Link => split_at_link(line),
            Self::Pair => {
                let pair = line[..scan(line, false, |_, _| {})?].trim().trim_end_matches(',');
                let inner = pair
                    .strip_prefix(['(', '[', '{'])
                    .and_then(|rest| rest.strip_suffix([')', ']', '}']));
                Self::Mark(',').split(inner.ok_or_else(|| fault(line, "is not a pair in brackets"))?)
            }
        }
    }
}

/// Where names have spaces, empty fields keep their places, except at the end.
fn split_at(line: &str, names_have_spaces: bool, is_separator: impl Fn(char) -> bool) -> Result<Row<'_>> {
    let mut pieces = SmallVec::<[&str; 4]>::new();
    let mut start = 0;
    let end = scan(line, names_have_spaces, |at, c| {
        if is_separator(c) {
            pieces.push(&line[start..at]);
            start = at + c.len_utf8();
        }
    })?;
    pieces.push(&line[start..end]);
    pieces.retain(|piece| names_have_spaces || !piece.is_empty());
    while pieces.last().is_some_and(|piece| piece.trim().is_empty()) {
        pieces.pop();
    }
    if !names_have_spaces
        && pieces.len() == 1
        && line[end..].starts_with('#')
        && !line[end..].starts_with("# ")
    {
        return Err(fault(
            line,
            "may have a comment or a name that starts with #; quote the name, or write '# words'",
        ));
    }
    Ok(Row {
        fields: pieces.into_iter().map(Field::new).collect::<Result<_>>()?,
        is_one_way: None,
    })
}

/// Two names with a link between them, and perhaps a weight. A lone hyphen is the link only if there is no other.
fn split_at_link(line: &str) -> Result<Row<'_>> {
    let mut links = SmallVec::<[(usize, usize, bool); 2]>::new();
    let end = scan(line, false, |at, _| {
        let link = LINKS.iter().find(|(link, _)| line[at..].starts_with(link));
        if let Some(&(link, is_one_way)) = link.filter(|_| links.last().is_none_or(|last| last.1 <= at)) {
            links.push((at, at + link.len(), is_one_way));
        }
    })?;
    if links.len() > 1 {
        links.retain(|&mut (start, end, _)| {
            end - start > 1 || line[..start].ends_with(' ') && line[end..].starts_with(' ')
        });
    }
    let [(start, after, is_one_way)] = links[..] else {
        let row = Separator::Spaces.split(line)?;
        return if row.fields.len() == 1 && !line.contains('-') {
            Ok(row)
        } else {
            Err(fault(line, "does not have one dash or arrow"))
        };
    };
    let mut row = Separator::Spaces.split(&line[..start])?;
    let is_backward = line[..start].ends_with('<');
    // A hyphen that has a space only before it is a minus sign.
    let is_sign = after - start == 1
        && line[..start].ends_with(char::is_whitespace)
        && !line[after..].starts_with(char::is_whitespace);
    let source_names = row.fields.len();
    row.fields
        .extend(Separator::Spaces.split(&line[after..end])?.fields);
    if source_names != 1 || row.fields.len() < 2 || is_backward || is_sign {
        return Err(fault(
            line,
            "does not have one name on each side of a dash or a forward arrow",
        ));
    }
    // A plain dash leaves the direction to the caller.
    row.is_one_way = (is_one_way || line[start..after].contains(['<', '↔'])).then_some(is_one_way);
    Ok(row)
}
