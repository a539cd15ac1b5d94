// Up to GROUP entries of one node, which has so many `tiles` from `first` on. What the tile gives the node's child
// of rank e is counted at first * RANKS + e * tiles, and that of each further tile in the next place.
struct Tile { start: u32, len: u32, first: u32, tiles: u32, role: u32 }
// A role is the least rank that has a child | PARTIAL if the node adds only its children | MIRRORED if its list
// is its own mirror image | its sum << 10. The lowest bit of a sum's number is its sign, and the next doubles it.
const PARTIAL = 256u;
const MIRRORED = 512u;
const SIGN = 1024u;
const DOUBLED = 2048u;
// An entry of this weight merges with no other. So a tile's merged entries weigh under 2^29, and the light entries
// of a leaf, which has at most 1024, weigh under 2^31.
const HEAVY = 0x200000u;
const SUM_WORDS = 5u;
const STRIPES = 8u;

fn is_heavy(weight: vec2<u32>) -> bool { return (weight.x | weight.y) >= HEAVY; }

// The squares of `mask` at which its path in the trie has left its neighbour's.
fn apart(mask: Mask, neighbour: Mask) -> Mask { return either(mask, before(mask, first_rank(either(mask, neighbour)))); }

// Which of the two masks of followers is a node's.
fn mirror_of(role: u32) -> u32 { return role / MIRRORED % 2u; }

// The ranks whose children want an entry. That of a mirror's follower wants only those that have its leader too.
fn wanted(mask: Mask, followers: Mask) -> Mask {
    var ranks = Mask();
    var carry = 0u;
    for (var at = 0u; at < WORDS; at++) {
        ranks[at / LANES][at % LANES] = ~word(followers, at) | word(mask, at) << 1u | carry;
        carry = word(mask, at) >> 31u;
    }
    return ranks;
}

// The low and the high word.
fn product(a: u32, b: u32) -> vec2<u32> {
    let low = (a & 0xffffu) * (b & 0xffffu);
    let middle = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let other = (a & 0xffffu) * (b >> 16u) + (middle & 0xffffu);
    return vec2(a * b, (a >> 16u) * (b >> 16u) + (middle >> 16u) + (other >> 16u));
}

// Each sum has two parts: first weights times second weights, and second times second. Stripes spare it contention.
fn place_of_sum(role: u32, part: u32, stripe: u32) -> u32 { return ((role / SIGN * 2u + part) * STRIPES + stripe % STRIPES) * SUM_WORDS; }

//# root: the tiles of a whole list.
struct Arguments { groups: u32, len: u32, tiles: u32, role: u32 }
var<immediate> given: Arguments;
@group(0) @binding(0) var<storage, read_write> tiles: array<Tile>;

@compute @workgroup_size(GROUP) fn main(id: Id) {
    let tile = group_of(id) * GROUP + id.thread;
    if tile < given.tiles { tiles[tile] = Tile(tile * GROUP, min(GROUP, given.len - tile * GROUP), 0u, given.tiles, given.role); }
}

//# count: how many entries each tile gives each child, and each node's two weights in 64 bits.
struct Arguments { groups: u32 }
var<immediate> given: Arguments;
@group(0) @binding(0) var<storage, read> masks: array<Mask>;
@group(0) @binding(1) var<storage, read> weights: array<vec2<u32>>;
@group(0) @binding(2) var<storage, read> tiles: array<Tile>;
@group(0) @binding(3) var<storage, read_write> counts: array<u32>;
@group(0) @binding(4) var<storage, read_write> node_weights: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read> followers: array<Mask>;
const THREADS = 64u;
var<workgroup> seen: array<atomic<u32>, RANKS>;
var<workgroup> light_weights: array<atomic<u32>, 2>;

fn add_to_node(at: u32, weight: u32) {
    if atomicAdd(&node_weights[at], weight) > ~weight { atomicAdd(&node_weights[at + 1u], 1u); }
}

