//! `chesswalk table`

use std::collections::{BTreeMap, BTreeSet};
use std::io::IsTerminal;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use num_bigint::BigUint;

use super::console::Output;
use super::parsers::{Sizes, range, sizes, up_to};
use super::problem::PieceArgs;
use chesswalk::{Result, ResultsFolder, View};

/// Print a folder's table, and its tours and totals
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
    #[arg(long, visible_alias = "column", value_name = "A..B", value_parser = sizes, allow_hyphen_values = true)]
    columns: Option<Sizes>,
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

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Grid,
    Csv,
    Json,
}

/// The files that hold counts outside the table, if they have any.
pub(super) fn other_counts(folder: &ResultsFolder) -> Vec<View> {
    let holds_counts = |view: &View| {
        view.file != "table.csv"
            && view
                .columns
                .last()
                .is_some_and(|last| ["count", "tours", "total"].contains(last) || view.columns[0] == "steps")
    };
    folder
        .views()
        .into_iter()
        .filter(|view| holds_counts(view) && !view.rows.is_empty())
        .collect()
}

/// Prints those files one after another, or in JSON as one list. Counts stay strings there.
fn print_views(views: &[View], format: Format, out: &mut Output) -> Result<()> {
    let mut objects = Vec::new();
    for (at, view) in views.iter().enumerate() {
        let header: Vec<String> = view.columns.iter().map(ToString::to_string).collect();
        if at > 0 && format != Format::Json {
            out.line("")?;
        }
        match format {
            Format::Grid => out.columns(&[&[header], &view.rows[..]].concat(), 0..view.columns.len())?,
            Format::Csv => out.bytes(&view.render())?,
            Format::Json => objects.extend(view.rows.iter().map(|row| {
                let (count, keys) = row.split_last().expect("a row has a count");
                let keys: String = header
                    .iter()
                    .zip(keys)
                    .map(|(name, key)| format!(r#""{name}":{key},"#))
                    .collect();
                format!(r#"{{{keys}"{}":"{count}"}}"#, header[row.len() - 1])
            })),
        }
    }
    if format == Format::Json {
        out.line(format_args!("[\n{}\n]", objects.join(",\n")))
    } else {
        Ok(())
    }
}

impl Table {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let folder = self.piece.read(&self.dir)?;
        let others = other_counts(&folder);
        if folder.cells().is_empty() && !others.is_empty() {
            return print_views(&others, self.format, out);
        }
        let columns = self
            .columns
            .as_ref()
            .map(|sizes| {
                sizes
                    .0
                    .iter()
                    .map(|size| size.column(folder.problem().piece()))
                    .collect::<Result<Vec<_>>>()
            })
            .transpose()?;
        let mut table = folder.cells().clone();
        let within = |range: &Option<RangeInclusive<u64>>, last: Option<u64>, at| {
            range.as_ref().is_none_or(|range| range.contains(&at)) && last.is_none_or(|last| at <= last)
        };
        table.retain(|&(n, k), _| {
            within(&self.rows, self.max_n, n)
                && columns.as_ref().is_none_or(|columns| columns.contains(&k))
                && within(&None, self.max_k, k)
                && within(&None, self.antidiagonals, n + k - 1)
        });
        if self.format != Format::Grid {
            let mut view = folder.views().swap_remove(0);
            view.rows = Vec::from_iter(
                table
                    .iter()
                    .map(|((n, k), count)| vec![n.to_string(), k.to_string(), count.to_string()]),
            );
            return print_views(&[view], self.format, out);
        }
        let terminal = terminal_size::terminal_size().filter(|_| std::io::stdout().is_terminal());
        grid(
            &table,
            self.width
                .or(terminal.map(|(width, _)| width.0.into()))
                .unwrap_or(120) as usize,
            out,
        )?;
        if others.is_empty() || table.len() < folder.cells().len() {
            return Ok(());
        }
        out.line("")?;
        print_views(&others, Format::Grid, out)
    }
}

/// Blocks of whole columns, so that no line wraps and no number is cut.
fn grid(table: &BTreeMap<(u64, u64), BigUint>, width: usize, out: &mut Output) -> Result<()> {
    const LABEL: usize = 4;
    let (lengths, columns): (BTreeSet<u64>, BTreeSet<u64>) = table.keys().copied().unzip();
    let text = |n, k| table.get(&(n, k)).map_or_else(String::new, ToString::to_string);
    let mut blocks: Vec<Vec<(u64, usize)>> = Vec::new();
    for k in columns {
        let needed = 2 + lengths
            .iter()
            .map(|&n| text(n, k).len())
            .fold(k.to_string().len(), usize::max);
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
                .fold(format!("{label:>LABEL$}"), |line, &(k, width)| {
                    format!("{line}{:>width$}", cell(k))
                })
        };
        out.line(format_args!(
            "{}{}",
            if at == 0 { "" } else { "\n" },
            line("n\\k".into(), &|k| k.to_string())
        ))?;
        for &n in lengths
            .iter()
            .filter(|&&n| block.iter().any(|&(k, _)| table.contains_key(&(n, k))))
        {
            out.line(line(n.to_string(), &|k| text(n, k)).trim_end())?;
        }
    }
    Ok(())
}
