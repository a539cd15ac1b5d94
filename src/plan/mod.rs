//! Planning: a function from a request, and what is known, to a list of jobs. It reads no clock and no
//! file, so every machine with the same limits makes the same plan.

mod checks;
mod choice;
mod contest;
mod extension;
mod limits;
mod planner;
mod request;
mod shard;
mod strips;
mod sweeps;

pub(crate) use checks::{second_count, spot_check, with_checks};
pub use choice::Engine;
pub(crate) use extension::{confirmed_terms, following_antidiagonal, term, terms};
pub use limits::Limits;
pub(crate) use planner::{Planner, PricedJob, total_seconds};
pub use request::Request;
pub(crate) use request::{Plan, Situation};
pub(crate) use shard::Assignment;
pub use shard::Shard;

use crate::error::Result;
use crate::table::{Method, Quantity};

/// Less memory than this may slow a job down.
const AMPLE_MEMORY: u64 = 1 << 40;
/// A job that the memory limit slows by more than this factor, to more than these seconds, gets a warning.
const NOTABLE_SLOWING: f64 = 10.0;
const NOTABLE_SECONDS: f64 = 10.0;

/// The jobs that a request comes to.
pub(crate) fn plan(planner: &Planner<'_>, request: &Request, situation: &Situation<'_>) -> Result<Plan> {
    let ledger = situation.ledger;
    if request.extend {
        return extension::plan(planner, request, situation);
    }
    let mut plan = Plan {
        request: request.clone(),
        threads: situation.threads,
        jobs: Vec::new(),
        done_units: None,
    };
    if let Some(earlier) = situation
        .earlier
        .filter(|earlier| earlier.resumes(request, ledger, planner.memory))
    {
        let left = earlier
            .jobs
            .iter()
            .filter(|priced| request.shard.is_some() || !ledger.has(priced.job));
        plan.jobs = left.map(|priced| planner.with_saved_work(*priced)).collect();
        return Ok(plan);
    }
    let wanted = request.selection.quantities(ledger.problem());
    plan.jobs = planner.jobs(&wanted)?;
    if request.double_check {
        plan.jobs = with_checks(planner, ledger, &wanted, &plan.jobs)?;
    }
    if request.selection.antidiagonals > 0 {
        extension::sort_by_first_term(&mut plan.jobs, ledger, &wanted);
    }
    plan.jobs.extend(checks::spot_checks(planner, ledger, request)?);
    Ok(plan)
}

/// A warning, if more memory would make these jobs for the wanted quantities far quicker.
pub(crate) fn memory_warning(
    planner: &Planner<'_>,
    wanted: &[Quantity],
    jobs: &[PricedJob],
) -> Option<String> {
    let seconds = total_seconds(jobs);
    // A transfer is either refused or at its full speed.
    let is_all_transfers = jobs.iter().all(|priced| priced.job.method == Method::Transfer);
    if seconds < NOTABLE_SECONDS || planner.memory >= AMPLE_MEMORY || is_all_transfers {
        return None;
    }
    let ample = Planner {
        memory: AMPLE_MEMORY,
        ceiling: seconds / NOTABLE_SLOWING,
        ..*planner
    }
    .jobs(wanted)
    .ok()?;
    let factor = seconds / total_seconds(&ample);
    let bytes = ample
        .iter()
        .map(|priced| priced.price.cost.bytes)
        .fold(0.0, f64::max);
    (factor > NOTABLE_SLOWING && bytes > planner.memory as f64).then(|| {
        format!(
            "the memory limit of {} makes this about {factor:.0} times slower than {} would",
            bytesize::ByteSize(planner.memory),
            bytesize::ByteSize(bytes as u64)
        )
    })
}
