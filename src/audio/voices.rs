//! Decides which requests are heard: range, cooldown, and the nearest winning.

use std::collections::BTreeMap;

use glam::Vec3;

use super::listener::{Listener, Source};
use super::output::Output;
use super::voice::{Voice, VoiceHandle};
use crate::program::Name;
use crate::sim::decoration::{LoopId, SoundRequest};

/// The most that play at once, over all names.
const MOST_VOICES: usize = 96;
/// Distances within this ratio count as equal, so that two loops do not keep trading one voice.
const AS_NEAR: f32 = 1.1;
/// After this many seconds a one-shot gives way to a new one that is as near: a gun's tails never
/// mute its next shot.
const ATTACK_SECONDS: f64 = 0.1;
const LOOP_FADE_SECONDS: f32 = 0.06;
const STOLEN_FADE_SECONDS: f32 = 0.005;
/// On a live output, requests of one call keep their spacing up to this many seconds.
const LONGEST_WAIT: f64 = 0.25;
const LOUDEST_DB: f32 = 60.0;
/// Request times come from single-precision offsets within a step.
const TIME_TOLERANCE: f64 = 1e-6;

/// What became of the requests for one sound. A loop counts once, however long it is listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SoundCounts {
    /// How many were asked for.
    pub requested: u64,
    /// How many were started. The rest were out of range, within a cooldown, or lost their voice to
    /// nearer ones.
    pub played: u64,
}

#[derive(Default)]
pub(super) struct Voices {
    slots: Vec<Slot>,
    names: BTreeMap<Name, History>,
    loops: BTreeMap<LoopId, Loop>,
    /// The requests that want a voice, by index, with their distances.
    candidates: Vec<(usize, f32)>,
}

#[derive(Default)]
struct History {
    counts: SoundCounts,
    last_start: Option<(f64, Option<LoopId>)>,
}

#[derive(Default)]
struct Loop {
    /// Its index among the requests of this call.
    listed: Option<usize>,
    sounding: bool,
    counted: bool,
}

struct Slot {
    name: Name,
    looping: Option<LoopId>,
    source: Source,
    distance: f32,
    start: f64,
    end: f64,
    state: State,
}

enum State {
    /// The request of this index has the voice, unless a nearer one in the same call takes it.
    Chosen(usize),
    Playing(VoiceHandle),
}

impl Slot {
    fn fade_out(&self, seconds: f32) {
        if let State::Playing(handle) = &self.state {
            handle.fade_out(seconds);
        }
    }
}

impl Voices {
    pub fn play(&mut self, requests: &[SoundRequest], listener: &Listener, output: &mut Output) {
        self.list_loops(requests);
        self.follow(requests, listener);
        self.find_candidates(requests, listener);
        for candidate in 0..self.candidates.len() {
            let (index, distance) = self.candidates[candidate];
            self.admit(index, &requests[index], distance);
        }
        self.start_chosen(requests, listener, output);
    }

    pub fn stop(&mut self) {
        self.slots
            .drain(..)
            .for_each(|slot| slot.fade_out(LOOP_FADE_SECONDS));
        self.loops.clear();
        self.names
            .values_mut()
            .for_each(|history| history.last_start = None);
    }

    pub fn shift_origin(&mut self, new_origin: Vec3) {
        self.slots
            .iter_mut()
            .for_each(|slot| slot.source.position -= new_origin);
    }

    pub fn counts(&self, name: Name) -> SoundCounts {
        self.names
            .get(&name)
            .map(|history| history.counts)
            .unwrap_or_default()
    }

    /// Counts the new requests, and forgets the loops that have ended.
    fn list_loops(&mut self, requests: &[SoundRequest]) {
        self.loops
            .values_mut()
            .for_each(|known| (known.listed, known.sounding) = (None, false));
        for (index, request) in requests.iter().enumerate() {
            if request
                .looping
                .is_none_or(|id| !self.loops.contains_key(&id))
            {
                self.names.entry(request.name).or_default().counts.requested += 1;
            }
            if let Some(id) = request.looping {
                self.loops.entry(id).or_default().listed = Some(index);
            }
        }
        self.loops.retain(|_, known| known.listed.is_some());
    }

    /// Places what is playing for the listener as it is now, and frees the voices that are over.
    fn follow(&mut self, requests: &[SoundRequest], listener: &Listener) {
        self.slots.retain_mut(|slot| {
            if let Some(id) = slot.looping {
                let heard = self.loops.get_mut(&id).and_then(|known| {
                    let request = &requests[known.listed?];
                    // A rollback can give an old loop's id to another sound.
                    known.sounding =
                        request.name == slot.name && audible_distance(request, listener).is_some();
                    known.sounding.then_some(request)
                });
                let Some(request) = heard else {
                    slot.fade_out(LOOP_FADE_SECONDS);
                    return false;
                };
                slot.source = source(request);
            }
            let State::Playing(handle) = &slot.state else {
                return false;
            };
            slot.distance = slot.source.position.distance(listener.position);
            handle.set_gains(listener.gains(&slot.source));
            !handle.is_finished()
        });
    }

