//! A bound on a walk's length from the squares that hold a graph together, such as a door between two rooms.
//!
//! Those squares part the graph into blocks, which form a tree, and a walk that leaves a block cannot come
//! back. So a cycle lies in one block, and an open walk in the blocks along one path of the tree. The blocks
//! are found by Hopcroft and Tarjan's depth-first search, with the direction of moves ignored.

use super::{Graph, Instance, Square};

/// The squares that no single square parts.
struct Block {
    /// The one that is nearest to the root.
    head: Square,
    others: Vec<Square>,
}

/// The blocks of a connected graph, each after all those that hang from it.
fn blocks(graph: &Graph, root: Square) -> Vec<Block> {
    let neighbours = |square| graph.successors[square].iter().chain(&graph.predecessors[square]);
    let mut depths = vec![None; graph.len()];
    // The least depth that a move reaches from each square or those below it.
    let mut reach = vec![0; graph.len()];
    let mut unplaced = Vec::new();
    let mut blocks = Vec::new();
    depths[usize::from(root)] = Some(0);
    // Each square on the way down, its neighbours that are left, and its place among the unplaced.
    let mut path = vec![(root, neighbours(root), 0)];
    while let Some((square, left, place)) = path.last_mut() {
        let (square, place) = (usize::from(*square), *place);
        match left.next().map(|&other| (other, depths[usize::from(other)])) {
            Some((_, Some(depth))) => reach[square] = reach[square].min(depth),
            Some((other, None)) => {
                depths[usize::from(other)] = Some(path.len());
                reach[usize::from(other)] = path.len();
                path.push((other, neighbours(other), unplaced.len()));
                unplaced.push(other);
            }
            None => {
                path.pop();
                let Some(&(head, ..)) = path.last() else { break };
                reach[usize::from(head)] = reach[usize::from(head)].min(reach[square]);
                if Some(reach[square]) >= depths[usize::from(head)] {
                    let others = unplaced.split_off(place);
                    blocks.push(Block { head, others });
                }
            }
        }
    }
    blocks
}

/// The two largest numbers so far, the larger first.
fn with_number([first, second]: [usize; 2], number: usize) -> [usize; 2] {
    [first.max(number), first.min(number).max(second)]
}

impl Instance {
    /// The most squares in the blocks that one walk can pass through. The graph must be connected.
    pub(super) fn bound_by_blocks(&self) -> usize {
        let root = self.fixed_ends().next().unwrap_or(0);
        let blocks = blocks(&self.graph, root);
        if self.closed {
            return 1 + blocks.iter().map(|block| block.others.len()).max().unwrap_or(0);
        }
        if let (Some(_), Some(end)) = (self.start, self.end) {
            let mut squares = 1;
            let mut square = end;
            for block in &blocks {
                if block.others.contains(&square) {
                    squares += block.others.len();
                    square = block.head;
                }
            }
            return squares;
        }
        // The squares of the two longest ways down from each square, into different blocks.
        let mut ways_down = vec![[0; 2]; self.graph.len()];
        let mut longest = 1;
        for Block { head, others } in &blocks {
            let onward = others.iter().map(|&square| ways_down[usize::from(square)][0]);
            let [first, second] = onward.fold([0; 2], with_number);
            let from_head = &mut ways_down[usize::from(*head)];
            *from_head = with_number(*from_head, others.len() + first);
            let turning_in_block = 1 + others.len() + first + second;
            let turning_at_head = 1 + from_head[0] + from_head[1];
            longest = longest.max(turning_in_block).max(turning_at_head);
        }
        if self.has_fixed_end() {
            1 + ways_down[usize::from(root)][0]
        } else {
            longest
        }
    }
}
