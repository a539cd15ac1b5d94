//! `chesswalk graph`

use chesswalk::{GraphFormat, Result};

use super::console::{Output, set_quiet};
use super::problem::{BoardArgs, ProblemArgs};

/// Write the graph of a piece's moves on a board, for other tools
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk graph 8x8
  chesswalk graph 6x6 --piece bishop --colour dark --format graph6")]
pub(super) struct Graph {
    #[command(flatten)]
    board: BoardArgs,
    /// DIMACS and graph6 number the squares rank by rank, from a1
    #[arg(long, value_enum, default_value = "edges")]
    format: GraphFormat,
    #[command(flatten)]
    problem: ProblemArgs,
}

impl Graph {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let problem = self
            .problem
            .problem(None, self.board.sides(), &Default::default())?;
        // Nothing is counted, so the board is not announced.
        set_quiet(true);
        let graph = problem.to_graph(self.board.board(&problem)?)?;
        out.bytes(graph.write(self.format)?.as_bytes())
    }
}
