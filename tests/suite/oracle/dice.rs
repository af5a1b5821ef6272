//! The generator's source of choices.

use std::ops::RangeInclusive;

/// Follows a script of bytes, which a fuzzer can steer, and after that a fixed random sequence.
pub struct Dice<'a> {
    script: &'a [u8],
    state: u64,
}

impl<'a> Dice<'a> {
    pub fn new(seed: u64, script: &'a [u8]) -> Self {
        Self { script, state: seed }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        // The high bits of a linear congruential generator, with Knuth's constants.
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let scripted = self.script.split_off_first();
        scripted.map_or((self.state >> 33) as usize, |&byte| byte.into()) % bound
    }

    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// A number of items that lies in `count`. They may repeat.
    pub fn several<T: Copy>(&mut self, count: RangeInclusive<usize>, items: &[T]) -> Vec<T> {
        (0..self.within(count)).map(|_| self.pick(items)).collect()
    }

    pub fn shuffled<T>(&mut self, mut items: Vec<T>) -> Vec<T> {
        for index in 1..items.len() {
            items.swap(index, self.below(index + 1));
        }
        items
    }
}
