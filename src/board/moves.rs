//! Lists of moves: reading them, and all the images of some.

use std::collections::BTreeSet;

use super::Point;
use crate::error::{Error, Result};
use crate::graph::MAX_DIMENSIONS;
use crate::input::excerpt;

/// Every signed permutation of each move, in so many dimensions, sorted.
pub(super) fn with_images(moves: &[Point], dimensions: usize) -> Vec<Point> {
    let mut all = BTreeSet::new();
    let mut waiting = moves.to_vec();
    while let Some(step) = waiting.pop() {
        if all.insert(step) {
            let [x, y, z, w, v, u] = step.coordinates();
            let mut rotated = step.coordinates();
            rotated[..dimensions].rotate_left(1);
            waiting.extend([[-x, y, z, w, v, u], [y, x, z, w, v, u], rotated].map(|image| Point::of(&image)));
        }
    }
    all.into_iter().collect()
}

/// The runs of numbers that commas join, or that a pair of brackets holds with spaces between them, each with its text.
fn words(text: &str) -> Vec<(String, Option<Vec<i32>>)> {
    let text = text.replace('−', "-");
    let mut words = Vec::new();
    for group in text.split(['(', ')', '[', ']', '{', '}', ';']) {
        let group = group.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let own = Vec::from_iter(group.trim_matches(',').split_whitespace().map(String::from));
        if (2..=MAX_DIMENSIONS).contains(&own.len()) && !group.contains(',') && text.contains(['(', '[', '{'])
        {
            words.push(own.join(","));
        } else {
            words.extend(own);
        }
    }
    let numbers = |word: &str| {
        word.split(',')
            .map(|number| number.parse::<i16>().ok().map(i32::from))
            .collect()
    };
    words
        .into_iter()
        .map(|word| (word.clone(), numbers(&word)))
        .collect()
}

/// The dimensions that a list of moves shows by itself. An even number of coordinates is that many pairs.
pub(super) fn dimensions(text: &str) -> usize {
    let lengths = BTreeSet::from_iter(
        words(text)
            .into_iter()
            .map(|(_, numbers)| numbers.map_or(0, |numbers| numbers.len())),
    );
    match Vec::from_iter(lengths)[..] {
        [odd @ (3 | 5)] => odd,
        _ => 2,
    }
}

/// The moves of a list. If they are `leaps`, one with too few coordinates is filled up with zeros.
pub(super) fn parse(text: &str, dimensions: usize, are_leaps: bool) -> Result<Vec<Point>> {
    let mut moves = Vec::new();
    for (word, numbers) in words(text) {
        let is_whole = |numbers: &Vec<i32>| {
            numbers.len().is_multiple_of(dimensions) || are_leaps && (2..dimensions).contains(&numbers.len())
        };
        let Some(numbers) = numbers.filter(is_whole) else {
            let form = match dimensions {
                2 => "write dx,dy, such as 1,-2".into(),
                _ => format!(
                    "give a number for each of the {dimensions} dimensions, such as {}",
                    Point::new(1, -2).text(dimensions)
                ),
            };
            return Err(Error::input(format!("{} is not a move; {form}", excerpt(&word))));
        };
        moves.extend(numbers.chunks(dimensions).map(Point::of));
    }
    Ok(moves)
}
