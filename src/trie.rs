//! A trie of words whose letters are numbers. A node is a prefix of some word, and the root is node 0.

use std::hint::select_unpredictable;

use crate::batch::DEAD;

pub(crate) struct Trie {
    /// Breadth first, so that the children of a node stand together, in the order of their bits.
    nodes: Vec<Node>,
    /// Whether the alphabet is so large that a [`bit`] may stand for several letters.
    shares_bits: bool,
    /// The letters in the longest word.
    pub(crate) longest: u64,
    /// Whether it had more nodes than 32 bits can number, and so lacks some.
    pub(crate) has_overflowed: bool,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The [bits](bit) of the letters that can follow.
    letters: u64,
    first_child: u32,
    /// The last letter of the prefix, doubled, and one more if the prefix is a word.
    label: u32,
}

#[inline(always)]
fn bit(letter: u32) -> u64 {
    1 << (letter % u64::BITS)
}

impl Trie {
    /// The node after one more letter, or [`DEAD`].
    #[inline(always)]
    pub(crate) fn child(&self, node: u32, letter: u32) -> u32 {
        let Node { letters, first_child, .. } = self.nodes[node as usize];
        // Each lower bit stands for at least one child. No node has the top bit, which helps the compiler.
        let first = (first_child + (letters & (bit(letter) - 1)).count_ones()) & u32::MAX >> 1;
        if !self.shares_bits {
            return select_unpredictable(letters & bit(letter) != 0, first, DEAD);
        }
        let end = self.nodes[node as usize + 1].first_child;
        (first..end).find(|&child| self.nodes[child as usize].label / 2 == letter).unwrap_or(DEAD)
    }

    #[inline(always)]
    pub(crate) fn is_word(&self, node: u32) -> bool {
        self.nodes[node as usize].label % 2 == 1
    }
}

/// Takes the words letter by letter. The children of a node are a linked list, from the latest, which in a
/// sorted list of words is the one that is needed next.
pub(crate) struct TrieBuilder {
    /// For each node: its label, its latest child, and the child of its parent before it. 0 is none.
    nodes: Vec<[u32; 3]>,
    /// The word at hand.
    node: usize,
    len: u64,
    longest: u64,
    has_overflowed: bool,
}

impl TrieBuilder {
    pub(crate) fn new() -> Self {
        Self { nodes: vec![[0; 3]], node: 0, len: 0, longest: 0, has_overflowed: false }
    }

    #[inline]
    pub(crate) fn push(&mut self, letter: u32) {
        let found = self.children(self.node).find(|&child| self.nodes[child][0] / 2 == letter);
        self.has_overflowed |= self.nodes.len() >= i32::MAX as usize;
        self.len += 1;
        if let Some(child) = found {
            self.node = child;
        } else if !self.has_overflowed {
            let child = self.nodes.len();
            let earlier = std::mem::replace(&mut self.nodes[self.node][1], child as u32);
            self.nodes.push([2 * letter, 0, earlier]);
            self.node = child;
        }
    }

    pub(crate) fn end_word(&mut self) {
        self.nodes[std::mem::take(&mut self.node)][0] |= 1;
        self.longest = self.longest.max(std::mem::take(&mut self.len));
    }

    /// The trie will be asked for no letter above `greatest`.
    pub(crate) fn finish(self, greatest: usize) -> Trie {
        let (mut order, mut nodes) = (vec![0], Vec::with_capacity(self.nodes.len() + 1));
        let letter = |node: u32| self.nodes[node as usize][0] / 2;
        while let Some(&node) = order.get(nodes.len()) {
            let first = order.len();
            order.extend(self.children(node as usize).map(|child| child as u32));
            order[first..].sort_unstable_by_key(|&child| bit(letter(child)));
            let letters = order[first..].iter().fold(0, |bits, &child| bits | bit(letter(child)));
            nodes.push(Node {
                letters,
                first_child: first as u32,
                label: self.nodes[node as usize][0],
            });
        }
        // The children of a node end where those of the next begin.
        nodes.push(Node { first_child: order.len() as u32, ..Node::default() });
        Trie {
            nodes,
            shares_bits: greatest >= u64::BITS as usize,
            longest: self.longest,
            has_overflowed: self.has_overflowed,
        }
    }

    #[inline]
    fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let some = |child: u32| (child != 0).then_some(child as usize);
        std::iter::successors(some(self.nodes[node][1]), move |&child| some(self.nodes[child][2]))
    }
}
