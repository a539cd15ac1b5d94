//! Pictures of a board: walks on it, and a count for each square.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Canvas, Drawn, INK, font, ramp, svg, title};
use chesswalk::walks::Walk;
use chesswalk::{Board, Point, Problem};

pub(super) const LINE: RGBColor = RGBColor(24, 70, 140);
pub(super) const START: RGBColor = RGBColor(20, 110, 60);
pub(super) const END: RGBColor = RGBColor(170, 40, 40);
const TOP: i32 = 48;
const MARGIN: i32 = 30;
/// A walk of more squares is drawn as a line, with only its ends marked.
const MOST_NUMBERED: usize = 40;
/// A slider's move is an arc that bulges by this share of its length, in so many straight pieces.
const BULGE: f64 = 0.12;
const ARC_PIECES: i32 = 12;
/// Each corner's distance back from the end of a move and to its side, in squares.
const ARROWHEAD: [(f64, f64); 3] = [(0.3, 0.0), (0.58, 0.12), (0.58, -0.12)];

/// Where a board is drawn.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub corner: Point,
    pub left_top: (i32, i32),
    pub side: i32,
}

impl Frame {
    pub fn size(self) -> (i32, i32) {
        (
            (self.corner.x + 1) * self.side + MARGIN + 10,
            (self.corner.y + 1) * self.side + MARGIN + 6,
        )
    }

    pub fn centre(self, at: Point) -> (i32, i32) {
        let (left, top) = self.left_top;
        (
            left + MARGIN + self.side * at.x + self.side / 2,
            top + self.side * (self.corner.y - at.y) + self.side / 2,
        )
    }

    pub fn fill(self, canvas: &Canvas<'_>, at: Point, colour: RGBColor) -> Drawn {
        let (x, y) = self.centre(at);
        let half = self.side / 2;
        canvas.draw(&Rectangle::new(
            [(x - half, y - half), (x + half, y + half)],
            colour.filled(),
        ))
    }

    /// Names the files and ranks, as many as there is room for.
    pub fn label(self, canvas: &Canvas<'_>, prefers_letters: bool) -> Drawn {
        let style = font(15, &INK, HPos::Center);
        let stride = (22 / self.side + 1) as usize;
        for x in (0..=self.corner.x).step_by(stride) {
            let name = if prefers_letters && self.corner.x < 26 {
                char::from(b'a' + x as u8).to_string()
            } else {
                (x + 1).to_string()
            };
            let (across, down) = self.centre(Point::new(x, 0));
            canvas.draw_text(&name, &style, (across, down + self.side / 2 + 12))?;
        }
        (0..=self.corner.y).step_by(stride).try_for_each(|y| {
            canvas.draw_text(
                &(y + 1).to_string(),
                &style,
                (self.left_top.0 + MARGIN / 2, self.centre(Point::new(0, y)).1),
            )
        })
    }

    /// Each move of a slider keeps to its right, and the more so the longer it is, so that moves along one line stay apart.
    fn arc(self, from: Point, to: Point) -> Vec<(i32, i32)> {
        let (x, y) = self.centre(from);
        let across = f64::from((to.x - from.x) * self.side);
        let down = f64::from((from.y - to.y) * self.side);
        let point = |piece: i32| {
            let along = f64::from(piece) / f64::from(ARC_PIECES);
            let aside = 4.0 * BULGE * along * (1.0 - along);
            (
                x + (across * along - down * aside).round() as i32,
                y + (down * along + across * aside).round() as i32,
            )
        };
        (0..=ARC_PIECES).map(point).collect()
    }

    /// The line from a square in the direction of a step, as far as the step or the edge of the board goes.
    fn ray(self, from: Point, step: Point) -> Vec<(i32, i32)> {
        let share = |at: i32, step: i32, last: i32| {
            (f64::from(if step > 0 { last - at } else { at }) + 0.5) / f64::from(step.abs())
        };
        let length = f64::from(self.side)
            * share(from.x, step.x, self.corner.x)
                .min(share(from.y, step.y, self.corner.y))
                .min(1.0);
        let (x, y) = self.centre(from);
        vec![
            (x, y),
            (
                x + (f64::from(step.x) * length) as i32,
                y - (f64::from(step.y) * length) as i32,
            ),
        ]
    }

    /// The lines of one move. One that crosses a joined edge leaves the board there, and comes back opposite.
    fn lines(self, problem: &Problem, board: Board, from: Point, to: Point) -> Vec<Vec<(i32, i32)>> {
        let piece = problem.piece();
        let lands = |step: &Point| {
            let miss = from + *step - to;
            [miss.x, miss.y]
                .into_iter()
                .zip(problem.periods(board))
                .all(|(miss, period)| period.map_or(miss, |period| miss % period) == 0)
        };
        let range = if piece.slides() {
            self.corner.leap() as i32 + 1
        } else {
            1
        };
        let steps = (1..=range).flat_map(|times| piece.moves().iter().map(move |&step| step * times));
        match steps.filter(lands).min_by_key(|&step| from + step != to) {
            Some(step) if from + step != to => vec![
                self.ray(from, step),
                self.ray(to, -step).into_iter().rev().collect(),
            ],
            _ if piece.slides() => vec![self.arc(from, to)],
            _ => vec![vec![self.centre(from), self.centre(to)]],
        }
    }

