//! The GPU's kernels, on the best adapter there is. With no adapter at all, these tests fail.

use super::super::device::{Gpu, LEAF_ENTRIES};
use super::*;

/// The entries of a list and of a leaf. Short lists are cut into stems and rounds, and small leaves make deep levels.
const SIZES: [(u32, u32); 2] = [(1 << 20, LEAF_ENTRIES), (1 << 10, 4)];

fn with_gpu(test: impl FnOnce(&mut Gpu)) {
    let devices = Devices::new(Device::Gpu, None, u64::MAX, 1, false);
    let card = devices
        .open()
        .as_ref()
        .expect("the GPU tests need a Vulkan, Metal or Direct3D driver");
    test(&mut card.gpu.lock());
}

fn on_gpu(gpu: &mut Gpu, problem: &Problem, job: Job, sizes: (u32, u32)) -> (Vec<Partial>, Vec<BigUint>) {
    (gpu.most_entries, gpu.leaf) = sizes;
    let split = split(problem, job, u64::MAX);
    let partials = split
        .run_on_gpu(gpu, &split.units(), &Control::default())
        .unwrap();
    let components = Vec::from_iter(partials.iter().cloned().flat_map(Partial::into_components));
    (
        partials,
        counts(&split.finish(&Partial::of(&components)).unwrap()),
    )
}

#[test]
fn the_gpu_equals_the_naive_counter_on_any_problem() {
    with_gpu(|gpu| {
        let gpu = RefCell::new(gpu);
        proptest!(seeded(25), |(case in cases(), order in prop::sample::select(vec![Order::First, Order::Second]))| {
            let case = Case { closed: false, ..case };
            let problem = problem_of(&case);
            let board = board(case.size.0, case.size.1);
            let expected: Vec<BigUint> = case.walks().into_iter().map(Into::into).collect();
            for n in 1..=expected.len() {
                let found = |question| on_gpu(&mut gpu.borrow_mut(), &problem, by_doubling(question, order), SIZES[n / 2 % 2]).1;
                prop_assert_eq!(&found(Question::Cell { n: n as u64, board })[..], &expected[n - 1..n]);
                let pair = Question::Column { board, first: n as u64 - 1, last: n as u64 };
                if n > 1 && engines(&problem).quote(by_doubling(pair, order), u64::MAX, Look::FIRST).is_ok() {
                    prop_assert_eq!(&found(pair)[..], &expected[n - 2..n]);
                    prop_assert_eq!(&counts(&answer_to(&problem, pair, (Method::Doubling, order)))[..], &expected[n - 2..n]);
                }
            }
        });
    });
}

#[test]
fn the_gpu_equals_the_naive_counter_on_graphs_of_every_width_of_mask() {
    with_gpu(|gpu| {
        let mut random = crate::math::Random::new(7);
        for (vertices, is_directed) in [(20, true), (60, false), (100, true), (140, false), (256, true)] {
            // Every vertex is near every other, so that the masks are as wide as the graph.
            let moves_each = if is_directed { 4 } else { 2 };
            let mut edges = Vec::from_iter(
                (0..vertices * moves_each).map(|at| [at / moves_each, random.below(vertices)]),
            );
            edges.retain(|[from, to]| from != to);
            if !is_directed {
                edges.extend(edges.clone().into_iter().map(|[from, to]| [to, from]));
            }
            edges.sort_unstable();
            edges.dedup();
            let names = (0..vertices).map(|vertex| vertex.to_string()).collect();
            let problem =
                Problem::on_graphs(vec![NamedGraph::new(names, edges.iter().copied(), true).unwrap()]);
            let case = naive::GraphCase {
                vertices,
                arcs: edges,
                start: None,
                end: None,
                closed: false,
            };
            let expected = case.walks_up_to(8);
            for n in [7, 8] {
                let job = by_doubling(
                    Question::Cell {
                        n: n as u64,
                        board: Board::graph(1),
                    },
                    Order::First,
                );
                assert_eq!(
                    on_gpu(gpu, &problem, job, SIZES[n % 2]).1,
                    [expected[n - 1].into()],
                    "{vertices}"
                );
            }
        }
    });
}

#[test]
fn each_unit_has_the_same_value_on_both_devices_with_lists_of_any_size() {
    with_gpu(|gpu| {
        let from_a_corner = Problem::default().start("a1".parse().unwrap());
        for (problem, question) in [
            (
                &Problem::default(),
                Question::Column {
                    board: board(6, 6),
                    first: 14,
                    last: 15,
                },
            ),
            (
                &Problem::default(),
                Question::Cell {
                    n: 10,
                    board: board(16, 16),
                },
            ),
            (
                &from_a_corner,
                Question::Cell {
                    n: 13,
                    board: board(5, 6),
                },
            ),
        ] {
            let job = by_doubling(question, Order::First);
            let expected = partials(problem, job, u64::MAX).0;
            for sizes in [SIZES[0], (1 << 12, 16)] {
                assert_eq!(on_gpu(gpu, problem, job, sizes).0, expected, "{job} {sizes:?}");
            }
        }
    });
}

/// A rook on a ring of 18 squares moves anywhere, so three million half-walks merge into one entry.
#[test]
fn entries_that_are_too_heavy_to_merge_are_counted_exactly() {
    let rook = Piece::parse_moves("0,1 0,-1", true).unwrap();
    let ring = Problem::default().with_piece(rook).wrap(crate::board::Wrap::Y);
    let question = Question::Cell {
        n: 13,
        board: board(1, 18),
    };
    with_gpu(|gpu| {
        let found = on_gpu(gpu, &ring, by_doubling(question, Order::First), SIZES[0]).1;
        assert_eq!(found, [(6..=18_u32).product::<BigUint>()]);
    });
}

/// The figures of docs/performance.md. `WORK` gives the board's side, the odd length, and the entries of a list.
#[test]
#[ignore = "a measurement"]
fn counted_work() {
    let sizes = std::env::var("WORK").unwrap_or("9 15 50000".into());
    let sizes = Vec::from_iter(sizes.split(' ').map(|number| number.parse::<u32>().unwrap()));
    let knight = Context::default();
    let last = sizes[1].into();
    let board = Board::square(sizes[0].into());
    let first = last - 1;
    for question in [
        Question::Cell { n: last, board },
        Question::Column { board, first, last },
    ] {
        let split = knight
            .split_afresh(by_doubling(question, Order::First), u64::MAX)
            .unwrap();
        with_gpu(|gpu| {
            gpu.most_entries = sizes[2];
            gpu.work = Default::default();
            let partials = split.run_on_gpu(gpu, &split.units(), &knight.control()).unwrap();
            println!("{question}: {:?}", gpu.work);
            assert_eq!(partials[0], split.run(0, &knight.control()).unwrap());
        });
    }
}
