//! The events and sounds of the last step or update.

use std::{ops::Deref, sync::Arc};

use super::Simulation;
use crate::collision::Impulse;
use crate::sim::Event;
use crate::sim::decoration::SoundRequest;

/// An update ends early once its output is one part in this many of `max_memory`.
const OUTPUT_PARTS: u64 = 8;

/// The events of one step or update, in the order in which they were dealt with.
///
/// It reads as a slice. It does not borrow the simulation, so effects can be played while looping
/// over it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Events(Arc<Vec<Event>>);

impl Deref for Events {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.0
    }
}

impl IntoIterator for Events {
    type Item = Event;
    type IntoIter = EventsIter;

    fn into_iter(self) -> EventsIter {
        EventsIter {
            events: self,
            next: 0,
        }
    }
}

impl<'a> IntoIterator for &'a Events {
    type Item = &'a Event;
    type IntoIter = std::slice::Iter<'a, Event>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// The iterator of [`Events`].
#[derive(Clone, Debug)]
pub struct EventsIter {
    events: Events,
    next: usize,
}

impl Iterator for EventsIter {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        self.events
            .get(self.next)
            .copied()
            .inspect(|_| self.next += 1)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.events.len() - self.next;
        (left, Some(left))
    }
}

impl ExactSizeIterator for EventsIter {}

impl Simulation {
    /// What happened in the last step, or in all the steps of the last update. It is not copied,
    /// and its memory is used again if you have dropped it by the next step.
    pub fn events(&self) -> Events {
        Events(self.published.clone())
    }

    /// The sounds that started in the last step or update, and every loop that is still going.
    pub fn sounds(&self) -> &[SoundRequest] {
        &self.state.decoration.sounds.requests
    }

    /// What particles and blasts did to [mirrored](crate::Surface::mirrored) colliders in the last
    /// step or update, for you to apply in your own physics engine.
    pub fn impulses(&self) -> &[Impulse] {
        &self.state.impulses
    }

    pub(crate) fn begin_output(&mut self) {
        if let Some(published) = Arc::get_mut(&mut self.published) {
            std::mem::swap(published, &mut self.state.events);
        }
        self.state.events.clear();
        self.state.impulses.clear();
        self.state.decoration.sounds.requests.clear();
    }

    /// Whether an update has gathered so many events and sounds that it should take no more steps.
    pub(super) fn output_is_full(&self) -> bool {
        let bytes = size_of_val(&self.state.events[..])
            + size_of_val(self.sounds())
            + size_of_val(self.impulses());
        bytes as u64 > self.settings.max_memory / OUTPUT_PARTS
    }

    pub(crate) fn publish_output(&mut self) {
        let events = std::mem::take(&mut self.state.events);
        match Arc::get_mut(&mut self.published) {
            Some(published) => *published = events,
            None => self.published = Arc::new(events),
        }
        self.state
            .decoration
            .list_loops(&self.state.gameplay.plays, &self.state.clock);
        if let Some(replay) = &self.state.replay {
            // The loops of the present play on.
            let requests = &mut self.state.decoration.sounds.requests;
            requests.extend_from_slice(&replay.decoration.sounds.requests);
        }
    }
}