    /// The triangle that shows which way a line goes. It stops short of the disc at the line's end.
    fn arrowhead(self, line: &[(i32, i32)]) -> Vec<(i32, i32)> {
        let (x, y) = line[line.len() - 1];
        let (earlier_x, earlier_y) = line[line.len() - 2];
        let angle = f64::from(y - earlier_y).atan2(f64::from(x - earlier_x));
        let corner = |(back, aside): (f64, f64)| {
            let side = f64::from(self.side);
            (
                x - (side * (back * angle.cos() + aside * angle.sin())).round() as i32,
                y - (side * (back * angle.sin() - aside * angle.cos())).round() as i32,
            )
        };
        ARROWHEAD.map(corner).into()
    }

    fn walk(self, canvas: &Canvas<'_>, problem: &Problem, board: Board, walk: &[Point]) -> Drawn {
        let closed = problem.is_closed();
        let stops: Vec<Point> = walk
            .iter()
            .chain(walk.first().filter(|_| closed))
            .copied()
            .collect();
        for line in stops
            .windows(2)
            .flat_map(|pair| self.lines(problem, board, pair[0], pair[1]))
        {
            canvas.draw(&Polygon::new(self.arrowhead(&line), LINE.filled()))?;
            canvas.draw(&PathElement::new(line, LINE.stroke_width(2)))?;
        }
        let is_marked = |&(number, _): &(usize, &Point)| {
            walk.len() <= MOST_NUMBERED || number == 1 || number == walk.len() && !closed
        };
        for (number, &at) in (1..).zip(walk).filter(is_marked) {
            let colour = if number == 1 {
                START
            } else if number == walk.len() && !closed {
                END
            } else {
                LINE
            };
            canvas.draw(&Circle::new(self.centre(at), self.side * 3 / 10, colour.filled()))?;
            if self.side >= 28 {
                let size = self.side as u32 * if number < 100 { 42 } else { 32 } / 100;
                canvas.draw_text(
                    &number.to_string(),
                    &font(size, &WHITE, HPos::Center),
                    self.centre(at),
                )?;
            }
        }
        Ok(())
    }
}

pub(super) fn chequer(at: Point) -> RGBColor {
    if (at.x + at.y) % 2 == 0 {
        RGBColor(205, 175, 135)
    } else {
        RGBColor(245, 235, 215)
    }
}

/// Each walk on a board of its own, with its squares numbered.
pub fn walks_svg(problem: &Problem, board: Board, walks: &[Walk], heading: &str) -> String {
    let corner = board.corner();
    let frame = Frame {
        corner,
        left_top: (0, 0),
        side: (640 / (corner.leap() as i32 + 1)).clamp(4, 44) / 2 * 2,
    };
    let (width, height) = frame.size();
    let across = (1240 / width).clamp(1, walks.len().max(1) as i32);
    let down = (walks.len() as i32 + across - 1) / across;
    let whole = (across * width).max(560);
    svg((whole as u32, (TOP + down * height) as u32), |canvas| {
        title(canvas, heading)?;
        for (at, walk) in (0..).zip(walks) {
            let frame = Frame {
                left_top: (
                    (whole - across * width) / 2 + at % across * width,
                    TOP + at / across * height,
                ),
                ..frame
            };
            problem
                .points(board)
                .try_for_each(|square| frame.fill(canvas, square, chequer(square)))?;
            frame.label(canvas, true)?;
            frame.walk(canvas, problem, board, &walk.points)?;
        }
        Ok(())
    })
}

/// A heat map, with each count written in its square if there is room.
pub(in crate::cli) fn starts_svg(board: Board, counts: &[(Point, BigUint)], heading: &str) -> String {
    let corner = board.corner();
    let side = (800 / (corner.leap() as i32 + 1)).clamp(4, 80) / 2 * 2;
    let (width, height) = Frame {
        corner,
        left_top: (0, 0),
        side,
    }
    .size();
    let whole = width.max(620);
    let frame = Frame {
        corner,
        left_top: ((whole - width) / 2, TOP),
        side,
    };
    let size = |count: &BigUint| count.to_f64().unwrap_or(f64::MAX);
    let short = |count: &BigUint| {
        if size(count) < 1e7 {
            count.to_string()
        } else {
            format!("{:.2e}", size(count))
        }
    };
    let [least, most] = [
        counts.iter().map(|(_, count)| count).min(),
        counts.iter().map(|(_, count)| count).max(),
    ]
    .map(|count| count.cloned().unwrap_or_default());
    svg((whole as u32, (TOP + height + 44) as u32), |canvas| {
        title(canvas, heading)?;
        for (square, count) in counts {
            let fraction = if least == most {
                0.5
            } else {
                size(&(count - &least)) / size(&(&most - &least))
            };
            frame.fill(canvas, *square, ramp(fraction))?;
            if side >= 56 {
                let ink = if fraction > 0.6 { &INK } else { &WHITE };
                canvas.draw_text(
                    &short(count),
                    &font(side as u32 / 4, ink, HPos::Center),
                    frame.centre(*square),
                )?;
            }
        }
        let left = whole / 2 - 150;
        let y = TOP + height + 16;
        for x in (0..300).step_by(4) {
            canvas.draw(&Rectangle::new(
                [(left + x, y - 8), (left + x + 5, y + 8)],
                ramp(f64::from(x) / 296.0).filled(),
            ))?;
        }
        canvas.draw_text(&short(&least), &font(17, &INK, HPos::Right), (left - 8, y))?;
        canvas.draw_text(&short(&most), &font(17, &INK, HPos::Left), (left + 310, y))?;
        frame.label(canvas, true)
    })
}
