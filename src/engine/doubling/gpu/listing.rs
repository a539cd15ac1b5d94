//! From a stem to the sorted list of its half-walks' distinct sets.

use super::super::middle::Middle;
use super::stem::{Guide, Stem};
use super::{COUNTERS, Counting, GROUP, LISTED_ENTRIES, OVERFLOWED, SCAN_BLOCK, STATES_BY_DEPTH, words_for};
use crate::engine::device::{BYTES_PER_ENTRY, Buffer, Failure, MOST_ENTRIES};
use crate::graph::Square;

/// The moves from each square, and then for each move and set of open demands the squares worth landing on.
const TABLE: Buffer = ("table", 0);
const DEMANDS_MET: Buffer = ("demands met", 0);
/// The stem's followers, if only half of its half-walks are listed.
const FOLLOWERS: Buffer = ("followers", 0);
const SLOTS: Buffer = ("slots", 0);
/// The table grows twofold with each required square.
const MOST_REQUIRED: usize = 14;
/// The hash table is planned to be this full, and has so many slots for each half-walk if that is fewer.
const PLANNED_LOAD: f64 = 0.6;
const SLOTS_PER_HALF_WALK: f64 = 3.0;
const LEAST_SLOTS: u32 = 1 << 10;
/// A list has so many entries for each state of one depth. Then a dispatch has under 2^23 states, of 256 moves each.
const ENTRIES_PER_STATE: u32 = 16;
const SORT_BLOCK: u32 = 4096;

/// What stays the same while one half is listed.
struct Growth {
    moves: usize,
    most_steps: u32,
    /// Where each depth's useful squares start in the table, and how many there are.
    useful: [u32; 2],
    /// The last arguments of `insert`.
    insertion: [u32; 4],
}

