//! From tokens to a route. Numbers pair up into squares; one that is left over numbers the move or,
//! at the very start, gives the count. A route may list its squares, or its moves by both ends.

use super::tokens::{Token, not_a_square, tokens};
use crate::board::Place;
use crate::error::{Error, Result};
use crate::graph::Point;
use crate::input::content_lines;

/// What a route is on.
#[derive(Clone, Copy)]
pub(crate) struct Setting {
    /// How many numbers make a square.
    pub dimensions: usize,
    /// The most squares and numbers in one route.
    pub most_stops: usize,
}

impl Setting {
    pub const SMALL_AND_FLAT: Self = Self {
        dimensions: 2,
        most_stops: 100_000,
    };
}

/// `e3` for (5, 3).
pub fn square_name(square: Point) -> String {
    Place::at(square - Point::new(1, 1)).to_string()
}

/// `(5, 3)`.
pub fn coordinates(square: Point) -> String {
    format!("({}, {})", square.x, square.y)
}

/// A square of a route, as it was written. Its coordinates count from 1.
#[derive(Clone)]
pub(crate) struct Stop {
    pub square: Point,
    pub name: String,
    pub line: usize,
    /// Whether a link joins it to the one before.
    is_linked: bool,
}

#[derive(Default)]
struct Reader {
    /// How many numbers make a square.
    dimensions: usize,
    stops: Vec<Stop>,
    /// Numbers that are not part of a square, each after its line and the squares before it.
    strays: Vec<(usize, usize, i32)>,
    /// Those since the last other token.
    numbers: Vec<i32>,
    is_linked: bool,
}

impl Reader {
    fn push(&mut self, square: Point, name: String, line: usize) {
        self.stops.push(Stop {
            square,
            name,
            line,
            is_linked: std::mem::take(&mut self.is_linked),
        });
    }

    fn pair_up(&mut self, line: usize) {
        let numbers = std::mem::take(&mut self.numbers);
        let (stray, squares) = numbers.split_at(numbers.len() % self.dimensions);
        self.strays
            .extend(stray.iter().map(|&number| (line, self.stops.len(), number)));
        for square in squares.chunks(self.dimensions).map(Point::of) {
            self.push(
                square,
                format!("({})", square.text(self.dimensions).replace(',', ", ")),
                line,
            );
        }
    }

    fn read(&mut self, line: usize, tokens: &[(Token, &str)]) {
        for (at, &(token, text)) in tokens.iter().enumerate() {
            match token {
                Token::Number(number) => self.numbers.push(number),
                // The full stop after a route's last number does not make it the number of a move.
                Token::Marked(number)
                    if !self.numbers.is_empty()
                        && (!self.numbers.len().is_multiple_of(self.dimensions)
                            || at + 1 == tokens.len()) =>
                {
                    self.numbers.push(number)
                }
                _ => self.pair_up(line),
            }
            match token {
                Token::Square(square) => self.push(square, text.into(), line),
                Token::Link => self.is_linked = true,
                _ => {}
            }
        }
        self.pair_up(line);
    }
}

/// Joins up a route that is written move by move, where each move starts on the square that the last
/// one ended on.
fn joined(stops: Vec<Stop>) -> Result<Vec<Stop>> {
    let lines: Vec<_> = stops.chunk_by(|a, b| a.line == b.line).collect();
    let meeting = lines
        .windows(2)
        .filter(|pair| pair[0].last().map(|stop| stop.square) == Some(pair[1][0].square))
        .count();
    let is_a_move_a_line = lines.iter().all(|line| line.len() == 2) && 2 * meeting >= lines.len();
    let chains = if is_a_move_a_line {
        lines
    } else {
        stops.chunk_by(|_, next| next.is_linked).collect()
    };
    let are_moves = chains
        .iter()
        .enumerate()
        .all(|(at, chain)| chain.len() == 2 || at == 0 && chain.len() == 1);
    let mut route: Vec<Stop> = Vec::new();
    for chain in chains {
        match (route.last(), chain) {
            (Some(last), [first, _, ..]) if last.square == first.square => {
                route.extend_from_slice(&chain[1..])
            }
            (Some(last), [from, to]) if are_moves => {
                let cause = format!(
                    "the moves do not join up: {} to {} follows one that ends on {}",
                    from.name, to.name, last.name
                );
                return Err(Error::failed(cause).at(format_args!("invalid at line {}", from.line)));
            }
            _ => route.extend_from_slice(chain),
        }
    }
    Ok(route)
}

/// The lines that may hold squares, each after its number. A title or a header has no digits.
pub(crate) fn route_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    content_lines(text).skip_while(|(_, line)| {
        !line.contains(|c: char| c.is_ascii_digit()) && !crate::input::is_spreadsheet_error(line)
    })
}

