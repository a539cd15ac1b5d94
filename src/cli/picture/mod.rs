//! Pictures: the table, a column, walks and counts on a board, and a bishop's route.

mod board;
mod route;
mod table;

pub(super) use board::starts_svg;
pub use board::walks_svg;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
pub(super) use route::{route_svg, route_text};
pub(super) use table::{column_svg, counts_svg, table_svg};

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const MOST_SQUARES: u128 = 128 * 128;
const INK: RGBColor = RGBColor(30, 30, 30);

/// An error unless a board can be drawn.
pub(super) fn check_flat(board: chesswalk::Board) -> chesswalk::Result<()> {
    if board.dimensions() > 2 || board.graph_number().is_some() {
        return Err(chesswalk::Error::input(format!(
            "only a flat board can be drawn, and {board} is not one"
        )));
    }
    if board.squares() > MOST_SQUARES {
        return Err(chesswalk::Error::limit(format!(
            "the limit for a picture is {MOST_SQUARES} squares"
        )));
    }
    Ok(())
}

pub(super) fn save(path: &std::path::Path, svg: &str) -> chesswalk::Result<()> {
    crate::store::save_file(path, svg.as_bytes())
}

/// From dark blue through green to yellow, rising evenly in lightness.
fn ramp(fraction: f64) -> RGBColor {
    let colorous::Color { r, g, b } = colorous::VIRIDIS.eval_continuous(fraction);
    RGBColor(r, g, b)
}

/// A line of text across the top, in a size that fits.
fn title(canvas: &Canvas<'_>, text: &str) -> Drawn {
    let width = canvas.dim_in_pixel().0;
    let shown = if text.chars().count() > 150 {
        text.chars().take(147).chain("...".chars()).collect()
    } else {
        text.to_owned()
    };
    let size = (19 * width / (10 * shown.chars().count() as u32)).min(24);
    canvas.draw_text(&shown, &font(size, &INK, HPos::Center), (width as i32 / 2, 24))
}

fn svg(size: (u32, u32), draw: impl FnOnce(&Canvas<'_>) -> Drawn) -> String {
    let mut text = String::new();
    let canvas = SVGBackend::with_string(&mut text, size).into_drawing_area();
    canvas
        .fill(&WHITE)
        .and_then(|()| draw(&canvas))
        .and_then(|()| canvas.present())
        .expect("drawing to memory does not fail");
    drop(canvas);
    text
}

/// Text that is centred on its position vertically.
fn font(size: u32, colour: &RGBColor, align: HPos) -> TextStyle<'static> {
    ("sans-serif", size)
        .into_font()
        .color(colour)
        .pos(Pos::new(align, VPos::Center))
}