@compute @workgroup_size(THREADS) fn main(id: Id) {
    let number = group_of(id);
    if number >= given.groups { return; }
    let tile = tiles[number];
    for (var rank = id.thread; rank < RANKS; rank += THREADS) { atomicStore(&seen[rank], 0u); }
    if id.thread < 2u { atomicStore(&light_weights[id.thread], 0u); }
    workgroupBarrier();
    var light = vec2(0u);
    for (var entry = tile.start + id.thread; entry < tile.start + tile.len; entry += THREADS) {
        var opened = masks[entry];
        let ranks = wanted(opened, followers[mirror_of(tile.role)]);
        let weight = weights[entry];
        if is_heavy(weight) {
            add_to_node(4u * tile.first, weight.x);
            add_to_node(4u * tile.first + 2u, weight.y);
        } else {
            light += weight;
            if entry > tile.start && !is_heavy(weights[entry - 1u]) { opened = apart(opened, masks[entry - 1u]); }
        }
        for (var at = 0u; at < WORDS; at++) {
            for (var bits = word(opened, at) & word(ranks, at); bits != 0u; bits &= bits - 1u) { atomicAdd(&seen[32u * at + firstTrailingBit(bits)], 1u); }
        }
    }
    atomicAdd(&light_weights[0], light.x);
    atomicAdd(&light_weights[1], light.y);
    workgroupBarrier();
    if id.thread < 2u { add_to_node(4u * tile.first + 2u * id.thread, atomicLoad(&light_weights[id.thread])); }
    for (var rank = id.thread; rank < RANKS; rank += THREADS) {
        counts[tile.first * RANKS + rank * tile.tiles + number - tile.first] = select(0u, atomicLoad(&seen[rank]), rank >= tile.role % PARTIAL);
    }
}

//# rounds: cuts the children about every so many entries, as (place, offset, first tile, end tile).
struct Arguments { groups: u32, tiles: u32, entries: u32 }
var<immediate> given: Arguments;
@group(0) @binding(0) var<storage, read> tiles: array<Tile>;
@group(0) @binding(1) var<storage, read> offsets: array<u32>;
@group(0) @binding(2) var<storage, read_write> cuts: array<vec4<u32>>;

@compute @workgroup_size(GROUP) fn main(id: Id) {
    var high = given.tiles * RANKS;
    var low = 0u;
    if id.thread > offsets[high] / given.entries {
        cuts[id.thread] = vec4(high, offsets[high], given.tiles, given.tiles);
        return;
    }
    while id.thread > 0u && high - low > 1u {
        let middle = (low + high) / 2u;
        if offsets[middle] <= id.thread * given.entries { low = middle; } else { high = middle; }
    }
    let tile = tiles[low / RANKS];
    let place = low - (low - tile.first * RANKS) % tile.tiles;
    cuts[id.thread] = vec4(place, offsets[place], tile.first, tile.first + tile.tiles);
}

//# deal: writes the children of a round. A child's entry is a node of the trie: one entry opens it, one closes it,
// and it weighs as much as those between.
struct Arguments { groups: u32, first_place: u32, end_place: u32, first_offset: u32, first_tile: u32 }
var<immediate> given: Arguments;
@group(0) @binding(0) var<storage, read> masks: array<Mask>;
@group(0) @binding(1) var<storage, read> weights: array<vec2<u32>>;
@group(0) @binding(2) var<storage, read> tiles: array<Tile>;
@group(0) @binding(3) var<storage, read> offsets: array<u32>;
@group(0) @binding(4) var<storage, read_write> new_masks: array<Mask>;
@group(0) @binding(5) var<storage, read_write> new_weights: array<vec2<u32>>;
@group(0) @binding(6) var<storage, read> followers: array<Mask>;
// These sums may wrap, but the difference of two is a merged weight, which does not.
var<workgroup> weight_below: array<vec2<u32>, 257>;
// For each 32 entries and each rank, which of them open and close a node.
var<workgroup> opens: array<atomic<u32>, 8u * RANKS>;
var<workgroup> closes: array<atomic<u32>, 8u * RANKS>;
// For each rank, its first among the tile's outputs, and where that goes.
var<workgroup> starts: array<u32, RANKS>;
var<workgroup> targets: array<u32, RANKS>;

// The entry that opens the nth node of a rank.
fn opener(rank: u32, nth: u32) -> u32 {
    var skip = nth;
    var row = 0u;
    var bits = atomicLoad(&opens[rank]);
    while countOneBits(bits) <= skip {
        skip -= countOneBits(bits);
        row++;
        bits = atomicLoad(&opens[row * RANKS + rank]);
    }
    var bit = 0u;
    for (var step = 16u; step > 0u; step /= 2u) {
        let lower = countOneBits((bits >> bit) & ((1u << step) - 1u));
        if lower <= skip {
            skip -= lower;
            bit += step;
        }
    }
    return 32u * row + bit;
}

