// A mask with each of the followers exchanged for the rank before it.
fn mirrored(mask: Mask, followers: Mask) -> Mask {
    var image = mask;
    var carry = 0u;
    for (var at = 0u; at < WORDS; at++) {
        let unequal = (word(mask, at) ^ (word(mask, at) << 1u | carry)) & word(followers, at);
        image[at / LANES][at % LANES] ^= unequal | unequal >> 1u;
        if at > 0u { image[(at - 1u) / LANES][(at - 1u) % LANES] ^= unequal << 31u; }
        carry = word(mask, at) >> 31u;
    }
    return image;
}

//# grow: one more move for some states. A state is its visited squares, and a place: its square | its open demands << 8.
struct Arguments { groups: u32, depth: u32, first: u32, end: u32, useful: u32 }
var<immediate> given: Arguments;
@group(0) @binding(0) var<storage, read> visited: array<Mask>;
@group(0) @binding(1) var<storage, read> places: array<u32>;
@group(0) @binding(2) var<storage, read> table: array<Mask>;
@group(0) @binding(3) var<storage, read> demands_met: array<u32>;
@group(0) @binding(4) var<storage, read_write> new_visited: array<Mask>;
@group(0) @binding(5) var<storage, read_write> new_places: array<u32>;
@group(0) @binding(6) var<storage, read_write> counters: array<atomic<u32>>;
var<workgroup> base: u32;

@compute @workgroup_size(GROUP) fn main(id: Id) {
    let state = given.first + group_of(id) * GROUP + id.thread;
    var seen = Mask();
    var landings = Mask();
    var demands = 0u;
    if state < min(given.end, atomicLoad(&counters[STATES_BY_DEPTH + given.depth])) {
        seen = visited[state];
        demands = places[state] >> 8u;
        for (var part = 0u; part < PARTS; part++) {
            landings[part] = table[places[state] & 255u][part] & table[given.useful + demands][part] & ~seen[part];
        }
    }
    let scanned = scan(id.thread, vec3(ones(landings), 0u, 0u));
    if id.thread == 0u { base = atomicAdd(&counters[STATES_BY_DEPTH + given.depth + 1u], scanned.total.x); }
    var to = workgroupUniformLoad(&base) + scanned.below.x;
    for (var at = 0u; at < WORDS; at++) {
        for (var bits = word(landings, at); bits != 0u; bits &= bits - 1u) {
            let square = 32u * at + countTrailingZeros(bits);
            var grown = seen;
            grown[at / LANES][at % LANES] |= bits & (0u - bits);
            new_visited[to] = grown;
            new_places[to] = square | (demands & ~demands_met[square]) << 8u;
            to++;
        }
    }
}

//# insert: the last move, which goes to a hash table, cut to the ranks before `cut`.
// The two lowest bits of `weights` are the weights of a state itself, and the next two those of each move from it.
struct Arguments { groups: u32, depth: u32, useful: u32, slots: u32, cut: u32, key_words: u32, weights: u32 }
var<immediate> given: Arguments;
@group(0) @binding(0) var<storage, read> visited: array<Mask>;
@group(0) @binding(1) var<storage, read> places: array<u32>;
@group(0) @binding(2) var<storage, read> table: array<Mask>;
@group(0) @binding(3) var<storage, read_write> slots: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> counters: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read> followers: Mask;
const MOST_PROBES = 400u;
// A slot that weighs this much takes no more. One dispatch adds under 2^31, so no weight wraps.
const FULL_WEIGHT = 0x80000000u;

// Words are stored inverted, so 0 is free. Each word is claimed in turn, which needs no wide atomics.
fn claims(at: u32, value: u32) -> bool {
    var held = atomicLoad(&slots[at]);
    while held == 0u {
        let swap = atomicCompareExchangeWeak(&slots[at], 0u, value);
        held = select(swap.old_value, value, swap.exchanged);
    }
    return held == value;
}

