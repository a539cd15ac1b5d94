//! `chesswalk table`

use std::collections::{BTreeMap, BTreeSet};
use std::io::IsTerminal;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use num_bigint::BigUint;
use serde::Serialize;

use super::args::{range, up_to};
use super::console::Output;
use super::problem::PieceArgs;
use crate::error::Result;

/// Print a folder's table
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk table results
  chesswalk table results --rows 5..8 --max-k 6 --format json")]
pub(super) struct Table {
    /// The results folder
    dir: PathBuf,
    /// `grid` has a line for each n and a column for each k, as in the OEIS entry
    #[arg(long, value_enum, default_value_t = Format::Grid)]
    format: Format,
    /// Break the grid into blocks of this many characters [default: the terminal's width, or 120]
    #[arg(long, value_name = "N", value_parser = up_to::<1_000_000>)]
    width: Option<u64>,
    /// Only these rows
    #[arg(long, visible_alias = "row", value_name = "A..B", value_parser = range, allow_hyphen_values = true)]
    rows: Option<RangeInclusive<u64>>,
    /// Only these columns
    #[arg(long, visible_alias = "column", value_name = "A..B", value_parser = range, allow_hyphen_values = true)]
    columns: Option<RangeInclusive<u64>>,
    /// Only the first D antidiagonals
    #[arg(long, value_name = "D", value_parser = up_to::<1_000_000>)]
    antidiagonals: Option<u64>,
    /// Only the rows up to this one
    #[arg(long, value_name = "N", value_parser = up_to::<1_000_000>)]
    max_n: Option<u64>,
    /// Only the columns up to this one
    #[arg(long, value_name = "K", value_parser = up_to::<1_000_000>)]
    max_k: Option<u64>,
    #[command(flatten)]
    piece: PieceArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Grid,
    Csv,
    Json,
}

#[derive(Serialize)]
struct Cell {
    n: u64,
    k: u64,
    count: String,
}

impl Table {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let mut table = self.piece.read(&self.dir)?.cells;
        let within = |range: &Option<RangeInclusive<u64>>, last: Option<u64>, at| {
            range.as_ref().is_none_or(|range| range.contains(&at)) && last.is_none_or(|last| at <= last)
        };
        table.retain(|&(n, k), _| {
            within(&self.rows, self.max_n, n)
                && within(&self.columns, self.max_k, k)
                && within(&None, self.antidiagonals, n + k - 1)
        });
        let mut cells = table.iter().map(|(&(n, k), count)| Cell { n, k, count: count.to_string() });
        match self.format {
            Format::Grid => {
                let terminal = terminal_size::terminal_size().filter(|_| std::io::stdout().is_terminal());
                grid(
                    &table,
                    self.width.or(terminal.map(|(width, _)| width.0.into())).unwrap_or(120) as usize,
                    out,
                )
            }
            Format::Csv => out.line("n,k,count").and_then(|()| {
                cells.try_for_each(|Cell { n, k, count }| out.line(format_args!("{n},{k},{count}")))
            }),
            Format::Json => {
                let lines: Vec<_> =
                    cells.map(|cell| serde_json::to_string(&cell).expect("a cell is plain data")).collect();
                out.line(format_args!("[\n{}\n]", lines.join(",\n")))
            }
        }
    }
}

/// Blocks of whole columns, so that no line wraps and no number is cut.
fn grid(table: &BTreeMap<(u64, u64), BigUint>, width: usize, out: &mut Output) -> Result<()> {
    const LABEL: usize = 4;
    let (lengths, columns): (BTreeSet<u64>, BTreeSet<u64>) = table.keys().copied().unzip();
    let text = |n, k| table.get(&(n, k)).map_or_else(String::new, ToString::to_string);
    let mut blocks: Vec<Vec<(u64, usize)>> = Vec::new();
    for k in columns {
        let needed = 2 + lengths.iter().map(|&n| text(n, k).len()).fold(k.to_string().len(), usize::max);
        match blocks.last_mut() {
            Some(block) if LABEL + needed + block.iter().map(|&(_, width)| width).sum::<usize>() <= width => {
                block.push((k, needed))
            }
            _ => blocks.push(vec![(k, needed)]),
        }
    }
    for (at, block) in blocks.iter().enumerate() {
        let line = |label: String, cell: &dyn Fn(u64) -> String| {
            block
                .iter()
                .fold(format!("{label:>LABEL$}"), |line, &(k, width)| format!("{line}{:>width$}", cell(k)))
        };
        out.line(format_args!(
            "{}{}",
            if at == 0 { "" } else { "\n" },
            line("n\\k".into(), &|k| k.to_string())
        ))?;
        for &n in lengths.iter().filter(|&&n| block.iter().any(|&(k, _)| table.contains_key(&(n, k)))) {
            out.line(line(n.to_string(), &|k| text(n, k)).trim_end())?;
        }
    }
    Ok(())
}