fn closer(rank: u32, first: u32) -> u32 {
    var row = first / 32u;
    var bits = atomicLoad(&closes[row * RANKS + rank]) & (~0u << (first % 32u));
    while bits == 0u {
        row++;
        bits = atomicLoad(&closes[row * RANKS + rank]);
    }
    return 32u * row + firstTrailingBit(bits);
}

@compute @workgroup_size(GROUP) fn main(id: Id) {
    if group_of(id) >= given.groups { return; }
    let number = given.first_tile + group_of(id);
    let tile = tiles[number];
    let own = id.thread;
    let entry = tile.start + own;
    var opened = Mask();
    var closed = Mask();
    var ranks = Mask();
    var weight = vec2(0u);
    if own < tile.len {
        opened = masks[entry];
        closed = opened;
        ranks = wanted(opened, followers[mirror_of(tile.role)]);
        weight = weights[entry];
        if own > 0u && !is_heavy(weight | weights[entry - 1u]) { opened = apart(opened, masks[entry - 1u]); }
        if own + 1u < tile.len && !is_heavy(weight | weights[entry + 1u]) { closed = apart(closed, masks[entry + 1u]); }
    }
    for (var at = own; at < 8u * RANKS; at += GROUP) {
        atomicStore(&opens[at], 0u);
        atomicStore(&closes[at], 0u);
    }
    var outputs = 0u;
    let child = tile.first * RANKS + own * tile.tiles;
    if own < RANKS && child >= given.first_place && child < given.end_place {
        let offset = offsets[child + number - tile.first];
        outputs = offsets[child + number - tile.first + 1u] - offset;
        targets[own] = offset - given.first_offset;
    }
    let scanned = scan(own, vec3(weight, outputs));
    weight_below[own] = scanned.below.xy;
    if own < RANKS { starts[own] = scanned.below.z; }
    if own == 0u { weight_below[GROUP] = scanned.total.xy; }
    for (var at = 0u; at < WORDS; at++) {
        let row = own / 32u * RANKS + 32u * at;
        for (var bits = word(opened, at) & word(ranks, at); bits != 0u; bits &= bits - 1u) { atomicOr(&opens[row + firstTrailingBit(bits)], 1u << (own % 32u)); }
        for (var bits = word(closed, at); bits != 0u; bits &= bits - 1u) { atomicOr(&closes[row + firstTrailingBit(bits)], 1u << (own % 32u)); }
    }
    workgroupBarrier();
    // A thread for each output, so that the writes are contiguous.
    for (var output = own; output < scanned.total.z; output += GROUP) {
        var rank = 0u;
        for (var step = RANKS / 2u; step > 0u; step /= 2u) {
            if starts[rank + step] <= output { rank += step; }
        }
        let nth = output - starts[rank];
        let first = opener(rank, nth);
        new_masks[targets[rank] + nth] = before(masks[tile.start + first], rank - u32(holds(followers[mirror_of(tile.role)], rank)));
        new_weights[targets[rank] + nth] = weight_below[closer(rank, first) + 1u] - weight_below[first];
    }
}

//# classify: adds all the pairs of a round's nodes, and makes tiles of their long children and leaves of the others.
struct Arguments { groups: u32, first_place: u32, end_place: u32, first_offset: u32, first_tile: u32, end_tile: u32, leaf: u32, is_root: u32 }
// The followers, and for each rank the role that has the sum of its term.
struct Root { followers: array<Mask, 2>, roles: array<u32> }
var<immediate> given: Arguments;
@group(0) @binding(0) var<storage, read> tiles: array<Tile>;
@group(0) @binding(1) var<storage, read> offsets: array<u32>;
@group(0) @binding(2) var<storage, read> node_weights: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read> root: Root;
@group(0) @binding(4) var<storage, read_write> new_tiles: array<Tile>;
@group(0) @binding(5) var<storage, read_write> leaves: array<vec4<u32>>;
@group(0) @binding(6) var<storage, read_write> counters: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> sums: array<atomic<u32>>;
var<workgroup> bases: vec2<u32>;

fn add_to_sum(place: u32, value: u32) {
    var carry = value;
    for (var at = place; carry != 0u; at++) { carry = u32(atomicAdd(&sums[at], carry) > ~carry); }
}

