//! Pictures: the table, and a bishop's route.

mod route;
mod table;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
pub(super) use route::{route_svg, route_text, square_name};
pub(super) use table::table_svg;

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const INK: RGBColor = RGBColor(30, 30, 30);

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
    ("sans-serif", size).into_font().color(colour).pos(Pos::new(align, VPos::Center))
}
