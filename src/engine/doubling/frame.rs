//! The working memory of one node of the recursion: its children, and its lists as masks.

use derive_where::derive_where;

use super::deal::Children;
use super::list::{Entry, Halves, Lists, Reach, merge_runs};
use super::set::{DoubleMask, Mask, PADDING_RANK, SquareSet};

/// The buffers of one node, kept for the next node at the same depth.
#[derive_where(Default)]
pub(super) struct Frame<S, R> {
    pub children: [Children<S, R>; 2],
    /// For each half, the ranks that it has.
    seen: [Vec<bool>; 2],
    /// Each rank's bit in the masks. All zero between nodes.
    bits: Vec<u64>,
    /// The ranks in use past the masks.
    pub present: Vec<usize>,
    pub masks: [Vec<Entry<Mask, R>>; 2],
}

impl<S: SquareSet, R: Reach> Frame<S, R> {
    /// Deals each half's children, whose ranks are below `end`.
    pub fn deal(
        &mut self,
        lists: Lists<'_, S, R>,
        end: usize,
        mut deal: impl FnMut(&[Entry<S, R>], &mut Children<S, R>),
    ) {
        self.children
            .iter_mut()
            .for_each(|children| children.make_room(end.max(64)));
        lists
            .iter()
            .zip(&mut self.children)
            .for_each(|(list, children)| deal(list, children));
    }

    pub fn child(&self, rank: usize, twin: bool) -> Lists<'_, S, R> {
        let [first, second] = &self.children;
        Halves {
            first: &first.by_rank[rank],
            second: (!twin).then(|| &second.by_rank[rank][..]),
        }
    }

    /// Keeps the room of a child if it is no larger than this.
    pub fn clear(&mut self, rank: usize, most_kept_bytes: usize) {
        for children in &mut self.children {
            let list = &mut children.by_rank[rank];
            // Keeping the room of every long child would add up to far more than is ever in use.
            if list.capacity() > most_kept_bytes / size_of::<Entry<S, R>>() {
                *list = Vec::new()
            } else {
                list.clear()
            }
        }
    }

    /// Fills `masks` with the lists cut down to the first squares that both halves have. Returns
    /// the rank where the cut falls, and leaves in `present` the ranks in use from there on.
    pub fn cut_to_masks(&mut self, lists: Lists<'_, S, R>, end: usize) -> usize {
        let longest = S::longest(lists.iter().flat_map(|list| list.iter().map(|entry| entry.set)));
        let table_len = end.max(PADDING_RANK + 1);
        for (list, seen) in lists.iter().zip(&mut self.seen) {
            seen.resize(seen.len().max(table_len), false);
            seen[..end].fill(false);
            list.iter()
                .for_each(|entry| entry.set.visit(longest, |rank| seen[rank] = true));
        }
        self.bits.resize(self.bits.len().max(table_len), 0);
        let first = &self.seen[0][..end];
        let second = &self.seen[usize::from(lists.second.is_some())][..end];
        let mut floor = 0;
        let mut bit = 1_u64 << 63;
        while floor < end && bit != 0 {
            let shared = first[floor] & second[floor];
            self.bits[floor] = std::hint::select_unpredictable(shared, bit, 0);
            bit >>= u32::from(shared);
            floor += 1;
        }
        self.present.clear();
        self.present
            .extend((floor..end).filter(|&rank| first[rank] | second[rank]));
        for (list, masks) in lists.iter().zip(&mut self.masks) {
            let mask = |set: S| {
                let mut mask = 0;
                set.visit(longest, |rank| mask |= self.bits[rank]);
                Mask(mask)
            };
            masks.clear();
            masks.extend(list.iter().map(|e| Entry {
                reach: e.reach,
                set: mask(e.set),
                weight: e.weight,
            }));
            if !self.present.is_empty() {
                merge_runs(masks);
            }
        }
        self.bits[..floor].fill(0);
        floor
    }
}

impl<R: Reach> Frame<DoubleMask, R> {
    /// As `cut_to_masks`, with the cut at rank 64.
    pub fn cut_to_first_words(&mut self, lists: Lists<'_, DoubleMask, R>) -> usize {
        let mut later = 0;
        for (list, masks) in lists.iter().zip(&mut self.masks) {
            masks.clear();
            masks.extend(list.iter().map(|&Entry { reach, set, weight }| {
                let [first, second] = set.words();
                later |= second.0;
                Entry {
                    reach,
                    set: first,
                    weight,
                }
            }));
            if later != 0 {
                merge_runs(masks);
            }
        }
        self.present.clear();
        self.present.extend(Mask(later).ranks().map(|rank| 64 + rank));
        64
    }
}
