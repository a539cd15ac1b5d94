//! `chesswalk row`

use serde_json::json;

use super::console::{Output, inform};
use super::json::about;
use super::parsers::{MAX_TERMS, positive, up_to};
use super::problem::{PieceArgs, every_board};
use super::source::{AnswerArgs, value};
use chesswalk::Problem;
use chesswalk::{Error, Result};
use chesswalk::{Formula, Growth, Polynomial, Quantity, Selection};

/// Count the walks of N squares on every square board, as CSV
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk row 8
  chesswalk row 8 --formula
  chesswalk row 15 --plane
  chesswalk row 4 --piece rook --max-k 8")]
pub(super) struct Row {
    /// The squares in a walk
    #[arg(value_parser = positive, allow_negative_numbers = true)]
    n: u64,
    /// The last k [default: 3 past where the quadratic starts, and at least 30]
    #[arg(long, value_name = "K", value_parser = up_to::<MAX_TERMS>, allow_negative_numbers = true, group = "form")]
    max_k: Option<u64>,
    /// Print the row's formula in k as people write it, its generating function and its recurrence
    #[arg(long, group = "form")]
    formula: bool,
    /// Print the row's quadratic in k, always as a*k^2 + b*k + c, for scripts
    #[arg(long, group = "form")]
    polynomial: bool,
    /// Print the walks from one square of the endless board
    #[arg(long, group = "form")]
    plane: bool,
    #[command(flatten)]
    piece: PieceArgs,
    #[command(flatten)]
    answer: AnswerArgs,
}

/// The last k of a row.
pub(super) fn max_k(problem: &Problem, n: u64, given: Option<u64>) -> Result<u64> {
    if problem.is_plain() {
        problem.check_on(problem.piece().board(1))?;
    }
    match given {
        None if !problem.has_plane() => Err(Error::input(format!(
            "the rows of the {problem} have no quadratic to end in; give `max_k`"
        ))),
        given => Ok(given.unwrap_or_else(|| Selection::default_max_k(problem.piece(), n))),
    }
}

impl Row {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let problem = Problem::from(self.piece.piece(self.answer.source.dir(), None)?);
        let n = self.n;
        let piece = problem.piece();
        if piece.slides() && (self.polynomial || self.plane) {
            return Err(Error::input(format!(
                "the {piece} slides, so it has no quadratic and no endless board; `formula` gives what it has"
            )));
        }
        if self.plane {
            inform(&problem.describe_on("the endless board"));
            return self.answer.print_one(Quantity::Plane { n }, &problem, out);
        }
        inform(&problem.describe_on(&every_board(&problem)));
        let growth = self.formula.then(|| Growth::of(piece, n)).transpose()?;
        let max_k = max_k(&problem, n, self.max_k.or(growth.map(Growth::last_k)))?;
        let cells = || (1..=max_k).map(|k| Quantity::in_table(piece, n, k));
        // A few small boards may be cheaper one by one than the whole row is.
        let wanted: Vec<Quantity> = if self.max_k.is_some() || piece.slides() {
            cells().collect()
        } else {
            // A published total on the endless board does not confirm the row's cells.
            let to_confirm = cells().filter(|_| self.answer.source.counting.double_check);
            to_confirm.chain([Quantity::Row { n }]).collect()
        };
        let known = self.answer.source.values(&problem, &wanted)?;
        let counts = || (1_u64..).zip(cells().map(|cell| value(&known, cell)));
        let (mut fields, lines) = if let Some(growth) = growth {
            let formula = Formula::new(
                growth,
                &counts().map(|(_, count)| count.into()).collect::<Vec<_>>(),
            )?;
            let others = [
                format!("G.f.: {}", formula.generating_function),
                formula.recurrence.clone(),
            ];
            (json!(formula), [&formula.formulas[..], &others].concat())
        } else if self.polynomial {
            let row = known.row(n).expect("the row was wanted");
            let polynomial = row.polynomial();
            let mut fields = json!({"from_k": polynomial.from_k});
            for (name, coefficient) in Polynomial::names(piece.dimensions())
                .iter()
                .zip(&polynomial.coefficients)
            {
                fields[name] = coefficient.to_string().into();
            }
            (fields, vec![polynomial.to_string()])
        } else if self.answer.format.is_json() {
            let cell = |(k, count): (u64, num_bigint::BigUint)| json!({"k": k, "board": piece.board(k).to_string(), "count": count.to_string()});
            (
                json!({"counts": counts().map(cell).collect::<Vec<_>>()}),
                Vec::new(),
            )
        } else {
            out.line("n,k,count")?;
            return counts().try_for_each(|(k, count)| out.line(format_args!("{n},{k},{count}")));
        };
        fields["n"] = n.into();
        if self.answer.format.is_json() {
            out.json(&about(&problem, None, fields))
        } else {
            lines.iter().try_for_each(|line| out.line(line))
        }
    }
}
