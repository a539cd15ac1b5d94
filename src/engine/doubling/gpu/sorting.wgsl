//# block_sums: the sum of each block of 2048 numbers.
struct Arguments { groups: u32, len: u32 }
var<immediate> given: Arguments;
@group(0) @binding(0) var<storage, read> numbers: array<u32>;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;

@compute @workgroup_size(GROUP) fn main(id: Id) {
    let group = group_of(id);
    if group >= given.groups { return; }
    var sum = 0u;
    for (var at = group * 2048u + id.thread; at < min(given.len, group * 2048u + 2048u); at += GROUP) { sum += numbers[at]; }
    let total = scan(id.thread, vec3(sum, 0u, 0u)).total.x;
    if id.thread == 0u { sums[group] = total; }
}

//# block_scan: replaces each number by the sum of those before it. The blocks' sums are scanned already, unless there is one.
struct Arguments { groups: u32 }
var<immediate> given: Arguments;
@group(0) @binding(0) var<storage, read_write> numbers: array<vec4<u32>>;
@group(0) @binding(1) var<storage, read> sums: array<u32>;

fn sums_before(four: vec4<u32>) -> vec4<u32> { return vec4(0u, four.x, four.x + four.y, four.x + four.y + four.z); }

@compute @workgroup_size(GROUP) fn main(id: Id) {
    let group = group_of(id);
    if group >= given.groups { return; }
    let at = 2u * (group * GROUP + id.thread);
    let low = numbers[at];
    let high = numbers[at + 1u];
    let low_sum = dot(low, vec4(1u));
    let earlier_blocks = select(sums[group], 0u, given.groups == 1u);
    let base = earlier_blocks + scan(id.thread, vec3(low_sum + dot(high, vec4(1u)), 0u, 0u)).below.x;
    numbers[at] = base + sums_before(low);
    numbers[at + 1u] = base + low_sum + sums_before(high);
}

//# digits: a radix sort's histogram of one byte, for each block of 4096 entries.
struct Arguments { groups: u32, len: u32, byte: u32 }
var<immediate> given: Arguments;
@group(0) @binding(0) var<storage, read> masks: array<Mask>;
@group(0) @binding(1) var<storage, read_write> counts: array<u32>;
var<workgroup> seen: array<atomic<u32>, 256>;

@compute @workgroup_size(GROUP) fn main(id: Id) {
    let group = group_of(id);
    if group >= given.groups { return; }
    atomicStore(&seen[id.thread], 0u);
    workgroupBarrier();
    let at = given.byte / 4u;
    for (var entry = group * 4096u + id.thread; entry < min(given.len, group * 4096u + 4096u); entry += GROUP) {
        atomicAdd(&seen[reverseBits(masks[entry][at / LANES][at % LANES] >> (given.byte % 4u * 8u)) >> 24u], 1u);
    }
    workgroupBarrier();
    counts[id.thread * given.groups + group] = atomicLoad(&seen[id.thread]);
}

//# scatter: the same sort's stable pass.
struct Arguments { groups: u32, len: u32, byte: u32 }
var<immediate> given: Arguments;
@group(0) @binding(0) var<storage, read> masks: array<Mask>;
@group(0) @binding(1) var<storage, read> weights: array<vec2<u32>>;
@group(0) @binding(2) var<storage, read> offsets: array<u32>;
@group(0) @binding(3) var<storage, read_write> new_masks: array<Mask>;
@group(0) @binding(4) var<storage, read_write> new_weights: array<vec2<u32>>;
// For each 32 threads and each digit: which threads hold it, and where the first of them goes.
var<workgroup> holders: array<atomic<u32>, 2048>;
var<workgroup> targets: array<u32, 2048>;

@compute @workgroup_size(GROUP) fn main(id: Id) {
    let group = group_of(id);
    if group >= given.groups { return; }
    var next = offsets[id.thread * given.groups + group];
    for (var start = group * 4096u; start < min(given.len, group * 4096u + 4096u); start += GROUP) {
        for (var row = 0u; row < 8u; row++) { atomicStore(&holders[row * GROUP + id.thread], 0u); }
        let is_entry = start + id.thread < given.len;
        let entry = min(start + id.thread, given.len - 1u);
        let mask = masks[entry];
        let cell = id.thread / 32u * GROUP + (reverseBits(word(mask, given.byte / 4u) >> (given.byte % 4u * 8u)) >> 24u);
        let bit = 1u << (id.thread % 32u);
        workgroupBarrier();
        if is_entry { atomicOr(&holders[cell], bit); }
        workgroupBarrier();
        let earlier = countOneBits(atomicLoad(&holders[cell]) & (bit - 1u));
        for (var row = 0u; row < 8u; row++) {
            targets[row * GROUP + id.thread] = next;
            next += countOneBits(atomicLoad(&holders[row * GROUP + id.thread]));
        }
        workgroupBarrier();
        if is_entry {
            new_masks[targets[cell] + earlier] = mask;
            new_weights[targets[cell] + earlier] = weights[entry];
        }
    }
}
