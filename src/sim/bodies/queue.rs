//! The proposals of a step, in the order in which they are dealt with: by time, then system, then
//! birth.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Proposal;

/// From its high bits down: 32 of time, 24 of the system, 40 of the serial number, and 32 of the
/// proposal's index.
type SortKey = Reverse<u128>;

#[derive(Clone, Debug, Default)]
pub(crate) struct ProposalQueue {
    proposals: Vec<Proposal>,
    /// Those that are known at the start. Sorting them once, with the first at the end, is quicker
    /// than a heap.
    sorted: Vec<SortKey>,
    /// Those that follow from others, as a second hit does from a bounce.
    later: BinaryHeap<SortKey>,
}

impl ProposalQueue {
    /// Adds one before the queue is [sorted](Self::sort).
    #[inline]
    pub fn push(&mut self, proposal: Proposal) {
        let key = self.store(proposal);
        self.sorted.push(key);
    }

    pub fn sort(&mut self) {
        self.sorted.sort_unstable();
    }

    /// Adds one after the queue has been sorted.
    #[inline]
    pub fn push_later(&mut self, proposal: Proposal) {
        let key = self.store(proposal);
        self.later.push(key);
    }

    #[inline]
    fn store(&mut self, proposal: Proposal) -> SortKey {
        // With the sign flipped, and a negative number's other bits too, floats are in the order of
        // their bits. Adding 0 turns -0 into 0.
        let bits = (proposal.offset + 0.0).to_bits();
        let time = u128::from(bits ^ ((bits as i32 >> 31) as u32 | 1 << 31));
        let system = usize::from(proposal.body.system) as u128 & 0xff_ffff;
        let serial = u128::from(proposal.body.serial & 0xff_ffff_ffff);
        self.proposals.push(proposal);
        Reverse(time << 96 | system << 72 | serial << 32 | (self.proposals.len() - 1) as u128)
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Proposal> {
        let next = if self.later.peek() > self.sorted.last() {
            self.later.pop()
        } else {
            self.sorted.pop()
        };
        if next.is_none() {
            self.proposals.clear();
        }
        next.map(|Reverse(key)| self.proposals[key as u32 as usize])
    }

    /// When the next is, in seconds into the step.
    pub fn next_offset(&self) -> Option<f32> {
        let Reverse(key) = self.later.peek().max(self.sorted.last())?;
        Some(self.proposals[*key as u32 as usize].offset)
    }

    /// The sorted proposal that is `count` after the next, so that its memory can be asked for
    /// early.
    #[inline]
    pub fn ahead(&self, count: usize) -> Option<&Proposal> {
        let Reverse(key) = self.sorted.get(self.sorted.len().wrapping_sub(count + 1))?;
        self.proposals.get(*key as u32 as usize)
    }
}
