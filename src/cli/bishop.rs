//! `chesswalk bishop`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::ArgGroup;
use rayon::prelude::*;

use super::console::{Output, inform, tell};
use super::machine::MachineArgs;
use super::picture;
use chesswalk::bishop::{
    Batch, CHESSBOARD, Found, check_on_board, checked_route, construct, coordinates, shortest, square_name,
    squares_of, validate,
};
use chesswalk::{Board, Colour, Limits, Place, Point};
use chesswalk::{Error, Result};

/// Make or check a route on which a bishop passes over every square of its colour
#[derive(clap::Args)]
#[command(group = ArgGroup::new("what").required(true), after_help = "\
Examples:
  chesswalk bishop 5 3
  chesswalk bishop e3 --shortest --svg route.svg
  chesswalk bishop --all --shortest --board 7x7 --colour light
  chesswalk bishop 5 3 | chesswalk bishop --check -")]
pub(super) struct Bishop {
    /// The start, such as e3; or its file, from 1
    #[arg(group = "what", allow_negative_numbers = true)]
    x: Option<String>,
    /// The start's rank, from 1; for the textbook route X + Y must be even
    #[arg(allow_negative_numbers = true)]
    y: Option<i32>,
    /// Make and validate the routes from all the starts of one colour, and print CSV
    #[arg(long, group = "what", conflicts_with_all = ["svg", "draw"])]
    all: bool,
    /// Validate the routes in this file: one, one a line, or the CSV that --all writes; - is standard input
    #[arg(long, value_name = "FILE", group = "what", conflicts_with = "shortest")]
    check: Option<PathBuf>,
    /// With many routes, exit 1 unless every start of their colour is there
    #[arg(long, requires = "check")]
    strict: bool,
    /// Find a route with the fewest moves; the textbook has only the dark squares of 8x8
    #[arg(long)]
    shortest: bool,
    /// Another board than 8x8
    #[arg(long, value_name = "WxH", allow_hyphen_values = true)]
    board: Option<Board>,
    /// The colour for --all [default: dark]
    #[arg(long, alias = "color", value_enum, requires = "all", conflicts_with_all = ["x", "check"])]
    colour: Option<Colour>,
    /// Also draw the route in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Also draw the route in text [default: at a terminal]
    #[arg(long)]
    draw: bool,
    /// Threads for --all [default: all that the machine, cgroups and Slurm allow]
    #[arg(long, value_name = "N", value_parser = MachineArgs::threads_parser(), allow_negative_numbers = true)]
    threads: Option<u16>,
}

fn found(board: Board, start: Point) -> Result<Found> {
    shortest(board, start).ok_or_else(|| {
        Error::failed(format!(
            "there is no route: a bishop cannot move on {board}, which has several {} squares",
            Colour::of(start).name()
        ))
    })
}

