//! `--format json`: one value that says what was counted. Counts are strings, so no reader rounds them.

use serde_json::{Value, json};

use chesswalk::{Board, Problem};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "csv")]
    Text,
    Json,
}

#[derive(clap::Args)]
#[command(next_help_heading = None)]
pub(super) struct FormatArgs {
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl FormatArgs {
    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }
}

/// The problem, the board if there is just one, and some more fields.
pub(super) fn about(problem: &Problem, board: Option<Board>, fields: Value) -> Value {
    let mut value = problem.to_json();
    let side = if problem.piece().margin() > 0 {
        "(k+2)"
    } else {
        "k"
    };
    let every_board = vec![side; problem.dimensions()].join("x");
    value["board"] = json!(board.map_or(every_board, |board| board.to_string()));
    if let (Value::Object(all), Value::Object(fields)) = (&mut value, fields) {
        all.extend(fields);
    }
    value
}
