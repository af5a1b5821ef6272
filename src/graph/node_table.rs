//! Numbering the pairs of a cell and a state, so that arrays can be indexed by them.

use crate::batch::Exit;
use crate::error::Result;
use crate::limits::{Buffer, Interner};

/// What the directory has for a page that is not made yet, and for one whose nodes are hashed.
const UNMADE: u32 = u32::MAX;
const HASHED: u32 = u32::MAX - 1;

/// A block has 2^8 cells with consecutive numbers.
const PAGE_BITS: u32 = 8;

/// A *page* of numbers serves one state on one block of cells. That takes no
/// hashing, and keeps neighbours together. Where most of each page would stay unused, the nodes are
/// hashed and share pages.
pub(crate) struct NodeTable {
    /// For each block, an entry for each of so many `states`: the first number of its page.
    directory: Buffer<u32>,
    states: u32,
    most_state_bits: u32,
    /// The block and the state of each page. One of hashed nodes has the place of its first among those.
    pages: Buffer<(u32, u32)>,
    hashed: Interner<(u32, u32)>,
    /// The first number of each page of hashed nodes.
    hashed_pages: Buffer<u32>,
    lookups: usize,
}

impl NodeTable {
    /// For about so many cells.
    pub(crate) fn new(cells: f64) -> Self {
        // The directory stays within 16 MB, or a kilobyte for each block in use.
        let most_state_bits =
            (22 + PAGE_BITS).saturating_sub(cells.max(256.0).log2() as u32).max(8);
        let ((directory, pages, hashed_pages), hashed) = (Default::default(), Interner::new());
        let (states, lookups) = (4, 0);
        Self { directory, states, most_state_bits, pages, hashed, hashed_pages, lookups }
    }

    /// A bound on the numbers so far.
    pub(crate) fn len(&self) -> usize {
        self.pages.len() << PAGE_BITS
    }

    #[inline(always)]
    pub(crate) fn number(&mut self, cell: u32, state: u32) -> Result<u32> {
        self.lookups += 1;
        self.listed(cell, state).map_or_else(|| self.find(cell, state), Ok)
    }

    /// Sets the number of each exit.
    pub(crate) fn number_all(&mut self, mut exits: &mut [Exit]) -> Result<()> {
        self.lookups += exits.len();
        while let Some(done) = self.number_listed(exits) {
            let Exit { cell, state, .. } = exits[done];
            exits[done].number = self.find(cell, state)?;
            exits = &mut exits[done + 1..];
        }
        Ok(())
    }

    /// Numbers the exits up to the first that has no page, and gives the place of that.
    #[inline(never)]
    fn number_listed(&self, exits: &mut [Exit]) -> Option<usize> {
        exits.iter_mut().position(|exit| {
            self.listed(exit.cell, exit.state).map(|it| exit.number = it).is_none()
        })
    }

    #[inline(always)]
    fn listed(&self, cell: u32, state: u32) -> Option<u32> {
        let first = *self.directory.get(self.entry(cell >> PAGE_BITS, state))?;
        (first < HASHED && state < self.states).then(|| first + cell % (1 << PAGE_BITS))
    }

    /// The cell and the state that have a number.
    pub(crate) fn pair(&self, number: u32) -> (u32, u32) {
        let within = number % (1 << PAGE_BITS);
        match self.pages[(number >> PAGE_BITS) as usize] {
            (first, HASHED) => self.hashed.keys()[(first + within) as usize],
            (block, state) => ((block << PAGE_BITS) + within, state),
        }
    }

    /// Frees all the numbers, in a time that depends only on how many there are.
    pub(crate) fn clear(&mut self) {
        for place in 0..self.pages.len() {
            if let (block, state @ ..HASHED) = self.pages[place] {
                let entry = self.entry(block, state);
                self.directory[entry] = UNMADE;
            }
        }
        self.pages.clear();
        self.hashed_pages.clear();
        (self.hashed, self.lookups) = (Interner::new(), 0);
    }

    #[inline(always)]
    fn entry(&self, block: u32, state: u32) -> usize {
        (u64::from(block) * u64::from(self.states) + u64::from(state))
            .try_into()
            .unwrap_or(usize::MAX)
    }

    #[inline(never)]
    fn find(&mut self, cell: u32, state: u32) -> Result<u32> {
        /// So many numbers may go unused, and a few more for each lookup.
        const SPARE: usize = 1 << 18;
        let (block, size) = (cell >> PAGE_BITS, 1 << PAGE_BITS);
        if state >> self.most_state_bits == 0 {
            let states = self.states.max((state + 1).next_power_of_two());
            self.directory.spread(self.states as usize, states as usize, UNMADE)?;
            self.states = states;
            let (entry, len) = (self.entry(block, state), self.entry(block + 1, 0));
            self.directory.extend_to(len, UNMADE)?;
            if self.directory[entry] == UNMADE && self.len() < SPARE + 4 * self.lookups {
                self.directory[entry] = self.add_page(block, state)?;
                return Ok(self.directory[entry] + cell % size);
            }
            self.directory[entry] = HASHED;
        }
        let (place, is_new) = self.hashed.intern((cell, state))?;
        if is_new && place % size == 0 {
            let first = self.add_page(place, HASHED)?;
            self.hashed_pages.push(first)?;
        }
        Ok(self.hashed_pages[(place / size) as usize] + place % size)
    }

    fn add_page(&mut self, block: u32, state: u32) -> Result<u32> {
        self.pages.push((block, state))?;
        Ok(Buffer::<u64>::number(self.len())? - (1 << PAGE_BITS))
    }
}
