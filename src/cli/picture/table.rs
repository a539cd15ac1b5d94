//! The table as a heat map of log10 T(n,k), the growth of its columns with n, and one column alone.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Canvas, Drawn, INK, font, ramp, svg, title};
use chesswalk::ResultsFolder;
use chesswalk::oeis::entries_of;
use chesswalk::{Problem, Quantity, View};

/// Columns past this would be too narrow to see.
const MAX_K: u64 = 64;
const ZERO: RGBColor = RGBColor(222, 222, 222);
const OUTLINE: RGBColor = RGBColor(225, 30, 40);

/// log10 of each cell by (n, k); none where it is zero.
type Logs = BTreeMap<(u64, u64), Option<f64>>;

fn log10(count: &BigUint) -> Option<f64> {
    let digits = count.to_string();
    let leading: f64 = format!("0.{digits}")
        .parse()
        .ok()
        .filter(|&leading| leading > 0.0)?;
    Some(leading.log10() + digits.len() as f64)
}

/// The cells that an entry about the folder's problem has published.
fn published(folder: &ResultsFolder) -> BTreeSet<(u64, u64)> {
    let quantities = entries_of(folder.problem()).flat_map(|entry| entry.quantities(entry.published_terms()));
    let cell = |quantity: Quantity| quantity.place_in_table(folder.problem().piece());
    quantities
        .filter_map(cell)
        .filter(|cell| folder.cells().contains_key(cell))
        .collect()
}

