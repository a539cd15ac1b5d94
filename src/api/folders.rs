//! Work that is saved: planning, running, merging and verifying.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Counter;
use crate::error::Result;
use crate::plan::Request;
use crate::run::{Forecast, Outcome, Session};
use crate::store::ResultsFolder;
use crate::verify::{Report, Subject};

impl Counter {
    /// The jobs that [`Self::run`] would do in a folder, or in a new one. Nothing is written.
    pub fn plan(&self, request: &Request, dir: Option<&Path>) -> Result<Forecast> {
        // The time limit is the run's, and does not cut the planning short.
        let mut untimed = self.options.clone();
        untimed.time_limit = None;
        let mut session = Session::in_folder(&self.problem, &untimed, dir)?;
        session.options.time_limit = self.options.time_limit;
        session.pool = session.limits.on_real_cores().pool()?;
        session.forecast(request, dir)
    }

    /// Fills a folder, saving the work as it goes. After any interruption the same call carries on.
    pub fn run(&self, request: &Request, dir: &Path) -> Result<Outcome> {
        Session::in_folder(&self.problem, &self.options, Some(dir))?.fill(request, dir)
    }

    /// Combines shards, or any folders of one problem, into `out`. The problem is theirs, not the counter's.
    ///
    /// # Errors
    /// If work is missing, or was to be double-checked and is not. `out` then keeps all that there was.
    pub fn merge(&self, out: &Path, dirs: &[PathBuf]) -> Result<ResultsFolder> {
        self.options.merge(out, dirs)
    }

    /// Checks a folder or a file, whose problem is its own. The checks that count spend about `budget` of
    /// processor time, besides one pass for each whole column if `spot_check`.
    pub fn verify<'a>(&self, subject: &'a Subject, budget: Duration, spot_check: bool) -> Result<Report<'a>> {
        subject.verify(
            &Session::new(subject.problem(), &self.options)?,
            budget.as_secs_f64(),
            spot_check,
        )
    }
}