/// An error if the first line of a route has several squares, and their commas show another number of coordinates.
pub(super) fn check_dimensions(text: &str, dimensions: usize) -> Result<()> {
    let (line, content) = route_lines(text).next().unwrap_or_default();
    let content = content.replace(", ", ",");
    let squares = content.split(|c: char| c != ',' && !c.is_ascii_digit());
    let numbers = |square: &str| square.split(',').filter(|number| !number.is_empty()).count();
    match Vec::from_iter(squares.map(numbers).filter(|&numbers| numbers > 0))[..] {
        [first, ref others @ ..]
            if first > dimensions && !others.is_empty() && others.iter().all(|&other| other == first) =>
        {
            Err(Error::input(format!(
                "its squares have {first} coordinates; give a `board` with {first} sides"
            ))
            .at_line(line))
        }
        _ => Ok(()),
    }
}

/// The one route on some lines.
pub(crate) fn read<'a>(lines: impl Iterator<Item = (usize, &'a str)>, setting: Setting) -> Result<Vec<Stop>> {
    let Setting {
        dimensions,
        most_stops,
    } = setting;
    let mut reader = Reader {
        dimensions,
        ..Reader::default()
    };
    for (line, content) in lines {
        reader.read(line, &tokens(content).map_err(|error| error.at_line(line))?);
        if reader.stops.len() + reader.strays.len() > most_stops {
            return Err(Error::limit(format!("the limit for a route is {most_stops} squares")).at_line(line));
        }
    }
    let Reader {
        stops, mut strays, ..
    } = reader;
    if stops.is_empty() {
        return Err(Error::input("the file holds no route"));
    }
    let count = strays
        .first()
        .copied()
        .filter(|&(_, before, number)| before == 0 && (number > 1 || strays.len() == 1));
    strays.drain(..count.iter().len());
    let is_numbered = strays.len() > 1
        && strays
            .windows(2)
            .all(|pair| pair[0].2.checked_add(1) == Some(pair[1].2));
    if let Some(&(line, _, number)) = strays.first().filter(|_| !is_numbered) {
        return Err(not_a_square(&number.to_string()).at_line(line));
    }
    let route = joined(stops)?;
    match count {
        Some((line, _, count)) if usize::try_from(count) != Ok(route.len()) => Err(Error::failed(format!(
            "the count is {count}, but {} coordinates follow",
            route.len()
        ))
        .at_line(line)),
        _ => Ok(route),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    fn spell(square: Point, style: usize) -> String {
        let Point { x, y, .. } = square;
        let name = square_name(square);
        let styles = [
            name.to_uppercase(),
            format!("B{name}"),
            format!("♗{name}"),
            format!("'{name}'"),
            name,
            format!("({x}, {y})"),
            format!("{{{x},{y}}}"),
            format!("{x} {y}"),
        ];
        styles[style].clone()
    }

    #[test]
    fn squares_with_more_coordinates_are_not_read_as_pairs() {
        for text in ["1,1,1 2,3,1", "(1, 1, 1), (2, 3, 1)", "[1,1,1,1]-[2,3,1,1]"] {
            assert!(check_dimensions(text, 2).is_err(), "{text}");
        }
        for text in [
            "1,1 2,3",
            "1,1,2,3,3,5",
            "1,1,1\n2,2,3",
            "(1, 1), (2, 3)",
            "1 1 2 3",
            "a1 b3",
        ] {
            assert!(check_dimensions(text, 2).is_ok(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::naive::seeded(3000))]

        #[test]
        fn every_way_of_writing_a_route_reads_as_that_route(
            squares in proptest::collection::btree_set((1..=12, 1..=12), 3..20).prop_map(Vec::from_iter).prop_shuffle(),
            style in 0..8_usize,
            link in select(&[None, Some("-"), Some(" – "), Some(" -> "), Some("→")][..]),
            gap in select(&[" ", ", ", "\n", "; "][..]),
            number in select(&[None, Some(". "), Some(") ")][..]),
            (by_moves, ending) in (any::<bool>(), select(&["", ".", "\n"][..])),
        ) {
            let route: Vec<_> = squares.into_iter().map(|(x, y)| Point::new(x, y)).collect();
            let words: Vec<_> = route.iter().map(|&square| spell(square, style)).collect();
            let items: Vec<_> = match link {
                Some(link) if by_moves => words.windows(2).map(|pair| pair.join(link)).collect(),
                Some(link) => vec![words.join(link)],
                None => words,
            };
            let numbered = (1..).zip(items).map(|(at, item)| number.map_or(item.clone(), |mark| format!("{at}{mark}{item}")));
            let text = numbered.collect::<Vec<_>>().join(gap) + ending;
            let found: Vec<_> = read(route_lines(&text), Setting::SMALL_AND_FLAT).unwrap().iter().map(|stop| stop.square).collect();
            prop_assert_eq!(found, route, "{}", text);
        }

        #[test]
        fn no_scrap_of_text_passes_for_a_route(text in "([0-9]|-?2147483648|[a-jéBx♗]|[ ,.()\n#>–-]){0,30}") {
            let error = crate::bishop::checked_route(&text, crate::bishop::CHESSBOARD).unwrap_err();
            prop_assert_eq!(error.to_string().lines().count(), 1);
        }
    }
}