/// One column as bars, on a scale of digits.
pub(in crate::cli) fn column_svg(folder: &ResultsFolder, k: u64) -> String {
    let column: Vec<_> = folder.cells().iter().filter(|(cell, _)| cell.1 == k).collect();
    let published = published(folder);
    let last = column.last().map_or(1, |(cell, _)| cell.0);
    let top = column
        .iter()
        .filter_map(|(_, count)| log10(count))
        .fold(1.0, f64::max)
        .ceil();
    svg((1000, 480), |canvas| {
        let problem = folder.problem();
        let board = folder.problem().piece().board(k);
        title(
            canvas,
            &format!("Self-avoiding walks on the {board} board: {problem}"),
        )?;
        let is_whole = folder.column(board, None).is_some();
        let peak = match column.iter().max_by_key(|(_, count)| *count) {
            Some((cell, count)) if is_whole => format!("The most: {count} at n = {}", cell.0),
            _ => format!("{} of its {} lengths", column.len(), problem.squares(board)),
        };
        let area = canvas.margin(44, 6, 6, 12);
        let mut chart = panel(
            &area,
            &peak,
            ["n, the squares in a walk", "log10 of the count"],
            [0.3..last as f64 + 0.7, 0.0..top],
        )?;
        for (is_published, colour, label) in
            [(true, OUTLINE, "published"), (false, ramp(0.3), "counted here")]
        {
            let own = column
                .iter()
                .filter(|(cell, _)| published.contains(cell) == is_published);
            let bar = |&(&(n, _), count): &(&(u64, u64), _)| {
                Some(Rectangle::new(
                    [(n as f64 - 0.4, 0.0), (n as f64 + 0.4, log10(count)?)],
                    colour.filled(),
                ))
            };
            let bars: Vec<_> = own.filter_map(bar).collect();
            if !bars.is_empty() {
                chart
                    .draw_series(bars)?
                    .label(label)
                    .legend(move |(x, y)| Rectangle::new([(x, y - 7), (x + 14, y + 7)], colour.filled()));
            }
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .label_font(("sans-serif", 17))
            .draw()
    })
}

/// Counts outside the table, a panel for each file, in the order of its rows.
pub(in crate::cli) fn counts_svg(problem: &Problem, views: &[View]) -> String {
    const PANEL_HEIGHT: u32 = 420;
    svg((1000, 50 + PANEL_HEIGHT * views.len() as u32), |canvas| {
        title(canvas, &format!("Self-avoiding walks: {problem}"))?;
        for (view, area) in views
            .iter()
            .zip(canvas.margin(44, 6, 6, 12).split_evenly((views.len(), 1)))
        {
            let (name, keys) = view.columns.split_last().expect("a file has columns");
            let place = |row: &Vec<String>| {
                keys.iter()
                    .zip(row)
                    .map(|(key, value)| format!("{key} {value}"))
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            let logs = view.rows.iter().map(|row| log10(&row[keys.len()].parse().ok()?));
            let points: Vec<(f64, f64)> = (1..)
                .zip(logs)
                .filter_map(|(line, log)| Some((f64::from(line), log?)))
                .collect();
            let top = points.iter().map(|point| point.1).fold(1.0, f64::max).ceil();
            let caption = format!(
                "From {} to {}",
                place(&view.rows[0]),
                place(&view.rows[view.rows.len() - 1])
            );
            let mut chart = panel(
                &area,
                &caption,
                [&format!("row of {}", view.file), &format!("log10 of the {name}")],
                [0.5..view.rows.len() as f64 + 0.5, 0.0..top],
            )?;
            chart.draw_series(LineSeries::new(points, ramp(0.3).filled().stroke_width(2)).point_size(3))?;
        }
        Ok(())
    })
}

pub(in crate::cli) fn table_svg(results: &ResultsFolder) -> String {
    let piece = results.problem().piece();
    let last_k = results.cells().keys().map(|&(_, k)| k).min().unwrap_or(1) + MAX_K - 1;
    let logs: Logs = results
        .cells()
        .iter()
        .filter(|&(&(_, k), _)| k <= last_k)
        .map(|(&cell, count)| (cell, log10(count)))
        .collect();
    let published: BTreeSet<_> = published(results)
        .into_iter()
        .filter(|cell| logs.contains_key(cell))
        .collect();
    let top = logs
        .values()
        .flatten()
        .fold(1.0, |top: f64, &log| top.max(log))
        .ceil();
    let side = if piece.margin() == 0 {
        "k".into()
    } else {
        format!("k+{}", piece.margin())
    };
    svg((1240, 660), |canvas| {
        title(
            canvas,
            &format!(
                "T(n,k): walks of n squares on a board of side {side}, by the {}",
                results.problem()
            ),
        )?;
        let (left, right) = canvas.margin(48, 6, 6, 6).split_horizontally(690);
        let (map, key) = left.split_horizontally(580);
        heat_map(&map, &logs, &published, top)?;
        legend(
            &key,
            top,
            [logs.values().any(Option::is_none), !published.is_empty()],
        )?;
        growth(&right, &logs, top)
    })
}

fn extent(logs: &Logs) -> (f64, f64) {
    logs.keys().fold((1.0, 1.0), |(n, k): (f64, f64), cell| {
        (n.max(cell.0 as f64), k.max(cell.1 as f64))
    })
}

fn whole(value: &f64) -> String {
    if value.fract() == 0.0 {
        format!("{:.0}", value.abs())
    } else {
        String::new()
    }
}

/// Draws a panel's axes, and returns its chart. Rows run downwards by having negative heights.
fn panel<'a, 'b>(
    canvas: &'a Canvas<'b>,
    caption: &str,
    [x_name, y_name]: [&str; 2],
    ranges: [std::ops::Range<f64>; 2],
) -> Result<
    ChartContext<
        'a,
        SVGBackend<'b>,
        Cartesian2d<plotters::coord::types::RangedCoordf64, plotters::coord::types::RangedCoordf64>,
    >,
    DrawingAreaErrorKind<std::io::Error>,
> {
    let [x, y] = ranges;
    let mut chart = ChartBuilder::on(canvas)
        .caption(caption, ("sans-serif", 20))
        .margin(8)
        .x_label_area_size(46)
        .y_label_area_size(56)
        .build_cartesian_2d(x, y)?;
    let mut mesh = chart.configure_mesh();
    mesh.disable_mesh()
        .x_desc(x_name)
        .y_desc(y_name)
        .label_style(("sans-serif", 17))
        .x_label_formatter(&whole)
        .y_label_formatter(&whole)
        .draw()?;
    Ok(chart)
}

fn heat_map(canvas: &Canvas<'_>, logs: &Logs, published: &BTreeSet<(u64, u64)>, top: f64) -> Drawn {
    let (rows, columns) = extent(logs);
    let mut chart = panel(
        canvas,
        "The table",
        ["k", "n"],
        [0.5..columns + 0.5, -rows - 0.5..-0.5],
    )?;
    let corner = |(n, k): (u64, u64), right: f64, down: f64| (k as f64 + right - 0.5, 0.5 - n as f64 - down);
    chart.draw_series(logs.iter().map(|(&cell, log)| {
        Rectangle::new(
            [corner(cell, 0.0, 0.0), corner(cell, 1.0, 1.0)],
            log.map_or(ZERO, |log| ramp(log / top)).filled(),
        )
    }))?;
    for &(n, k) in published {
        let sides = [
            ((n - 1, k), [0., 0., 1., 0.]),
            ((n + 1, k), [0., 1., 1., 1.]),
            ((n, k - 1), [0., 0., 0., 1.]),
            ((n, k + 1), [1., 0., 1., 1.]),
        ];
        let outer = sides
            .into_iter()
            .filter(|(neighbour, _)| !published.contains(neighbour));
        chart.draw_series(outer.map(|(_, [a, b, c, d])| {
            PathElement::new(
                [corner((n, k), a, b), corner((n, k), c, d)],
                OUTLINE.stroke_width(2),
            )
        }))?;
    }
    Ok(())
}

/// The scale, and the keys of the zeros and of the published cells if there are any.
fn legend(canvas: &Canvas<'_>, top: f64, has: [bool; 2]) -> Drawn {
    const HEIGHT: i32 = 360;
    let label = |text: &str, at| canvas.draw_text(text, &font(17, &INK, HPos::Left), at);
    label("log10 T", (4, 46))?;
    for y in (0..HEIGHT).step_by(4) {
        canvas.draw(&Rectangle::new(
            [(4, 70 + y), (22, 75 + y)],
            ramp(1.0 - f64::from(y) / f64::from(HEIGHT)).filled(),
        ))?;
    }
    for tick in (0..=top as usize).step_by((top as usize).div_ceil(8)) {
        label(
            &tick.to_string(),
            (30, 70 + (f64::from(HEIGHT) * (1.0 - tick as f64 / top)) as i32),
        )?;
    }
    let keys = [
        (470, ZERO.filled(), "zero"),
        (500, OUTLINE.stroke_width(2), "published"),
    ];
    for ((y, style, text), _) in keys.into_iter().zip(has).filter(|(_, has)| *has) {
        canvas.draw(&Rectangle::new([(4, y - 9), (22, y + 9)], style))?;
        label(text, (30, y))?;
    }
    Ok(())
}

fn growth(canvas: &Canvas<'_>, logs: &Logs, top: f64) -> Drawn {
    let columns: Vec<u64> = logs
        .iter()
        .filter(|(_, log)| log.is_some())
        .map(|(&(_, k), _)| k)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    // The first columns differ most, so the later ones are thinned out.
    let shown: Vec<u64> = [0, 1, 2, 3, 4, 5, 7, 11, 19]
        .into_iter()
        .filter_map(|at| columns.get(at).copied())
        .collect();
    // The legend stands in the room to the right of the curves.
    let rows = extent(logs).0;
    let mut chart = panel(
        canvas,
        "Growth of the columns",
        ["n", "log10 T(n,k)"],
        [0.0..rows * 1.28 + 1.0, 0.0..top],
    )?;
    for (at, &k) in shown.iter().enumerate().rev() {
        let colorous::Color { r, g, b } = colorous::CATEGORY10[at];
        let colour = RGBColor(r, g, b);
        let points = logs
            .iter()
            .filter(|(cell, _)| cell.1 == k)
            .filter_map(|(&(n, _), &log)| Some((n as f64, log?)));
        let series =
            chart.draw_series(LineSeries::new(points, colour.filled().stroke_width(2)).point_size(2))?;
        series
            .label(format!("k = {k}"))
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(3)));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::LowerRight)
        .label_font(("sans-serif", 17))
        .draw()
}
