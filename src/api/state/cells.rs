//! The values of a state's nodes, and which of them still hold.
//!
//! A value that a loop's turn has put out of date still has the loop's result resting on it. So each
//! has a level, and a change passes through all that are above its own level, and lowers them to it.

use crate::graph::Users;
use crate::lower::Value;

/// The level of a value that holds.
pub(super) const CURRENT: u32 = u32::MAX;
/// That of one on which nothing rests. Those of the loops lie between.
pub(super) const UNKNOWN: u32 = 0;

#[derive(Clone, Debug)]
pub(super) struct Cells {
    /// A mask is a number with all its bits set, or none.
    pub values: Vec<f64>,
    levels: Vec<u32>,
    changed: Vec<u32>,
}

impl Cells {
    pub fn new(count: usize) -> Self {
        Self { values: vec![0.0; count], levels: vec![UNKNOWN; count], changed: Vec::new() }
    }

    pub fn lacks(&self, value: Value) -> bool {
        self.levels[value.index()] != CURRENT
    }

    /// For a number that was computed.
    pub fn keep(&mut self, value: Value, number: f64) {
        (self.values[value.index()], self.levels[value.index()]) = (number, CURRENT);
    }

    /// For one that comes from outside, or from another turn.
    pub fn set(&mut self, value: Value, number: f64, level: u32, users: &Users) {
        if self.values[value.index()].to_bits() != number.to_bits() {
            self.lower_users(value, level, users);
        }
        self.keep(value, number);
    }

    pub fn forget(&mut self, value: Value, users: &Users) {
        self.levels[value.index()] = UNKNOWN;
        self.lower_users(value, UNKNOWN, users);
    }

    fn lower_users(&mut self, value: Value, level: u32, users: &Users) {
        self.changed.push(value.0);
        while let Some(changed) = self.changed.pop() {
            for &user in users.of(changed) {
                if self.levels[user as usize] > level {
                    self.levels[user as usize] = level;
                    self.changed.push(user);
                }
            }
        }
    }
}
