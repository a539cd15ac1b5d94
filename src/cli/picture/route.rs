//! A route on the chessboard, with its coordinates numbered in order.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{INK, font, svg};
use crate::board::Point;

const SQUARE: i32 = 64;
const LEFT: i32 = 40;
const TOP: i32 = 52;

/// `e3` for (5, 3).
pub(in crate::cli) fn square_name(at: Point) -> String {
    format!("{}{}", char::from(b'a' + at.x as u8 - 1), at.y)
}

/// The numbers of the coordinates that are on a square, as `3` or `3,17`.
fn stops(route: &[Point], square: Point) -> String {
    let numbers =
        (1..).zip(route).filter(|&(_, &at)| at == square).map(|(number, _): (u32, _)| number.to_string());
    numbers.collect::<Vec<_>>().join(",")
}

pub(in crate::cli) fn route_text(route: &[Point]) -> String {
    let width = 1 + route.iter().map(|&at| stops(route, at).len()).fold(3, usize::max);
    let rank = |y: i32| {
        let square = |x: i32| match stops(route, Point::new(x, y)) {
            stops if stops.is_empty() && (x + y) % 2 == 0 => format!("{:>width$}", "."),
            stops => format!("{stops:>width$}"),
        };
        format!("{y} |{}", (1..=8).map(square).collect::<String>()).trim_end().to_owned() + "\n"
    };
    let files: String = (1..=8).map(|x| format!("{x:>width$}")).collect();
    format!("\n{}  +{}\n   {files}", (1..=8).rev().map(rank).collect::<String>(), "-".repeat(8 * width))
}

pub(in crate::cli) fn route_svg(route: &[Point]) -> String {
    let centre = |at: Point| (LEFT + SQUARE * at.x - SQUARE / 2, TOP + SQUARE * (9 - at.y) - SQUARE / 2);
    let (line, start, end) = (RGBColor(24, 70, 140), RGBColor(20, 110, 60), RGBColor(170, 40, 40));
    svg(((LEFT + 8 * SQUARE + 24) as u32, (TOP + 8 * SQUARE + 40) as u32), |canvas| {
        let [first, last] = [route[0], route[route.len() - 1]];
        let title = format!(
            "({}, {}) to ({}, {}) over every dark square in {} moves",
            first.x,
            first.y,
            last.x,
            last.y,
            route.len() - 1
        );
        canvas.draw_text(&title, &font(21, &INK, HPos::Center), (LEFT + 4 * SQUARE, TOP / 2))?;
        for side in 1..=8 {
            let (x, y) = centre(Point::new(side, side));
            canvas.draw_text(&side.to_string(), &font(18, &INK, HPos::Center), (x, TOP + 8 * SQUARE + 18))?;
            canvas.draw_text(&side.to_string(), &font(18, &INK, HPos::Center), (LEFT / 2, y))?;
            for other in 1..=8 {
                let (x, y) = centre(Point::new(side, other));
                let colour =
                    if (side + other) % 2 == 0 { RGBColor(205, 175, 135) } else { RGBColor(245, 235, 215) };
                canvas.draw(&Rectangle::new(
                    [(x - SQUARE / 2, y - SQUARE / 2), (x + SQUARE / 2, y + SQUARE / 2)],
                    colour.filled(),
                ))?;
            }
        }
        for pair in route.windows(2) {
            // Each move keeps to its right, so that going back along a diagonal draws a second line.
            let (from, to) = (centre(pair[0]), centre(pair[1]));
            let (dx, dy) = ((to.0 - from.0).signum(), (to.1 - from.1).signum());
            let at = |(x, y): (i32, i32), back: i32, right: i32| {
                (x - back * dx - right * dy, y - back * dy + right * dx)
            };
            canvas.draw(&PathElement::new([at(from, 0, 4), at(to, 20, 4)], line.stroke_width(2)))?;
            canvas.draw(&Polygon::new([at(to, 13, 4), at(to, 22, 0), at(to, 22, 8)], line.filled()))?;
        }
        for (at, &square) in route.iter().enumerate().filter(|&(at, square)| !route[..at].contains(square)) {
            let colour = if at == 0 {
                start
            } else if square == last {
                end
            } else {
                line
            };
            let label = stops(route, square);
            canvas.draw(&Circle::new(centre(square), 18, colour.filled()))?;
            canvas.draw_text(
                &label,
                &font((72 / label.len() as u32).min(20), &WHITE, HPos::Center),
                centre(square),
            )?;
        }
        Ok(())
    })
}