fn add_product(place: u32, a: vec2<u32>, b: vec2<u32>) {
    for (var term = 0u; term < 4u; term++) {
        let words = product(a[term / 2u], b[term % 2u]);
        add_to_sum(place + term / 2u + term % 2u, words.x);
        add_to_sum(place + term / 2u + term % 2u + 1u, words.y);
    }
}

// The children of a leader and its follower together are twice the first, less the child of both.
fn role_of_child(node: u32, rank: u32) -> u32 {
    let sum = select(node, root.roles[rank], given.is_root != 0u) / SIGN * SIGN;
    let followers = root.followers[mirror_of(node)];
    if holds(followers, rank) { return sum | MIRRORED; }
    return (sum ^ SIGN) | select(node & MIRRORED, DOUBLED, holds(followers, rank + 1u));
}

@compute @workgroup_size(GROUP) fn main(id: Id) {
    let number = given.first_tile + (group_of(id) * GROUP + id.thread) / RANKS;
    let rank = id.thread % RANKS;
    var start = 0u;
    var len = 0u;
    var role = 0u;
    if number < given.end_tile && tiles[number].first == number {
        let node = tiles[number];
        let child = number * RANKS + rank * node.tiles;
        if child >= given.first_place && child < given.end_place {
            start = offsets[child] - given.first_offset;
            len = offsets[child + node.tiles] - offsets[child];
            role = role_of_child(node.role, rank);
            if rank == 0u && (node.role & PARTIAL) == 0u {
                let weight = node_weights[number];
                add_product(place_of_sum(node.role, 0u, number), weight.xy, weight.zw);
                add_product(place_of_sum(node.role, 1u, number), weight.zw, weight.zw);
            }
        }
    }
    let is_leaf = len > 0u && len <= given.leaf;
    let tiled = select(len, 0u, is_leaf);
    let needed = (tiled + GROUP - 1u) / GROUP;
    let scanned = scan(id.thread, vec3(needed, u32(is_leaf), tiled));
    if id.thread == 0u && any(scanned.total != vec3(0u)) {
        bases = vec2(atomicAdd(&counters[NEW_TILES], scanned.total.x), atomicAdd(&counters[NEW_LEAVES], scanned.total.y));
        atomicAdd(&counters[TILED_ENTRIES], scanned.total.z);
    }
    if id.thread == 0u && group_of(id) == 0u { atomicStore(&counters[DEALT_ENTRIES], offsets[given.end_place] - given.first_offset); }
    let to = workgroupUniformLoad(&bases) + scanned.below.xy;
    if is_leaf { leaves[to.y] = vec4(start, start + len, role & ~MIRRORED, 0u); }
    for (var at = 0u; at < needed; at++) { new_tiles[to.x + at] = Tile(start + at * GROUP, min(GROUP, len - at * GROUP), to.x, needed, role); }
}

//# pairs: adds the disjoint pairs of each leaf. 32 threads share a leaf, each with two of its entries at a time.
struct Arguments { groups: u32 }
var<immediate> given: Arguments;
@group(0) @binding(0) var<storage, read> masks: array<Mask>;
@group(0) @binding(1) var<storage, read> weights: array<vec2<u32>>;
@group(0) @binding(2) var<storage, read> leaves: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read> counters: array<u32>;
@group(0) @binding(4) var<storage, read_write> sums: array<atomic<u32>>;
// The two parts of the sum that the workgroup's first leaf goes to.
var<workgroup> shared_sums: array<atomic<u32>, 2u * SUM_WORDS>;
// The two parts of a thread's sum for one leaf. That is at most 128 products under 2^75, so 96 bits hold it.
var<private> own_sums: array<vec3<u32>, 2>;
var<private> all_weights: u32;

fn add_to_sum(place: u32, value: u32) {
    var carry = value;
    for (var at = place; carry != 0u; at++) { carry = u32(atomicAdd(&sums[at], carry) > ~carry); }
}

fn add_to_shared(place: u32, value: u32) {
    var carry = value;
    for (var at = place; carry != 0u; at++) { carry = u32(atomicAdd(&shared_sums[at], carry) > ~carry); }
}

