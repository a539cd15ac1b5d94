//! Planning: a function from a request, and what is known, to a list of jobs. It reads no clock and no
//! file, so every machine with the same limits makes the same plan.

mod checks;
mod contest;
mod cover;
mod extension;
mod limits;
mod planner;
mod request;
mod shard;

use bytesize::ByteSize;
pub(crate) use checks::{second_count, spot_check, with_checks};
pub(crate) use extension::{Extension, new_confirmed_terms, term, terms};
pub use limits::Limits;
pub(crate) use planner::{Planner, PricedJob, total_seconds};
pub use request::Request;
pub(crate) use request::{Plan, Situation};
pub(crate) use shard::Assignment;
pub use shard::Shard;

use crate::engine::EngineChoice;
use crate::error::Result;
use crate::table::{Quantity, Selection};

/// Less memory than this may slow a job down.
const AMPLE_MEMORY: u64 = 1 << 40;
/// A job that the memory limit slows by more than this factor, to more than these seconds, gets a warning.
const NOTABLE_SLOWING: f64 = 10.0;
const NOTABLE_SECONDS: f64 = 10.0;

/// The jobs that a request comes to. Those of the folder's unfinished plan are kept if they still serve.
pub(crate) fn plan(
    planner: &Planner<'_>,
    request: &Request,
    situation: &Situation<'_>,
) -> Result<(Plan, Option<String>)> {
    let ledger = situation.ledger;
    let mut plan = Plan {
        request: request.clone(),
        threads: situation.threads,
        jobs: Vec::new(),
        done_units: None,
    };
    let kept = situation
        .earlier
        .map_or_else(Vec::new, |earlier| earlier.jobs_to_keep(request, ledger, planner));
    if request.extend {
        let extension = Extension {
            planner: *planner,
            ledger,
            double_check: request.double_check,
        };
        let (jobs, antidiagonals) = extension.plan(
            &kept,
            situation
                .seconds
                .map(|seconds| seconds * situation.threads as f64),
        )?;
        plan.request.selection = Selection {
            antidiagonals,
            ..Selection::default()
        };
        return Ok((Plan { jobs, ..plan }, None));
    }
    let wanted = [
        situation.quantities,
        &request.selection.quantities(ledger.problem()),
    ]
    .concat();
    let open = Vec::from_iter(
        wanted
            .iter()
            .copied()
            .filter(|&quantity| !cover::is_settled_by(&kept, quantity)),
    );
    let new = match planner.jobs(&open) {
        // Earlier runs may have asked for what only another engine counts.
        Err(_) if request.resume => Planner {
            engine: EngineChoice::Auto,
            ..*planner
        }
        .jobs(&open)?,
        jobs => jobs?,
    };

    plan.jobs = [&kept[..], &new].concat();
    if request.double_check {
        plan.jobs = with_checks(planner, ledger, &wanted, &plan.jobs)?;
    }
    if request.selection.antidiagonals > 0 && !new.is_empty() {
        extension::sort_by_first_term(&mut plan.jobs, ledger, &wanted);
    }
    let spot_checks = checks::spot_checks(planner, ledger, request)?.into_iter();
    plan.jobs.extend(spot_checks.filter(|check| {
        kept.iter()
            .all(|priced| priced.job.question != check.job.question)
    }));
    Ok((plan, memory_warning(planner, &open, &new)))
}

/// A warning, if more memory would make these jobs for the wanted quantities far quicker.
fn memory_warning(planner: &Planner<'_>, wanted: &[Quantity], jobs: &[PricedJob]) -> Option<String> {
    let seconds = total_seconds(jobs);
    if seconds < NOTABLE_SECONDS || planner.memory >= AMPLE_MEMORY {
        return None;
    }
    let ample = Planner {
        memory: AMPLE_MEMORY,
        ceiling: seconds / NOTABLE_SLOWING,
        ..planner.rough()
    }
    .jobs(wanted)
    .ok()?;
    let factor = seconds / total_seconds(&ample);
    let bytes = ByteSize(ample.iter().map(|priced| priced.price.cost.bytes as u64).max()?);
    let limit = ByteSize(planner.memory);
    (factor > NOTABLE_SLOWING && bytes > limit).then(|| {
        format!("the memory limit of {limit} makes this about {factor:.0} times slower than {bytes} would")
    })
}
