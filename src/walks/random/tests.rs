//! The ways of drawing that small boards never need, each chosen by hand.

use super::*;

const DRAWS_OF_EACH: usize = 40;

/// `tours` is the known number.
fn assert_uniform(problem: &Problem, board: Board, tours: usize, way: impl Fn(&Drawer<'_>) -> Drawing) {
    let session = Session::new(problem, &Options::default()).unwrap();
    let instance = problem.instance(board).unwrap();
    let mut drawer = Drawer::new(&session, board, &instance, board.squares() as u64).unwrap();
    drawer.way = way(&drawer);
    let mut random = Random::new(1);
    let mut times: BTreeMap<Vec<Square>, f64> = BTreeMap::new();
    for _ in 0..DRAWS_OF_EACH * tours {
        *times
            .entry(drawer.draw(&mut random).unwrap().unwrap())
            .or_default() += 1.0;
    }
    assert_eq!(times.len(), tours);
    let expected = DRAWS_OF_EACH as f64;
    let chi_squared: f64 = times
        .values()
        .map(|times| (times - expected).powi(2) / expected)
        .sum();
    assert!(
        chi_squared < tours as f64 + 5.0 * (2.0 * tours as f64).sqrt(),
        "{chi_squared}"
    );
}

#[test]
fn tours_from_covers_are_uniform() {
    let by_covers =
        |drawer: &Drawer<'_>| Drawing::Covers(drawer.covers(&mut Random::new(0)).unwrap().unwrap().into());
    let problem = Problem::default().closed();
    assert_uniform(&problem, "3x12".parse().unwrap(), 352, by_covers);
    assert_uniform(&problem, "5x6".parse().unwrap(), 16, by_covers);
}

#[test]
fn tours_from_counting_are_uniform() {
    let by_counting = |drawer: &Drawer<'_>| {
        Drawing::Counting(
            drawer.count(drawer.session.problem(), drawer.n).unwrap(),
            BTreeMap::new(),
        )
    };
    assert_uniform(&Problem::default(), "3x4".parse().unwrap(), 16, by_counting);
    assert_uniform(
        &Problem::default().closed(),
        "5x6".parse().unwrap(),
        16,
        by_counting,
    );
}
