//! Numbers that are joined into sets.

use std::collections::BTreeMap;

pub(super) struct Sets {
    /// By number: a lower one of its set, or else itself.
    lower: Vec<usize>,
}

impl Sets {
    pub(super) fn new(count: usize) -> Self {
        Self { lower: (0..count).collect() }
    }

    fn lowest(&self, mut number: usize) -> usize {
        while self.lower[number] != number {
            number = self.lower[number];
        }
        number
    }

    pub(super) fn join(&mut self, one: usize, other: usize) {
        let one = self.lowest(one);
        let other = self.lowest(other);
        self.lower[one.max(other)] = one.min(other);
    }

    /// Each set in order, and the sets in the order of their lowest numbers.
    pub(super) fn all(&self) -> Vec<Vec<usize>> {
        let mut sets = BTreeMap::<usize, Vec<usize>>::new();
        for number in 0..self.lower.len() {
            sets.entry(self.lowest(number)).or_default().push(number);
        }
        sets.into_values().collect()
    }
}
