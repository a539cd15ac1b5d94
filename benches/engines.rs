//! One short job for each engine and form, on one thread, for comparing two builds.
//! `scripts/performance.sh` measures the long jobs.

use chesswalk::{Board, Counter, Engine, Piece};
use criterion::Criterion;

fn main() -> Result<(), chesswalk::Error> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let knight = |engine| Counter::new(Piece::default()).engine(engine).threads(1);
    let six = Board::new(6, 6)?;
    let eight = Board::new(8, 8)?;
    let strip = Board::new(4, 12)?;
    let mut bench = |name: &str, job: &dyn Fn() -> bool| {
        criterion.bench_function(name, |bencher| bencher.iter(|| assert!(job())));
    };
    bench("prefix/row 12", &|| knight(Engine::Prefix).row(12).is_ok());
    bench("prefix/n=13 on 6x6", &|| {
        knight(Engine::Prefix).count(13, six).is_ok()
    });
    bench("doubling/row 15", &|| knight(Engine::Doubling).row(15).is_ok());
    bench("doubling/row 16", &|| knight(Engine::Doubling).row(16).is_ok());
    bench("doubling/n=17 on 8x8", &|| {
        knight(Engine::Doubling).count(17, eight).is_ok()
    });
    bench("frontier/column 6x6", &|| {
        knight(Engine::Frontier).column(six, None).is_ok()
    });
    bench("frontier/column 4x12", &|| {
        knight(Engine::Frontier).column(strip, None).is_ok()
    });
    bench("passes/tours of 6x6", &|| {
        knight(Engine::Passes).count(36, six).is_ok()
    });
    bench("halves/total of 6x6", &|| {
        knight(Engine::Halves).total(six).is_ok()
    });
    bench("sparse/tours of 6x6", &|| {
        knight(Engine::Sparse).tours(six).is_ok()
    });
    bench("memo/n=12 on 6x6", &|| {
        knight(Engine::Memo).count(12, six).is_ok()
    });
    bench("transfer/total of 4x12", &|| {
        knight(Engine::Transfer).total(strip).is_ok()
    });
    let one_way = Counter::new(Piece::named("one-way-king-b")?).threads(1);
    bench("auto/row 25 of a one-way piece", &|| one_way.row(25).is_ok());
    criterion.final_summary();
    Ok(())
}
