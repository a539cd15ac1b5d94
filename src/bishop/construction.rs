//! The textbook route: step to the long diagonal, go down it to the corner, and follow one fixed
//! tour from there. It is legal from every start, but not the shortest from most.

use crate::graph::Point;

const TOUR: [(i32, i32); 17] = [
    (1, 1),
    (8, 8),
    (7, 7),
    (8, 6),
    (3, 1),
    (1, 3),
    (6, 8),
    (5, 7),
    (4, 8),
    (1, 5),
    (5, 1),
    (8, 4),
    (7, 3),
    (8, 2),
    (7, 1),
    (1, 7),
    (2, 8),
];

/// The route from a dark square, that square first.
pub fn construct(start: Point) -> Vec<Point> {
    let middle = (start.x + start.y) / 2;
    let mut route = vec![start, Point::new(middle, middle)];
    route.extend(TOUR.map(|(x, y)| Point::new(x, y)));
    route.dedup();
    route
}
