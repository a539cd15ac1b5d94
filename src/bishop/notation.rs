//! Reading routes: squares as `5 3`, `(5, 3)`, `5,3` or `e3`, one or more to a line, with or without
//! the number of coordinates in front.

use crate::board::Point;
use crate::error::{Error, Result};
use crate::input::{content_lines, excerpt};

/// The squares of a route, each after its line.
pub(crate) fn read_route(text: &str) -> Result<Vec<(usize, Point)>> {
    let (mut route, mut announced) = (Vec::new(), None);
    for (line, content) in content_lines(text) {
        let unreadable = || {
            Error::input(format!("{} is not a square; write 5 3, (5, 3), 5,3 or e3", excerpt(content)))
                .at_line(line)
        };
        let spaced = content.replace("->", " ").to_lowercase();
        let words: Vec<_> = spaced
            .split(|c: char| c.is_whitespace() || ",;|()[]\"→".contains(c))
            .filter(|word| !word.is_empty())
            .collect();
        let is_first = route.is_empty() && announced.is_none();
        if route.is_empty() && words == ["x", "y"] {
            continue;
        }
        let numbers = words.iter().filter(|word| word.parse::<i32>().is_ok()).count();
        let mut words = words.into_iter();
        if is_first && numbers % 2 == 1 {
            announced = Some((
                line,
                words.next().and_then(|word| word.parse::<usize>().ok()).ok_or_else(unreadable)?,
            ));
        }
        while let Some(word) = words.next() {
            let square = match word.as_bytes() {
                [file @ b'a'..=b'z', ..] => {
                    word[1..].parse().ok().map(|rank| Point::new(i32::from(file - b'a') + 1, rank))
                }
                _ => word.parse().ok().and_then(|x| Some(Point::new(x, words.next()?.parse().ok()?))),
            };
            route.push((line, square.ok_or_else(unreadable)?));
        }
    }
    match announced {
        _ if route.is_empty() => Err(Error::input("the file holds no route")),
        Some((line, count)) if count != route.len() => {
            Err(Error::failed(format!("the count is {count}, but {} coordinates follow", route.len()))
                .at_line(line))
        }
        _ => Ok(route),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::naive::seeded(3000))]

        #[test]
        fn no_text_makes_the_reader_or_the_validator_panic(text in "([0-9]|-?2147483648|[a-jé]|[ ,()\n#>-]){0,40}") {
            if let Ok(route) = super::read_route(&text) {
                let squares: Vec<_> = route.into_iter().map(|(_, square)| square).collect();
                prop_assert!(crate::bishop::validate(&squares).is_err());
            }
        }
    }
}
