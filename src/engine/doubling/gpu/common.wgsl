// What every kernel starts with. The host puts `Part`, `LANES`, `PARTS` and `LANE_STARTS` before this text.

// A set of squares. Rank r, with 0 the commonest square, is bit r % 32 of word r / 32.
alias Mask = array<Part, PARTS>;
const WORDS = LANES * PARTS;
const RANKS = 32u * WORDS;
const GROUP = 256u;

struct Id { @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32 }

fn group_of(id: Id) -> u32 { return id.group.y * 32768u + id.group.x; }

fn word(mask: Mask, at: u32) -> u32 { return mask[at / LANES][at % LANES]; }

fn holds(mask: Mask, rank: u32) -> bool { return rank < RANKS && (word(mask, rank / 32u % WORDS) >> (rank % 32u) & 1u) != 0u; }

// The squares of a mask that come before a rank.
fn before(mask: Mask, rank: u32) -> Mask {
    var kept = mask;
    for (var part = 0u; part < PARTS; part++) {
        let starts = LANE_STARTS + 32u * LANES * part;
        let bits = min(max(Part(rank), starts) - starts, Part(32u));
        kept[part] &= select((Part(1u) << (bits & Part(31u))) - Part(1u), Part(~0u), bits == Part(32u));
    }
    return kept;
}

fn either(a: Mask, b: Mask) -> Mask {
    var result = a;
    for (var part = 0u; part < PARTS; part++) { result[part] ^= b[part]; }
    return result;
}

// RANKS for an empty mask.
fn first_rank(mask: Mask) -> u32 {
    var least = RANKS;
    for (var part = 0u; part < PARTS; part++) {
        let ranks = LANE_STARTS + 32u * LANES * part + countTrailingZeros(mask[part]);
        let own = select(ranks, Part(RANKS), mask[part] == Part(0u));
        for (var lane = 0u; lane < LANES; lane++) { least = min(least, own[lane]); }
    }
    return least;
}

fn ones(mask: Mask) -> u32 {
    var sum = 0u;
    for (var part = 0u; part < PARTS; part++) { sum += dot(countOneBits(mask[part]), Part(1u)); }
    return sum;
}

// Sums over a workgroup: of the threads below this one, and of all.
struct Scanned { below: vec3<u32>, total: vec3<u32> }
var<workgroup> scan_values: array<vec3<u32>, 272>;
var<workgroup> scan_rows: array<vec3<u32>, 16>;

fn scan(thread: u32, value: vec3<u32>) -> Scanned {
    workgroupBarrier();
    scan_values[thread + thread / 16u] = value;
    workgroupBarrier();
    if thread < 16u {
        var sum = vec3(0u);
        for (var at = 17u * thread; at < 17u * thread + 16u; at++) {
            let own = scan_values[at];
            scan_values[at] = sum;
            sum += own;
        }
        scan_rows[thread] = sum;
    }
    workgroupBarrier();
    if thread == 0u {
        for (var row = 1u; row < 16u; row++) { scan_rows[row] += scan_rows[row - 1u]; }
    }
    workgroupBarrier();
    var below = scan_values[thread + thread / 16u];
    if thread >= 16u { below += scan_rows[thread / 16u - 1u]; }
    return Scanned(below, scan_rows[15]);
}

// The places of `counters`, as in `mod.rs`.
const NEW_TILES = 0u;
const NEW_LEAVES = 1u;
const TILED_ENTRIES = 2u;
const DEALT_ENTRIES = 3u;
const LISTED_ENTRIES = 4u;
const OVERFLOWED = 5u;
const STATES_BY_DEPTH = 8u;
