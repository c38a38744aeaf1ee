//! What the host's pair filter said of `Rigid` particles in rapier's step, for the sweeps that
//! follow it.

use std::sync::{Mutex, PoisonError};

use rapier3d::prelude::{ColliderHandle, SolverFlags};

use super::Response;

/// A particle's fingerprint, and the index and generation of the host's collider.
type Pair = (u32, (u32, u32));

/// It lists only the pairs that are not to block each other.
#[derive(Debug, Default)]
pub(crate) struct PairVerdicts {
    /// rapier may call its hooks from several threads.
    heard: Mutex<Vec<(Pair, Response)>>,
    sorted: Vec<(Pair, Response)>,
}

impl PairVerdicts {
    pub(super) fn note(
        &self,
        particle: u32,
        collider: ColliderHandle,
        verdict: Option<SolverFlags>,
    ) {
        let response = match verdict {
            Some(flags) if flags.contains(SolverFlags::COMPUTE_RIGID_IMPULSES) => return,
            Some(_) => Response::Overlap,
            None => Response::Ignore,
        };
        let mut heard = self.heard.lock().unwrap_or_else(PoisonError::into_inner);
        heard.push(((particle, collider.into_raw_parts()), response));
    }

    /// Call it after rapier's step.
    pub fn collect(&mut self) {
        self.sorted.clear();
        self.sorted
            .append(self.heard.get_mut().unwrap_or_else(PoisonError::into_inner));
        self.sorted.sort_unstable();
    }

    #[inline]
    pub(super) fn response(&self, particle: u32, collider: ColliderHandle) -> Response {
        let pair = (particle, collider.into_raw_parts());
        let first = self
            .sorted
            .get(self.sorted.partition_point(|entry| entry.0 < pair));
        first
            .filter(|entry| entry.0 == pair)
            .map_or(Response::Block, |entry| entry.1)
    }
}

impl Clone for PairVerdicts {
    fn clone(&self) -> Self {
        let heard = self
            .heard
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        Self {
            heard: heard.into(),
            sorted: self.sorted.clone(),
        }
    }
}