    /// Loops come first, nearest first. One-shots follow in time order, and nearest first within an
    /// instant.
    fn find_candidates(&mut self, requests: &[SoundRequest], listener: &Listener) {
        let wants_a_voice = |index, id| {
            self.loops
                .get(&id)
                .is_some_and(|l| l.listed == Some(index) && !l.sounding)
        };
        self.candidates.clear();
        self.candidates
            .extend(requests.iter().enumerate().filter_map(|(index, request)| {
                let distance = audible_distance(request, listener)?;
                request
                    .looping
                    .is_none_or(|id| wants_a_voice(index, id))
                    .then_some((index, distance))
            }));
        let time = |index: usize| {
            if requests[index].looping.is_some() {
                f64::MIN
            } else {
                requests[index].time
            }
        };
        self.candidates.sort_unstable_by(|a, b| {
            time(a.0)
                .total_cmp(&time(b.0))
                .then(a.1.total_cmp(&b.1))
                .then(a.0.cmp(&b.0))
        });
    }

    fn admit(&mut self, index: usize, request: &SoundRequest, distance: f32) {
        let history = self.names.entry(request.name).or_default();
        let cooldown = f64::from(request.cooldown) - TIME_TOLERANCE;
        // Time runs backward after a restore, and a loop that comes back is not held up by its own
        // start.
        let is_cooling = |(time, id): (f64, Option<LoopId>)| {
            (request.time - time).abs() < cooldown && (id.is_none() || id != request.looping)
        };
        if history.last_start.is_some_and(is_cooling) {
            return;
        }
        let holds_a_voice = |slot: &Slot| slot.end > request.time + TIME_TOLERANCE;
        let same_name = |slot: &Slot| holds_a_voice(slot) && slot.name == request.name;
        let name_is_full =
            self.slots.iter().filter(|slot| same_name(slot)).count() >= request.voices as usize;
        if name_is_full || self.slots.len() >= MOST_VOICES {
            let rivals = self
                .slots
                .iter()
                .enumerate()
                .filter(|(_, slot)| !name_is_full || same_name(slot));
            let Some(loser) = loser(rivals, request, distance) else {
                return;
            };
            self.slots.swap_remove(loser).fade_out(STOLEN_FADE_SECONDS);
        }
        history.last_start = Some((request.time, request.looping));
        let seconds = request.clip.decoded().duration().as_secs_f64() / f64::from(pitch(request));
        self.slots.push(Slot {
            name: request.name,
            looping: request.looping,
            source: source(request),
            distance,
            start: request.time,
            end: if request.looping.is_some() {
                f64::INFINITY
            } else {
                request.time + seconds
            },
            state: State::Chosen(index),
        });
    }

    fn start_chosen(
        &mut self,
        requests: &[SoundRequest],
        listener: &Listener,
        output: &mut Output,
    ) {
        let new_shots = self
            .slots
            .iter()
            .filter(|slot| matches!(slot.state, State::Chosen(_)) && slot.looping.is_none());
        let first = new_shots
            .map(|slot| slot.start)
            .fold(f64::INFINITY, f64::min);
        self.slots.retain_mut(|slot| {
            let State::Chosen(index) = slot.state else {
                return true;
            };
            let request = &requests[index];
            let wait = output
                .clock()
                .map_or((slot.start - first).min(LONGEST_WAIT), |now| {
                    slot.start - now
                })
                .max(0.0);
            let gains = listener.gains(&slot.source);
            let (voice, handle) = Voice::new(
                &request.clip,
                pitch(request),
                slot.looping.is_some(),
                wait,
                gains,
            );
            if !output.start(voice) {
                return false;
            }
            slot.state = State::Playing(handle);
            let known = slot.looping.and_then(|id| self.loops.get_mut(&id));
            if known.is_none_or(|known| !std::mem::replace(&mut known.counted, true)) {
                self.names.entry(slot.name).or_default().counts.played += 1;
            }
            true
        });
    }
}

impl Drop for Voices {
    fn drop(&mut self) {
        self.slots
            .iter()
            .filter(|slot| slot.looping.is_some())
            .for_each(|slot| slot.fade_out(LOOP_FADE_SECONDS));
    }
}

/// The rival that gives its voice up to `request`: the farthest if it is clearly farther, or else
/// the oldest one-shot that is about as far and past its attack.
fn loser<'a>(
    rivals: impl Iterator<Item = (usize, &'a Slot)> + Clone,
    request: &SoundRequest,
    distance: f32,
) -> Option<usize> {
    let (farthest, slot) = rivals
        .clone()
        .max_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
    let margin = if matches!(slot.state, State::Chosen(_)) {
        1.0
    } else {
        AS_NEAR
    };
    if slot.distance > distance * margin {
        return Some(farthest);
    }
    let age = |slot: &Slot| (request.time - slot.start).abs();
    rivals
        .filter(|(_, slot)| slot.looping.or(request.looping).is_none())
        .filter(|(_, slot)| age(slot) >= ATTACK_SECONDS && slot.distance * AS_NEAR >= distance)
        .max_by(|a, b| age(a.1).total_cmp(&age(b.1)))
        .map(|(index, _)| index)
}

/// Its distance, if it is in range. A host may have edited the request, and one NaN would spread to
/// the whole mix.
fn audible_distance(request: &SoundRequest, listener: &Listener) -> Option<f32> {
    let distance = request.position.distance(listener.position);
    let numbers = [
        distance,
        request.volume_db,
        request.pitch,
        request.near,
        request.far,
    ];
    let is_finite = numbers.iter().all(|number| number.is_finite()) && request.time.is_finite();
    (is_finite && (distance <= request.near || distance < request.far)).then_some(distance)
}

fn pitch(request: &SoundRequest) -> f32 {
    request.pitch.clamp(0.01, 100.0)
}

fn source(request: &SoundRequest) -> Source {
    let amplitude = 10_f32.powf(request.volume_db.min(LOUDEST_DB) / 20.0);
    Source {
        position: request.position,
        amplitude,
        near: request.near,
        far: request.far,
    }
}