// Adds a times b, shifted by 0 or 16 bits.
fn add_product(part: u32, a: u32, b: u32, shift: u32) {
    let words = product(a, b);
    let value = select(vec3(words, 0u), vec3(words.x << 16u, words.y << 16u | words.x >> 16u, words.y >> 16u), shift != 0u);
    var sum = own_sums[part] + value;
    let low_carry = u32(sum.x < value.x);
    sum.z += u32(sum.y < value.y) + u32(sum.y + low_carry < low_carry);
    sum.y += low_carry;
    own_sums[part] = sum;
}

fn disjoint(a: Mask, b: Mask) -> bool {
    var met = Part(0u);
    for (var part = 0u; part < PARTS; part++) { met |= a[part] & b[part]; }
    return all(met == Part(0u));
}

// Some bits of the weights of the entries from `start` to `end` that miss a, and of those that miss b.
fn free_weights(a: Mask, b: Mask, start: u32, end: u32, shift: u32, bits: u32) -> vec4<u32> {
    var free = vec4(0u);
    for (var entry = start; entry < end; entry++) {
        let mask = masks[entry];
        let weight = weights[entry] >> vec2(shift) & vec2(bits);
        all_weights |= weight.x | weight.y;
        free += vec4(select(vec2(0u), weight, disjoint(a, mask)), select(vec2(0u), weight, disjoint(b, mask)));
    }
    return free;
}

// An entry meets those of earlier blocks in both orders, and those of its own block in one.
fn add_entry(weight: vec2<u32>, earlier: vec2<u32>, own: vec2<u32>, shift: u32) {
    add_product(0u, weight.x, earlier.y + own.y, shift);
    add_product(0u, weight.y, earlier.x, shift);
    add_product(1u, weight.y, 2u * earlier.y + own.y, shift);
}

fn add_block(start: u32, block: u32, end: u32, entry: u32) {
    let a = masks[min(entry, end - 1u)];
    let b = masks[min(entry + 32u, end - 1u)];
    let weight_a = select(vec2(0u), weights[min(entry, end - 1u)], entry < end);
    let weight_b = select(vec2(0u), weights[min(entry + 32u, end - 1u)], entry + 32u < end);
    let block_end = min(end, block + 64u);
    all_weights = 0u;
    let earlier = free_weights(a, b, start, block, 0u, ~0u);
    let own = free_weights(a, b, block, block_end, 0u, ~0u);
    if all_weights < HEAVY {
        add_entry(weight_a, earlier.xy, own.xy, 0u);
        add_entry(weight_b, earlier.zw, own.zw, 0u);
        return;
    }
    // Those sums may have wrapped, so the weights are taken again, 16 bits at a time.
    for (var shift = 0u; shift < 32u; shift += 16u) {
        let earlier_bits = free_weights(a, b, start, block, shift, 0xffffu);
        let own_bits = free_weights(a, b, block, block_end, shift, 0xffffu);
        add_entry(weight_a, earlier_bits.xy, own_bits.xy, shift);
        add_entry(weight_b, earlier_bits.zw, own_bits.zw, shift);
    }
}

@compute @workgroup_size(GROUP) fn main(id: Id) {
    let group = group_of(id);
    if id.thread < 2u * SUM_WORDS { atomicStore(&shared_sums[id.thread], 0u); }
    workgroupBarrier();
    let share = (counters[NEW_LEAVES] + given.groups - 1u) / given.groups;
    let first_leaf = min(group * share, counters[NEW_LEAVES]);
    let shared_role = leaves[first_leaf].z;
    for (var number = first_leaf + id.thread / 32u; number < min(first_leaf + share, counters[NEW_LEAVES]); number += GROUP / 32u) {
        let leaf = leaves[number];
        own_sums = array(vec3(0u), vec3(0u));
        for (var block = leaf.x; block < leaf.y; block += 64u) { add_block(leaf.x, block, leaf.y, block + id.thread % 32u); }
        for (var at = 0u; at < 6u; at++) {
            let value = own_sums[at / 3u][at % 3u];
            if leaf.z == shared_role {
                add_to_shared(at / 3u * SUM_WORDS + at % 3u, value);
            } else {
                add_to_sum(place_of_sum(leaf.z, at / 3u, number) + at % 3u, value);
            }
        }
    }
    workgroupBarrier();
    if id.thread < 2u * SUM_WORDS {
        add_to_sum(place_of_sum(shared_role, id.thread / SUM_WORDS, group) + id.thread % SUM_WORDS, atomicLoad(&shared_sums[id.thread]));
    }
}
