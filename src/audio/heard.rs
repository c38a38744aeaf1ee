//! Remembers the one-shots that have been asked for, so that a replay does not start them again.

use std::collections::{BTreeSet, VecDeque};

use crate::sim::decoration::{SoundId, SoundRequest};

/// A sound is forgotten once another is this many seconds later. No netcode goes back so far.
const MEMORY_SECONDS: f64 = 2.0;
/// Or after this many calls, so that a checkpoint that is restored after a silence is heard again.
/// A host that replays 16 steps in each frame, and calls after each, needs 289.
const MEMORY_CALLS: u64 = 300;

#[derive(Default)]
pub(super) struct Heard {
    /// With the bits of their times, since a host may play a copy of a request at another.
    ids: BTreeSet<(SoundId, u64)>,
    /// Each id with its time and its call, oldest first.
    in_order: VecDeque<(SoundId, f64, u64)>,
    calls: u64,
}

impl Heard {
    pub fn has(&self, request: &SoundRequest) -> bool {
        request.looping.is_none() && self.ids.contains(&(request.id, request.time.to_bits()))
    }

    /// Call it once with all the requests of a call, after they have been dealt with.
    pub fn remember(&mut self, requests: &[SoundRequest]) {
        self.calls += 1;
        for request in requests.iter().filter(|it| it.looping.is_none()) {
            if self.ids.insert((request.id, request.time.to_bits())) {
                self.in_order
                    .push_back((request.id, request.time, self.calls));
            }
        }
        let latest = self.in_order.back().map_or(0.0, |entry| entry.1);
        while let Some((id, time, _)) = self.in_order.pop_front_if(|&mut (_, time, call)| {
            (latest - time).abs() > MEMORY_SECONDS || call + MEMORY_CALLS < self.calls
        }) {
            self.ids.remove(&(id, time.to_bits()));
        }
    }
}