// A set and its mirror image have one key.
fn add(squares: Mask, weight: vec2<u32>) {
    var key = mirrored(squares, followers);
    if holds(squares, first_rank(either(squares, key))) { key = squares; }
    var hash = 0u;
    for (var at = 0u; at < WORDS; at++) {
        hash = (hash ^ word(key, at)) * 0x9e3779b1u;
        hash = (hash ^ hash >> 15u) * 0x85ebca6bu;
        hash ^= hash >> 13u;
    }
    var slot = hash % given.slots;
    for (var probe = 0u; probe < MOST_PROBES; probe++) {
        let start = slot * (given.key_words + 2u);
        let weights = start + given.key_words;
        var is_own = true;
        for (var at = 0u; at < WORDS; at++) { is_own = is_own && (at >= given.key_words || claims(start + at, ~word(key, at))); }
        if is_own && (atomicLoad(&slots[weights]) | atomicLoad(&slots[weights + 1u])) < FULL_WEIGHT {
            if weight.x != 0u { atomicAdd(&slots[weights], weight.x); }
            if weight.y != 0u { atomicAdd(&slots[weights + 1u], weight.y); }
            return;
        }
        slot = select(slot + 1u, 0u, slot + 1u == given.slots);
    }
    atomicStore(&counters[OVERFLOWED], 1u);
}

@compute @workgroup_size(GROUP) fn main(id: Id) {
    let state = group_of(id) * GROUP + id.thread;
    if state >= atomicLoad(&counters[STATES_BY_DEPTH + given.depth]) || atomicLoad(&counters[OVERFLOWED]) != 0u { return; }
    let demands = places[state] >> 8u;
    var landings = Mask();
    for (var part = 0u; part < PARTS; part++) {
        landings[part] = table[places[state] & 255u][part] & table[given.useful + demands][part] & ~visited[state][part];
    }
    let own_weight = vec2(given.weights, given.weights >> 1u) & vec2(1u);
    let move_weight = vec2(given.weights >> 2u, given.weights >> 3u) & vec2(1u);
    let key = before(visited[state], given.cut);
    var ranked = before(landings, given.cut);
    var next = key;
    var weight = own_weight * u32(demands == 0u) + move_weight * (ones(landings) - ones(ranked));
    loop {
        if any(weight != vec2(0u)) { add(next, weight); }
        let rank = first_rank(ranked);
        if rank == RANKS { break; }
        let square = before(ranked, rank + 1u);
        ranked = either(ranked, square);
        next = either(key, square);
        weight = move_weight;
    }
}

//# drain: empties the hash table into a list. With two images, each key comes with its mirror image.
struct Arguments { groups: u32, slots: u32, images: u32 }
var<immediate> given: Arguments;
@group(0) @binding(0) var<storage, read_write> slots: array<u32>;
@group(0) @binding(1) var<storage, read_write> masks: array<Mask>;
@group(0) @binding(2) var<storage, read_write> weights: array<vec2<u32>>;
@group(0) @binding(3) var<storage, read_write> counters: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read> followers: Mask;
var<workgroup> base: u32;

@compute @workgroup_size(GROUP) fn main(id: Id) {
    let slot = group_of(id) * GROUP + id.thread;
    let start = slot * (WORDS + 2u);
    let is_used = slot < given.slots && slots[start] != 0u;
    let scanned = scan(id.thread, vec3(u32(is_used) * given.images, 0u, 0u));
    if id.thread == 0u { base = atomicAdd(&counters[LISTED_ENTRIES], scanned.total.x); }
    let to = workgroupUniformLoad(&base) + scanned.below.x;
    if !is_used { return; }
    var mask = Mask();
    for (var at = 0u; at < WORDS; at++) { mask[at / LANES][at % LANES] = ~slots[start + at]; }
    for (var image = 0u; image < given.images; image++) {
        masks[to + image] = mask;
        weights[to + image] = vec2(slots[start + WORDS], slots[start + WORDS + 1u]);
        mask = mirrored(mask, followers);
    }
    for (var at = 0u; at < WORDS + 2u; at++) { slots[start + at] = 0u; }
}