impl Bishop {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let board = self.board.unwrap_or(CHESSBOARD);
        if board.squares() > Board::MAX_LISTED {
            return Err(Error::input(format!(
                "the limit for a board is {} squares",
                Board::MAX_LISTED
            )));
        }
        let (route, lines) = match (&self.check, &self.x) {
            (Some(path), _) => {
                let text = crate::input::read(path)?;
                if let Some(batch) = Batch::check(&text, board).map_err(|error| error.at(path.display()))? {
                    return self.print_batch(&batch, path, out);
                }
                let located = |error: Error| {
                    if error.to_string().starts_with("invalid") {
                        error
                    } else {
                        error.at(path.display())
                    }
                };
                let route = checked_route(&(text + "\n"), board).map_err(located)?;
                if self.strict {
                    return Err(Error::failed(
                        "the route is valid, but the other starts are missing",
                    ));
                }
                let colour = Colour::of(route[0]);
                let stops = route.len();
                let squares = squares_of(colour, board).len();
                (
                    route,
                    vec![format!(
                        "valid: {stops} coordinates, {} moves, over all {squares} {} squares",
                        stops - 1,
                        colour.name()
                    )],
                )
            }
            (None, Some(x)) => {
                let route = self.make(x, board)?;
                validate(&route, board, &coordinates).map_err(|fault| Error::failed(fault.cause))?;
                let squares = route.iter().map(|at| format!("{} {}", at.x, at.y));
                let lines = std::iter::once(route.len().to_string()).chain(squares).collect();
                (route, lines)
            }
            (None, None) => return self.all(board, out),
        };
        if let Some(path) = &self.svg {
            picture::save(path, &picture::route_svg(&route, board))?;
        }
        lines.iter().try_for_each(|line| out.line(line))?;
        if self.draw {
            out.line(picture::route_text(&route, board))?;
        } else if std::io::stdout().is_terminal() {
            out.flush()?;
            inform(&picture::route_text(&route, board));
        }
        Ok(())
    }

    fn print_batch(&self, batch: &Batch, path: &Path, out: &mut Output) -> Result<()> {
        if self.svg.is_some() || self.draw {
            return Err(Error::input(format!(
                "{} holds many routes, and a picture shows one",
                path.display()
            )));
        }
        let printed = batch.lines.iter().try_for_each(|line| out.line(line));
        batch.verdict(self.strict).and(printed)
    }

    fn make(&self, x: &str, board: Board) -> Result<Vec<Point>> {
        let (start, name) = match (x.parse::<i32>(), self.y) {
            (Ok(x), Some(y)) => (Point::new(x, y), coordinates(Point::new(x, y))),
            (Ok(_), None) => {
                return Err(Error::input(
                    "the rank Y is required after the file; or write the square as e3",
                ));
            }
            (Err(_), y) => {
                let name = y.map_or_else(|| x.into(), |y| format!("{x}{y}"));
                (name.parse::<Place>()?.on(board) + Point::new(1, 1), name)
            }
        };
        check_on_board(start, board, &name).map_err(Error::input)?;
        match (self.shortest, Colour::of(start)) {
            (false, Colour::Dark) if board == CHESSBOARD => return Ok(construct(start)),
            (false, _) if self.board.is_none() => {
                return Err(Error::input(format!(
                    "{name} is a light square; x + y must be even for the textbook route, but --shortest takes either colour"
                )));
            }
            _ => {}
        }
        let found = found(board, start)?;
        if !found.is_proved() {
            tell(&format!(
                "not proved shortest: the best route found has {} coordinates, and the lower bound is {}",
                found.route.len(),
                found.lower_bound
            ));
        } else if self.board.is_some() {
            inform(&format!("proved shortest: {} coordinates", found.route.len()));
        }
        Ok(found.route)
    }

    fn all(&self, board: Board, out: &mut Output) -> Result<()> {
        let colour = self.colour.unwrap_or(Colour::Dark);
        let has_textbook = (board, colour) == (CHESSBOARD, Colour::Dark);
        let line = |&start: &Point| {
            let textbook = has_textbook.then(|| construct(start));
            let (route, beside) = match &textbook {
                Some(textbook) if !self.shortest => (textbook.clone(), String::new()),
                Some(textbook) => (found(board, start)?.route, format!(",{}", textbook.len())),
                None => found(board, start).map(|found| {
                    (
                        found.route.clone(),
                        format!(",{},{},{board}", found.lower_bound, found.is_proved()),
                    )
                })?,
            };
            let valid = textbook
                .iter()
                .chain([&route])
                .all(|route| route[0] == start && validate(route, board, &coordinates).is_ok());
            // Past the letter z a square is two numbers, and its comma would end the field.
            let squares: Vec<_> = route
                .iter()
                .map(|&at| square_name(at).replace(',', " "))
                .collect();
            Ok((
                valid,
                format!(
                    "{},{},{},{valid}{beside},{}",
                    start.x,
                    start.y,
                    route.len(),
                    squares.join(" ")
                ),
            ))
        };
        let pool = Limits::new(self.threads.map(usize::from), Some(u64::MAX)).pool()?;
        let lines = pool.install(|| {
            squares_of(colour, board)
                .par_iter()
                .map(line)
                .collect::<Result<Vec<_>>>()
        })?;
        let beside = if !has_textbook {
            ",lower_bound,proved,board"
        } else if self.shortest {
            ",textbook_coordinates"
        } else {
            ""
        };
        out.line(format_args!("x,y,coordinates,valid{beside},route"))?;
        lines.iter().try_for_each(|(_, line)| out.line(line))?;
        if lines.iter().all(|&(valid, _)| valid) {
            Ok(())
        } else {
            Err(Error::failed("a route is not valid"))
        }
    }
}
