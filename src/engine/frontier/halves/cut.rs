//! A cut of the board into two halves that meet only on a separator.
//!
//! Every edge belongs to one half, and is decided in the earlier turn of its two squares there. A
//! square off the separator has one turn, in which it also decides its edge to the hub and whether
//! it is unused, and then leaves the frontier. A separator square has a turn in each half and stays;
//! it makes those two choices in the half that is its home.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::engine::frontier::places::Places;
use crate::graph::Square;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cut {
    /// By place. The squares that symmetry compares, and that slices fix, come first.
    pub separator: Vec<Square>,
    /// The turns of each half.
    pub orders: [Vec<Square>; 2],
    /// What the second half has of the separator: the edges between its squares, in both
    /// directions, and a loop at each square whose home it is.
    pub second: BTreeSet<[Square; 2]>,
    /// A group of symmetries that keep or exchange the halves, less the identity. Each is given by
    /// its images of the first places, as far as the group keeps which half has which edges there.
    pub symmetries: Vec<Vec<u8>>,
}

impl Cut {
    /// Puts the places in the order of a key, as far as the compared ones stay first and in orbits.
    pub(super) fn sort_places<K: Ord + Copy>(&mut self, key: impl Fn(Square) -> K) {
        let compared = self.symmetries.first().map_or(0, Vec::len);
        let mut places: Vec<usize> = (0..self.separator.len()).collect();
        places.sort_by_key(|&place| {
            let orbit = || {
                self.symmetries
                    .iter()
                    .filter_map(|images| images.get(place))
                    .map(|&at| at.into())
                    .chain([place])
            };
            let last = orbit().map(|at| key(self.separator[at])).max();
            (place >= compared, last, orbit().min(), key(self.separator[place]))
        });
        let moved = |old: u8| {
            places
                .iter()
                .position(|&place| place == usize::from(old))
                .expect("all are there") as u8
        };
        for images in &mut self.symmetries {
            *images = places[..compared]
                .iter()
                .map(|&place| moved(images[place]))
                .collect();
        }
        self.separator = places.iter().map(|&place| self.separator[place]).collect();
    }

    /// Sets of degree-one squares that a symmetry exchanges have equally many cycles, so only the
    /// least of each orbit is kept, and counts for all of it. This gives the size of the orbit of
    /// the first `places`, unless another in it is less.
    #[inline(always)]
    pub(super) fn orbit_size(&self, ones: Places, places: usize) -> Option<u8> {
        let mut fixing = 1;
        for images in &self.symmetries {
            let pairs = images
                .iter()
                .enumerate()
                .take(places)
                .take_while(|&(_, &image)| usize::from(image) < places);
            match pairs
                .map(|(place, image)| (ones >> place & 1, ones >> image & 1))
                .find(|(own, image)| own != image)
            {
                Some((own, image)) if image < own => return None,
                Some(_) => {}
                None => fixing += 1,
            }
        }
        Some((self.symmetries.len() as u8 + 1) / fixing)
    }

    /// The size of a slice's orbit, as far as all the first places have pins.
    pub(super) fn orbit_of(&self, pins: &[Pin]) -> Option<u8> {
        let degrees: Vec<Degree> = self.places().map_while(|site| degree_at(pins, site)).collect();
        let odd_places = (0..degrees.len()).filter(|&place| degrees[place] == Degree::One);
        self.orbit_size(odd_places.map(|place| 1 << place).sum(), degrees.len())
    }

    /// Each place as a site.
    pub(super) fn places(&self) -> impl Iterator<Item = Site> {
        self.separator
            .iter()
            .map(|&square| Site::in_the_end(square.into()))
    }

    /// The two slices that tell more of the first place at which the pins allow more than one degree.
    pub(super) fn at_next_place(&self, pins: &[Pin]) -> Option<[Vec<Pin>; 2]> {
        let is_open = |&site: &Site| degree_at(pins, site).is_none_or(|degree| degree == Degree::Even);
        self.places().find(is_open).map(|site| cut_at(pins, site))
    }
}

/// Where a degree can be fixed. Its values share the cycles out into slices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Site {
    pub square: usize,
    /// A half and a number of its turns; or none for the end, when the separator has the same
    /// parities in both halves.
    pub moment: Option<(usize, usize)>,
}

impl Site {
    pub fn in_the_end(square: usize) -> Self {
        Self { square, moment: None }
    }
}

/// What a pin allows at its site. In the end it is the first half's degree, and the second has the rest of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Degree {
    Zero,
    One,
    Two,
    Even,
}

impl Degree {
    pub fn of_parity(is_odd: bool) -> Self {
        if is_odd { Self::One } else { Self::Even }
    }

    /// The degrees that it allows in a half.
    pub fn allowed(self, half: usize) -> &'static [u8] {
        match (self, half) {
            (Self::Even, _) => &[0, 2],
            (Self::One, _) => &[1],
            (Self::Zero, 0) | (Self::Two, 1) => &[0],
            (Self::Zero | Self::Two, _) => &[2],
        }
    }
}

pub(crate) type Pin = (Site, Degree);

pub(super) fn degree_at(pins: &[Pin], site: Site) -> Option<Degree> {
    pins.iter().find(|pin| pin.0 == site).map(|pin| pin.1)
}

/// The two slices that tell more of the degree at a site, the larger first.
pub(super) fn cut_at(pins: &[Pin], site: Site) -> [Vec<Pin>; 2] {
    let degrees = match degree_at(pins, site) {
        None => [Degree::One, Degree::Even],
        Some(_) => [Degree::Two, Degree::Zero],
    };
    let others = pins.iter().copied().filter(|pin| pin.0 != site);
    degrees.map(|degree| others.clone().chain([(site, degree)]).collect())
}
