//! A bishop's route, with its coordinates numbered in order.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::board::{END, Frame, LINE, START, chequer};
use super::{font, svg, title};
use chesswalk::bishop::coordinates;
use chesswalk::{Board, Colour, Point};

const SQUARE: i32 = 64;
/// Room for the title.
const LEAST_WIDTH: i32 = 488;
const TOP: i32 = 52;

/// The numbers of the coordinates that are on a square, as `3` or `3,17`.
fn stops(route: &[Point], square: Point) -> String {
    let numbers = (1..)
        .zip(route)
        .filter(|&(_, &at)| at == square)
        .map(|(number, _): (u32, _)| number.to_string());
    numbers.collect::<Vec<_>>().join(",")
}

pub(in crate::cli) fn route_text(route: &[Point], board: Board) -> String {
    let files = board.width() as i32;
    let ranks = board.height() as i32;
    let width = 1 + route.iter().map(|&at| stops(route, at).len()).fold(3, usize::max);
    let margin = ranks.to_string().len();
    let rank = |y: i32| {
        let square = |x: i32| match stops(route, Point::new(x, y)) {
            stops if stops.is_empty() && Colour::of(Point::new(x, y)) == Colour::of(route[0]) => {
                format!("{:>width$}", ".")
            }
            stops => format!("{stops:>width$}"),
        };
        format!("{y:>margin$} |{}", (1..=files).map(square).collect::<String>())
            .trim_end()
            .to_owned()
            + "\n"
    };
    let (names, rule): (String, _) = (
        (1..=files).map(|x| format!("{x:>width$}")).collect(),
        "-".repeat(files as usize * width),
    );
    format!(
        "\n{}{:margin$} +{rule}\n{:margin$}  {names}",
        (1..=ranks).rev().map(rank).collect::<String>(),
        "",
        ""
    )
}

pub(in crate::cli) fn route_svg(route: &[Point], board: Board) -> String {
    let frame = Frame {
        corner: board.corner(),
        left_top: (10, TOP),
        side: SQUARE,
    };
    let centre = |at: Point| frame.centre(at - Point::new(1, 1));
    let (width, height) = frame.size();
    let size = (width.max(LEAST_WIDTH) as u32 + 24, (TOP + height) as u32);
    svg(size, |canvas| {
        let [first, last] = [route[0], route[route.len() - 1]];
        let colour = Colour::of(first).name();
        let moves = route.len() - 1;
        title(
            canvas,
            &format!(
                "{} to {} over every {colour} square in {moves} moves",
                coordinates(first),
                coordinates(last)
            ),
        )?;
        board
            .points()
            .try_for_each(|square| frame.fill(canvas, square, chequer(square)))?;
        frame.label(canvas, false)?;
        for pair in route.windows(2) {
            // Each move keeps to its right, so that going back along a diagonal draws a second line.
            let from = centre(pair[0]);
            let to = centre(pair[1]);
            let dx = (to.0 - from.0).signum();
            let dy = (to.1 - from.1).signum();
            let at = |(x, y): (i32, i32), back: i32, right: i32| {
                (x - back * dx - right * dy, y - back * dy + right * dx)
            };
            canvas.draw(&PathElement::new(
                [at(from, 0, 4), at(to, 20, 4)],
                LINE.stroke_width(2),
            ))?;
            canvas.draw(&Polygon::new(
                [at(to, 13, 4), at(to, 22, 0), at(to, 22, 8)],
                LINE.filled(),
            ))?;
        }
        for (at, &square) in route
            .iter()
            .enumerate()
            .filter(|&(at, square)| !route[..at].contains(square))
        {
            let colour = if at == 0 {
                START
            } else if square == last {
                END
            } else {
                LINE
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