impl Counting<'_> {
    /// Fills level 0, for as many of the stem's first ranks as fit. Returns how many ranks, and how many entries.
    pub(super) fn list(&mut self, middle: &Middle, stem: &mut Stem) -> Result<(usize, u32), Failure> {
        if stem.required.len() > MOST_REQUIRED {
            return Err(Failure::OutOfMemory);
        }

        let guides = Vec::from_iter(middle.halves().map(|half| Guide::new(middle, half, stem)));
        if !guides.iter().all(Guide::is_possible) {
            return Ok((stem.order.len(), 0));
        }
        let mut visits = vec![0.0; middle.graph.len()];
        let walks: f64 = guides.iter().map(|guide| guide.sample(&mut visits)).sum();
        stem.arrange(&visits);
        // The mean number of a half-walk's squares that a cut at each rank drops.
        let mut dropped = vec![visits.iter().sum::<f64>() / walks.max(1.0) - stem.required.len() as f64];
        for (rank, &square) in stem.order.iter().enumerate() {
            dropped.push(dropped[rank] - visits[usize::from(square)] / walks.max(1.0));
        }
        let images = stem.images(middle);
        let mut cut = stem.order.len();
        let mut wanted_room = ((SLOTS_PER_HALF_WALK * walks) as u32).max(LEAST_SLOTS);
        loop {
            while cut > 0
                && walks * (-self.merging * dropped[cut]).exp()
                    > PLANNED_LOAD * f64::from(self.most_slots(cut))
            {
                cut -= 1;
            }
            // The kernels know a leader by its follower, so the two stay together.
            cut -= usize::from(stem.is_follower(cut));
            let room = wanted_room.min(self.most_slots(cut));
            if stem.first_rank > 0 && cut <= stem.first_rank {
                return Ok((cut, 0));
            }
            self.work.half_walks += walks / f64::from(images);
            match self.fill(middle, &guides, stem, cut, room, images)? {
                Some(entries) => {
                    if walks > f64::from(self.most_entries) / 4.0 && dropped[cut] > 0.5 && entries > 0 {
                        self.merging = (walks / f64::from(entries)).ln() / dropped[cut];
                    }
                    return Ok((cut, entries));
                }
                None if room < self.most_slots(cut) => wanted_room = 8 * room,
                None if cut > 0 => cut -= cut.div_ceil(10),
                None => return Err(Failure::OutOfMemory),
            }
        }
    }

    /// A list of narrow keys has more entries in the same bytes.
    fn most_slots(&self, cut: usize) -> u32 {
        let bytes = u64::from(self.most_entries) * BYTES_PER_ENTRY;
        (bytes / u64::from(4 * (words_for(cut) + 2))).min(MOST_ENTRIES.into()) as u32
    }

    /// The number of entries, unless they overflow the room for them.
    fn fill(
        &mut self,
        middle: &Middle,
        guides: &[Guide<'_>],
        stem: &Stem,
        cut: usize,
        room: u32,
        images: u32,
    ) -> Result<Option<u32>, Failure> {
        let slots = room / images;
        let key_words = words_for(cut);
        // A square's bit is its rank, if it has one.
        let others = middle
            .graph
            .squares()
            .filter(|square| !stem.order.contains(square));
        let squares: Vec<Square> = stem.order.iter().copied().chain(others).collect();
        self.words = words_for(squares.len());
        let mut followers = stem.followers(self.words as usize);
        if images == 1 {
            followers.fill(0);
        }
        self.card.write(FOLLOWERS, 0, &followers)?;
        self.reserve(SLOTS, slots, key_words + 2)?;
        self.card.zero(COUNTERS, LISTED_ENTRIES..OVERFLOWED + 1)?;
        let met = |&square: &Square| u32::from(!guides[0].demands.leaves[usize::from(square)]);
        self.card
            .write(DEMANDS_MET, 0, &Vec::from_iter(squares.iter().map(met)))?;
        for guide in guides {
            let own = 1 << guide.half;
            let weights = match (middle.twin, guide.course.moves) {
                (true, 0) => 0b10,
                (true, _) => 0b1000 | u32::from(self.is_pair),
                (false, 0) => own,
                (false, _) => own << 2,
            };
            let growth = Growth {
                moves: guide.course.moves.max(1),
                most_steps: squares
                    .iter()
                    .map(|&square| guide.steps(square).len() as u32)
                    .max()
                    .unwrap_or(0)
                    .max(1),
                useful: [squares.len() as u32, u32::from(guide.demands.all) + 1],
                insertion: [slots, cut as u32, key_words, weights],
            };
            self.upload(guide, &squares, &followers)?;
            self.grow(&growth, 0, 1)?;
        }
        self.words = key_words;
        let [masks, weights] = self.reserve_list(0, room)?;
        self.run(
            "drain",
            slots.div_ceil(GROUP),
            &[slots, images],
            &[SLOTS, masks, weights, COUNTERS, FOLLOWERS],
        )?;
        let counters = self.read(COUNTERS, OVERFLOWED + 1)?;
        Ok((counters[OVERFLOWED] == 0).then_some(counters[LISTED_ENTRIES]))
    }

    /// The table, and the state of no moves. `squares` are in the order of their bits. No first move goes to one of
    /// the `followers`.
    fn upload(&mut self, guide: &Guide<'_>, squares: &[Square], followers: &[u32]) -> Result<(), Failure> {
        let words = self.words as usize;
        let mut table = Vec::new();
        let mut add_mask = |has: &dyn Fn(Square) -> bool| {
            let start = table.len();
            table.resize(start + words, 0);
            for bit in (0..squares.len()).filter(|&bit| has(squares[bit])) {
                table[start + bit / 32] |= 1 << (bit % 32);
            }
        };
        squares
            .iter()
            .for_each(|&from| add_mask(&|to| guide.steps(from).contains(&to)));
        for left in (0..guide.course.moves.max(1)).rev() {
            (0..=guide.demands.all).for_each(|demands| add_mask(&|to| guide.is_useful(to, demands, left)));
        }
        let start = squares
            .iter()
            .position(|&square| square == guide.course.start)
            .expect("every square has a bit");
        for (first_moves, followers) in table[start * words..].iter_mut().zip(followers) {
            *first_moves &= !followers;
        }
        self.card.write(TABLE, 0, &table)?;
        self.card.write(("visited", 0), 0, &vec![0; words])?;
        self.card.write(
            ("places", 0),
            0,
            &[start as u32 | u32::from(guide.demands.all) << 8],
        )?;
        self.card.write(COUNTERS, STATES_BY_DEPTH, &[1])
    }

    /// Finishes the states of a depth, of which there are at most so many. Their true number stays on the card,
    /// unless they have to be taken in chunks.
    fn grow(&mut self, growth: &Growth, depth: usize, mut states: u32) -> Result<(), Failure> {
        let useful = growth.useful[0] + depth as u32 * growth.useful[1];
        let (visited, places) = (("visited", depth), ("places", depth));
        if depth + 1 == growth.moves {
            let arguments = [&[depth as u32, useful], &growth.insertion[..]].concat();
            return self.run(
                "insert",
                states.div_ceil(GROUP),
                &arguments,
                &[visited, places, TABLE, SLOTS, COUNTERS, FOLLOWERS],
            );
        }
        let counter = STATES_BY_DEPTH + depth;
        let chunk = (self.most_entries / ENTRIES_PER_STATE / growth.most_steps).max(GROUP);
        if states > chunk {
            let counters = self.read(COUNTERS, counter + 1)?;
            states = if counters[OVERFLOWED] == 0 {
                counters[counter]
            } else {
                0
            };
        }
        for first in (0..states).step_by(chunk as usize) {
            let end = states.min(first + chunk);
            let most_grown = (end - first) * growth.most_steps;
            let new_visited = self.reserve(("visited", depth + 1), most_grown, self.words)?;
            let new_places = self.reserve(("places", depth + 1), most_grown, 1)?;
            self.card.zero(COUNTERS, counter + 1..counter + 2)?;
            let buffers = [
                visited,
                places,
                TABLE,
                DEMANDS_MET,
                new_visited,
                new_places,
                COUNTERS,
            ];
            self.run(
                "grow",
                (end - first).div_ceil(GROUP),
                &[depth as u32, first, end, useful],
                &buffers,
            )?;
            self.grow(growth, depth + 1, most_grown)?;
        }
        Ok(())
    }

    /// Sorts level 0 by its first `cut` ranks, so that it is a trie. A list that is one leaf's worth stays as it is.
    pub(super) fn sort(&mut self, entries: u32, cut: usize) -> Result<(), Failure> {
        if entries <= self.leaf {
            return Ok(());
        }
        let groups = entries.div_ceil(SORT_BLOCK);
        let counts = self.reserve(("digit counts", 0), GROUP * groups + SCAN_BLOCK, 1)?;
        let (masks, weights) = (("masks", 0), ("weights", 0));
        let [new_masks, new_weights] = self.reserve_list(1, entries)?;
        for byte in (0..cut.div_ceil(8) as u32).rev() {
            self.run("digits", groups, &[entries, byte], &[masks, counts])?;
            self.scan(counts, GROUP * groups, 0)?;
            self.run(
                "scatter",
                groups,
                &[entries, byte],
                &[masks, weights, counts, new_masks, new_weights],
            )?;
            self.card.swap(masks, new_masks);
            self.card.swap(weights, new_weights);
        }
        Ok(())
    }
}
