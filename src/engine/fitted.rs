//! The times that the engines' prices are made of, in seconds on the reference core, a 2.4 GHz Zen 3. They decide
//! which engine counts and how a job is divided, and never a count. `scripts/fit.py` fits each module's scale.

pub(super) mod prefix {
    pub const SETUP_SECONDS: f64 = 2e-4;
    /// One step of the search: on the flat endless board, on any other, on a graph, and there for each move that it tries.
    pub const ENDLESS_STEP_SECONDS: f64 = 27e-9;
    pub const LATTICE_STEP_SECONDS: f64 = 40e-9;
    pub const STEP_SECONDS: f64 = 6e-9;
    pub const MOVE_SECONDS: f64 = 1.3e-9;
    /// With a goal, most moves are tested against it and few are counted in bulk.
    pub const MOVE_TO_GOAL_SECONDS: f64 = 5e-9;
}

/// `DoublingModel` says what each of these is.
pub(super) mod doubling {
    pub const HALF_WALK_SECONDS: [f64; 3] = [140e-9, 16e-9, 34e-9];
    pub const MIDDLE_SECONDS: f64 = 2e-4;
    pub const GRAPH_SECONDS: f64 = 40e-9;
    pub const LISTING_SECONDS: f64 = 8e-9;
    pub const SORTING_SECONDS: f64 = 40e-9;
    pub const RECURSION_SECONDS: [f64; 2] = [70e-9, 20e-9];
}

pub(super) mod lattice {
    /// To set up a square of the ball, and to count a class of half-walks of no moves.
    pub const SQUARE_SECONDS: f64 = 5e-6;
    pub const CLASS_SECONDS: f64 = 170e-9;
    /// What each move of the half-walks multiplies that by, and in a row by this as well.
    pub const GROWTH: f64 = 1.24;
    pub const GROWTH_FOR_BOXES: f64 = 1.5;
    pub const FACTOR_FOR_DISTANCES: f64 = 2.4;
    pub const FACTOR_FOR_POLYGONS: f64 = 0.6;
}

pub(super) mod frontier {
    pub const LAYER_SECONDS: f64 = 5e-6;
    /// For each residue of a state and of a block: the time alone, and more for each way to link the removed square.
    pub const STATE_SECONDS: [f64; 2] = [0.45e-9, 0.07e-9];
    pub const BLOCK_SECONDS: [f64; 2] = [20e-9, 3e-9];
    /// To group a block set with others, find its moves and allocate it, whatever its weights are.
    pub const BLOCK_SET_SECONDS: f64 = 0.5e-6;
}

pub(super) mod halves {
    pub const SECONDS_PER_TURN: f64 = 20e-6;
    pub const NS_PER_NEW_WORD: f64 = 4.9;
    pub const NS_PER_NEW_BLOCK: f64 = 70.0;
    pub const NS_PER_OLD_BLOCK: f64 = 210.0;
    pub const NS_PER_CHOICE_OF_WORD: f64 = 1.1;
    pub const NS_PER_CHOICE_OF_BLOCK: f64 = 90.0;
    pub const SECONDS_PER_JOINED_WORD: f64 = 11e-9;
}

pub(super) mod layered {
    /// To merge a move, and each word of its weight.
    pub const MOVE_SECONDS: f64 = 120e-9;
    pub const WORD_SECONDS: f64 = 6e-9;
    /// For the sparse sweep to try one choice of edges, and more for each slot where the length is bounded.
    pub const TRY_SECONDS: f64 = 40e-9;
    pub const SECONDS_PER_SLOT: f64 = 8e-9;
    pub const SECONDS_PER_SEARCHED_MOVE: f64 = 1e-9;
    /// For memo to look at one square, in trimming a state or in comparing twins, for each word of a set.
    pub const SECONDS_PER_SQUARE_WORD: f64 = 4e-9;
}

pub(super) mod starts {
    pub const MOVE_SECONDS: f64 = 8e-9;
}

pub(super) mod transfer {
    /// To list a state with its moves, and to add one word along a move.
    pub const STATE_SECONDS: f64 = 450e-9;
    pub const WORD_SECONDS: f64 = 0.8e-9;
}
