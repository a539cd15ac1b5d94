//! `chesswalk bishop`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::ArgGroup;
use rayon::prelude::*;

use super::args::MachineArgs;
use super::console::Output;
use super::picture;
use crate::bishop::{check_square, construct, read_route, shortest, starts, validate};
use crate::board::Point;
use crate::error::{Error, Result};
use crate::input;

/// Make or check a route on which a bishop passes over all 32 dark squares
#[derive(clap::Args)]
#[command(group = ArgGroup::new("what").required(true), after_help = "\
Examples:
  chesswalk bishop 5 3
  chesswalk bishop 5 3 --shortest --svg route.svg
  chesswalk bishop --all --shortest
  chesswalk bishop 5 3 | chesswalk bishop --check -")]
pub(super) struct Bishop {
    /// The start's file, from 1 to 8
    #[arg(group = "what", requires = "y", allow_negative_numbers = true)]
    x: Option<i32>,
    /// The start's rank, from 1 to 8; X + Y must be even
    #[arg(allow_negative_numbers = true)]
    y: Option<i32>,
    /// Make and validate the routes from all 32 starts, and print CSV
    #[arg(long, group = "what", conflicts_with_all = ["svg", "draw"])]
    all: bool,
    /// Validate the route in this file; - is standard input
    #[arg(long, value_name = "FILE", group = "what", conflicts_with = "shortest")]
    check: Option<PathBuf>,
    /// Find a route with the fewest moves, by exhaustive search
    #[arg(long)]
    shortest: bool,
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

impl Bishop {
    pub fn run(self, quiet: bool, out: &mut Output) -> Result<()> {
        let (route, lines) = match (&self.check, self.x.zip(self.y)) {
            (Some(path), _) => {
                let route = checked(path)?;
                let verdict = format!(
                    "valid: {} coordinates, {} moves, over all 32 dark squares",
                    route.len(),
                    route.len() - 1
                );
                (route, vec![verdict])
            }
            (None, Some((x, y))) => {
                let start = Point::new(x, y);
                check_square(start).map_err(Error::input)?;
                let route = if self.shortest { shortest(start) } else { construct(start) };
                validate(&route).map_err(|fault| Error::failed(fault.cause))?;
                let squares = route.iter().map(|at| format!("{} {}", at.x, at.y));
                let lines = std::iter::once(route.len().to_string()).chain(squares).collect();
                (route, lines)
            }
            (None, None) => return self.all(out),
        };
        if let Some(path) = &self.svg {
            picture::save(path, &picture::route_svg(&route))?;
        }
        lines.iter().try_for_each(|line| out.line(line))?;
        if self.draw {
            out.line(picture::route_text(&route))?;
        } else if !quiet && std::io::stdout().is_terminal() {
            out.flush()?;
            super::console::tell(&picture::route_text(&route));
        }
        Ok(())
    }

    fn all(&self, out: &mut Output) -> Result<()> {
        let line = |&start: &Point| {
            let textbook = construct(start);
            let route = if self.shortest { shortest(start) } else { textbook.clone() };
            let valid = [&textbook, &route].iter().all(|route| route[0] == start && validate(route).is_ok());
            let beside = if self.shortest { format!(",{}", textbook.len()) } else { String::new() };
            let squares: Vec<_> = route.iter().map(|&at| picture::square_name(at)).collect();
            (valid, format!("{},{},{},{valid}{beside},{}", start.x, start.y, route.len(), squares.join(" ")))
        };
        let limits = crate::job::Limits::new(self.threads.map(usize::from), Some(u64::MAX));
        let lines: Vec<_> = limits.pool()?.install(|| starts().par_iter().map(line).collect());
        out.line(format_args!(
            "x,y,coordinates,valid{},route",
            if self.shortest { ",textbook_coordinates" } else { "" }
        ))?;
        lines.iter().try_for_each(|(_, line)| out.line(line))?;
        if lines.iter().all(|&(valid, _)| valid) {
            Ok(())
        } else {
            Err(Error::failed("a route is not valid"))
        }
    }
}

/// The route in a file, if it is valid.
fn checked(path: &Path) -> Result<Vec<Point>> {
    let (lines, route): (Vec<_>, Vec<_>) =
        read_route(&input::read(path)?).map_err(|error| error.at(path.display()))?.into_iter().unzip();
    validate(&route).map(|()| route).map_err(|fault| {
        let error = Error::failed(fault.cause);
        match fault.at {
            Some(at) => error.at(format_args!("invalid at coordinate {}, line {}", at + 1, lines[at])),
            None => error.at("invalid"),
        }
    })
}
