//! An instance, with what the engines have worked out about it. Planning asks about one board many
//! times, and counting asks again, so orders, cuts and trials are kept for as long as the request lasts.

use std::hash::Hash;
use std::sync::Arc;

use derive_where::derive_where;
use num_bigint::BigUint;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::doubling::DoublingModel;
use super::frontier::Searches;
use super::layered::SweepOrders;
use crate::engine::Job;
use crate::graph::{Instance, Square};

/// Values that are slow to find, by key. Two threads may find the same one at once.
#[derive_where(Default)]
pub(super) struct Cache<K, V>(Mutex<FxHashMap<K, V>>);

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.0.lock().get(key).cloned()
    }

    pub fn insert(&self, key: K, value: V) {
        self.0.lock().insert(key, value);
    }

    pub fn get_or_find(&self, key: K, find: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let found = find();
            self.insert(key, found.clone());
            found
        })
    }
}

/// The sizes at which engines change their ways. Tests pass lower ones, to reach that code with small jobs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Thresholds {
    pub doubling: DoublingModel,
    /// The sweep in halves splits its units while they take longer than this,
    pub slice_seconds: f64,
    /// unless that multiplies the work by more than this.
    pub most_repeated: f64,
    /// It cuts a unit or a slice that takes longer than this, even where that repeats much work.
    pub longest_slice_seconds: f64,
    /// It splits layers down to this size even where memory allows more: small ones are quicker.
    pub small_layer_bytes: f64,
    /// Layers get this much memory, whatever the limit.
    pub least_room: f64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            doubling: DoublingModel::CURRENT,
            slice_seconds: 10.0,
            longest_slice_seconds: 1500.0,
            most_repeated: 1.35,
            small_layer_bytes: 24e6,
            least_room: 4e6,
        }
    }
}

pub(super) struct Prepared {
    pub instance: Instance,
    pub thresholds: Thresholds,
    pub searches: Searches,
    pub sweep_orders: SweepOrders,
    /// The walks of each length, for the jobs whose trials finished.
    pub finished_trials: Cache<Job, Vec<BigUint>>,
    components: Cache<Vec<Square>, Arc<Self>>,
}

impl Prepared {
    pub fn new(instance: Instance, thresholds: Thresholds) -> Self {
        Self {
            instance,
            thresholds,
            searches: Searches::default(),
            sweep_orders: Cache::default(),
            finished_trials: Cache::default(),
            components: Cache::default(),
        }
    }

    pub fn component(&self, squares: &[Square]) -> Arc<Self> {
        self.components.get_or_find(squares.to_vec(), || {
            Arc::new(Self::new(self.instance.restricted(squares), self.thresholds))
        })
    }
}
