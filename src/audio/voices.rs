//! Decides which requests are heard: each must be in range and past its cooldown, and the nearest
//! get the voices.

use std::collections::BTreeMap;

use glam::Vec3;

use super::heard::Heard;
use super::listener::{Emitter, Listener};
use super::output::AudioOutput;
use super::voice::{Voice, VoiceHandle};
use crate::program::Name;
use crate::sim::decoration::{LoopId, SoundRequest};

/// The most voices that play at once, over all sounds.
const MAX_VOICES: usize = 96;
/// Distances within this ratio count as equal, so that two loops do not keep trading one voice.
const DISTANCE_HYSTERESIS: f32 = 1.1;
/// After this many seconds a one-shot gives way to a new one that is as near, so that the tails of
/// a gun's shots never mute its next one.
const ATTACK_SECONDS: f64 = 0.1;
const LOOP_FADE_SECONDS: f32 = 0.06;
const STOLEN_FADE_SECONDS: f32 = 0.005;
/// On a live output, requests of one call keep their spacing up to this many seconds.
const LONGEST_WAIT: f64 = 0.25;
const LOUDEST_DB: f32 = 60.0;
/// Times within this many seconds count as equal, since they come from `f32` offsets within a step.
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
    slots: Vec<VoiceSlot>,
    names: BTreeMap<Name, SoundHistory>,
    loops: BTreeMap<LoopId, LoopState>,
    heard: Heard,
    /// The requests that want a voice, by index, with their distances.
    candidates: Vec<(usize, f32)>,
}

#[derive(Default)]
struct SoundHistory {
    counts: SoundCounts,
    /// The time of the last start, and the loop that it was, if it was one.
    last_start: Option<(f64, Option<LoopId>)>,
}

#[derive(Default)]
struct LoopState {
    /// Its index among the requests of this call.
    listed: Option<usize>,
    /// Whether it has a voice.
    sounding: bool,
    /// Whether it has been counted as played.
    counted: bool,
}

struct VoiceSlot {
    name: Name,
    looping: Option<LoopId>,
    source: Emitter,
    distance: f32,
    start: f64,
    end: f64,
    state: SlotState,
}

enum SlotState {
    /// The request of this index has the voice, unless a nearer one in the same call takes it.
    Chosen(usize),
    Playing(VoiceHandle),
}

impl VoiceSlot {
    fn fade_out(&self, seconds: f32) {
        if let SlotState::Playing(handle) = &self.state {
            handle.fade_out(seconds);
        }
    }
}

impl Voices {
    pub fn play(
        &mut self,
        requests: &[SoundRequest],
        listener: &Listener,
        output: &mut AudioOutput,
    ) {
        self.list_loops(requests);
        self.follow(requests, listener);
        self.find_candidates(requests, listener);
        for candidate in 0..self.candidates.len() {
            let (index, distance) = self.candidates[candidate];
            self.admit(index, &requests[index], distance);
        }
        debug_assert!(self.slots.len() <= MAX_VOICES);
        self.start_chosen(requests, listener, output);
        self.heard.remember(requests);
    }

    pub fn stop(&mut self) {
        self.slots
            .drain(..)
            .for_each(|slot| slot.fade_out(LOOP_FADE_SECONDS));
        self.loops.clear();
        self.heard = Heard::default();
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
        self.loops.values_mut().for_each(|known| {
            known.listed = None;
            known.sounding = false;
        });
        for (index, request) in requests.iter().enumerate() {
            if request
                .looping
                .map_or(!self.heard.has(request), |id| !self.loops.contains_key(&id))
            {
                self.names.entry(request.name).or_default().counts.requested += 1;
            }
            if let Some(id) = request.looping {
                self.loops.entry(id).or_default().listed = Some(index);
            }
        }
        self.loops.retain(|_, known| known.listed.is_some());
    }

    /// Updates the gains of each voice for where the listener now is, and frees the voices that are
    /// over.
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
            let SlotState::Playing(handle) = &slot.state else {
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
                    .map_or(!self.heard.has(request), |id| wants_a_voice(index, id))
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
        let holds_a_voice = |slot: &VoiceSlot| slot.end > request.time + TIME_TOLERANCE;
        let same_name = |slot: &VoiceSlot| holds_a_voice(slot) && slot.name == request.name;
        let name_is_full =
            self.slots.iter().filter(|slot| same_name(slot)).count() >= request.voices as usize;
        if name_is_full || self.slots.len() >= MAX_VOICES {
            let rivals = self
                .slots
                .iter()
                .enumerate()
                .filter(|(_, slot)| !name_is_full || same_name(slot));
            let Some(stolen) = voice_to_steal(rivals, request, distance) else {
                return;
            };
            self.slots.swap_remove(stolen).fade_out(STOLEN_FADE_SECONDS);
        }
        history.last_start = Some((request.time, request.looping));
        let seconds = request.clip.decoded().duration().as_secs_f64() / f64::from(pitch(request));
        self.slots.push(VoiceSlot {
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
            state: SlotState::Chosen(index),
        });
    }

    fn start_chosen(
        &mut self,
        requests: &[SoundRequest],
        listener: &Listener,
        output: &mut AudioOutput,
    ) {
        let new_shots = self
            .slots
            .iter()
            .filter(|slot| matches!(slot.state, SlotState::Chosen(_)) && slot.looping.is_none());
        let first = new_shots
            .map(|slot| slot.start)
            .fold(f64::INFINITY, f64::min);
        self.slots.retain_mut(|slot| {
            let SlotState::Chosen(index) = slot.state else {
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
            slot.state = SlotState::Playing(handle);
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
fn voice_to_steal<'a>(
    rivals: impl Iterator<Item = (usize, &'a VoiceSlot)> + Clone,
    request: &SoundRequest,
    distance: f32,
) -> Option<usize> {
    let (farthest, slot) = rivals
        .clone()
        .max_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
    let margin = if matches!(slot.state, SlotState::Chosen(_)) {
        1.0
    } else {
        DISTANCE_HYSTERESIS
    };
    if slot.distance > distance * margin {
        return Some(farthest);
    }
    let age = |slot: &VoiceSlot| (request.time - slot.start).abs();
    rivals
        .filter(|(_, slot)| slot.looping.or(request.looping).is_none())
        .filter(|(_, slot)| {
            age(slot) >= ATTACK_SECONDS && slot.distance * DISTANCE_HYSTERESIS >= distance
        })
        .max_by(|a, b| age(a.1).total_cmp(&age(b.1)))
        .map(|(index, _)| index)
}

/// The distance to a request, if it is in range. A host may have edited the request, and one NaN
/// would spread to the whole mix.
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

fn source(request: &SoundRequest) -> Emitter {
    let amplitude = 10_f32.powf(request.volume_db.min(LOUDEST_DB) / 20.0);
    Emitter {
        position: request.position,
        amplitude,
        near: request.near,
        far: request.far,
    }
}
