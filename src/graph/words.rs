//! A graph with one walk for each word, by the subset construction of Rabin and Scott.

use super::{Builder, Graph};
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Buffer, ListInterner, tick};

impl Graph {
    /// The graph whose walks of at most `limit` steps spell this one's words, each word once.
    ///
    /// A node is the set of nodes on which a walk can be after spelling some word. It stands on one
    /// of their cells, which all hold the word's last letter.
    pub(crate) fn of_words(
        &self,
        mut alphabet: impl FnMut(Pos) -> Result<u32>,
        limit: u64,
    ) -> Result<Self> {
        let mut letters = Buffer::with_capacity(self.len())?;
        for &pos in self.positions.iter() {
            tick(8)?;
            letters.push(alphabet(pos)?)?;
        }
        let (mut builder, mut sets) = (Builder::new(limit)?, ListInterner::new());
        let mut reached = Buffer::collect(self.starts().iter().copied())?;
        let (mut is_reached, mut found) = (Buffer::filled(self.len(), false)?, Buffer::new());
        loop {
            reached.sort_unstable_by_key(|&node| (letters[node as usize], node));
            found.clear();
            for set in reached.chunk_by(|&a, &b| letters[a as usize] == letters[b as usize]) {
                let (node, is_new) = sets.intern(set)?;
                if is_new {
                    builder.add_node(
                        self.pos(set[0]),
                        set.iter().any(|&it| self.is_end(it)),
                        None,
                    )?;
                }
                found.push(node)?;
            }
            found.sort_unstable_by_key(|&node| builder.graph.pos(node));
            found.iter().try_for_each(|&node| builder.add_step(node))?;

            let Some(set) = builder.next_node()?.filter(|_| builder.may_step()) else {
                return builder.finish();
            };
            reached.clear();
            for &to in sets.get(set).iter().flat_map(|&member| self.successors(member)) {
                tick(8)?;
                if !std::mem::replace(&mut is_reached[to as usize], true) {
                    reached.push(to)?;
                }
            }
            reached.iter().for_each(|&node| is_reached[node as usize] = false);
        }
    }
}
