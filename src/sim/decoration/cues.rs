//! What gameplay has lately set off in decoration, so that a replay does not set it off again.
//!
//! A rollback makes the cues since its snapshot *unclaimed*. One that happens again is claimed, and
//! shows nothing new. One that does not may still be claimed for a few steps, in case it was only
//! put off.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::{DVec3, Vec3};

use crate::collision::Thing;
use crate::math::{Canonical, Clock, Key};
use crate::program::{BodyRef, CompiledAction};
use crate::sim::plays::{ActionContext, EffectId, PlayId, PlayState, Plays};

/// What happens further than these metres from where it was shown, at scale 1, is shown again.
const SAME_PLACE: f32 = 2.0;
/// A sound that a replay has brought to light is still played if it is under these seconds late.
const LATEST_SOUND: f64 = 0.25;
/// Past this many, the oldest are forgotten, and a replay shows them again.
const MOST_CUES: usize = 1 << 20;
/// Of the cues that are alike, only this many are compared, so that claims take linear time.
const MOST_RIVALS: usize = 32;

/// What the timers and loops that a cue has started can be told by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Origin {
    play: Key,
    parent: u32,
    time: u64,
}

impl Origin {
    pub fn new(play: &PlayState, parent: u32, time: f64) -> Self {
        Self {
            play: identity_of(play),
            parent,
            time: time.canonical_bits(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Subject {
    Play(EffectId),
    Birth(BodyRef),
    /// An action that is over at once.
    Momentary,
    /// One that starts timers, which stay where it happened.
    Staying(Origin),
    /// One that follows a play or a body, and so cannot be taken over by another.
    Attached(Origin),
}

#[derive(Clone, Copy, Debug)]
struct Cue {
    /// It leaves out the time and the place, which a correction changes a little.
    signature: Key,
    subject: Subject,
    time: f64,
    position: Vec3,
    step: u64,
    /// How many came before it.
    number: u64,
}

/// Where a snapshot stands among the cues.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bookmark {
    made: u64,
    /// The sum of all shifts.
    shifted: DVec3,
}

/// What a replay has found so far.
#[derive(Clone, Debug, Default)]
struct Findings {
    /// What each body that was born again was before, and is now.
    bodies: BTreeMap<BodyRef, BodyRef>,
    /// The plays that were not there the first time.
    new_plays: BTreeSet<EffectId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cues {
    /// The most steps that may be rolled back. With 0, nothing is kept.
    window: u32,
    now: Bookmark,
    recent: VecDeque<Cue>,
    unclaimed: BTreeMap<(Key, u64), Cue>,
    findings: Option<Findings>,
    /// The step after the last replay, which runs what was new in that.
    catching_up_in: u64,
}

fn identity_of(play: &PlayState) -> Key {
    play.key.with_optional(play.owner)
}

impl Cues {
    pub fn new(window: u32) -> Self {
        Self {
            window,
            ..Self::default()
        }
    }

    /// For how many seconds an end may yet be undone. What follows a play or a body is kept, unseen,
    /// for this long after it.
    #[inline]
    pub fn linger(&self, clock: &Clock) -> f32 {
        match self.window {
            0 => 0.0,
            steps => (steps + 1) as f32 * clock.dt,
        }
    }

    #[inline]
    pub fn is_replaying(&self) -> bool {
        self.findings.is_some()
    }

    /// A one-shot that was due before this time is not played. It comes from an emitter that is
    /// waking, or is news that came too late.
    #[inline]
    pub fn earliest_sound(&self, clock: &Clock) -> f64 {
        match clock.step == self.catching_up_in {
            true => clock.previous_start().min(clock.start - LATEST_SOUND),
            false => clock.previous_start(),
        }
    }

    pub fn bookmark(&self) -> Bookmark {
        self.now
    }

    /// Notes an action, and says whether it has been shown already.
    #[inline]
    pub fn repeats_action(
        &mut self,
        action: &CompiledAction,
        context: &ActionContext,
        plays: &Plays,
        clock: &Clock,
    ) -> bool {
        self.window > 0 && self.note_action(action, context, plays, clock)
    }

    fn note_action(
        &mut self,
        action: &CompiledAction,
        context: &ActionContext,
        plays: &Plays,
        clock: &Clock,
    ) -> bool {
        let play = &plays[context.play];
        let other = context.other.map(|other| match other {
            Thing::Collider { handle, tag } => tag.unwrap_or(handle.into_raw_parts().0.into()),
            // A late birth changes the serial numbers of those after it.
            Thing::Particle(particle) => particle.system().to_bits().into(),
            Thing::Target(_) => 0,
        });
        let signature = identity_of(play)
            .with(action.key.0)
            .with(u64::from(context.parent) << 32 | u64::from(context.repeat))
            .with(context.scope as u64)
            .with_optional(other);
        let origin = Origin::new(play, context.parent, context.time);
        // A delayed play waits at its site.
        let (subject, reach) = match context.anchor {
            Some(_) if action.follows || context.time > clock.end => (
                Subject::Attached(origin),
                self.reach_within(context.play, plays),
            ),
            _ if action.follows => (Subject::Staying(origin), SAME_PLACE * play.scale),
            _ => (Subject::Momentary, SAME_PLACE * play.scale),
        };
        let place = (context.time, context.site.position);
        self.note(signature, subject, place, reach, clock).is_some()
    }

    /// Notes a birth, and says whether the body has been shown already.
    #[inline]
    pub fn repeats_birth(
        &mut self,
        (body, key): (BodyRef, Key),
        context: &ActionContext,
        plays: &Plays,
        clock: &Clock,
    ) -> bool {
        if self.window == 0 {
            return false;
        }
        let signature = key.with_optional(plays[context.play].owner);
        let place = (context.time, context.site.position);
        let reach = self.reach_within(context.play, plays);
        let before = self.note(signature, Subject::Birth(body), place, reach, clock);
        if let (Some(Subject::Birth(before)), Some(findings)) = (before, &mut self.findings) {
            findings.bodies.insert(before, body);
        }
        before.is_some()
    }

    /// Notes a play, and gives what it was the first time.
    pub fn repeats_play(&mut self, id: PlayId, plays: &Plays, clock: &Clock) -> Option<EffectId> {
        if self.window == 0 {
            return None;
        }
        let play = &plays[id];
        let place = (play.began, plays.anchors[play.anchor].to.0.position);
        let subject = Subject::Play(plays.id(id));
        let reach = SAME_PLACE * play.scale;
        match self.note(identity_of(play), subject, place, reach, clock) {
            Some(Subject::Play(before)) => Some(before),
            _ => {
                self.findings.as_mut()?.new_plays.insert(plays.id(id));
                None
            }
        }
    }

    /// What belongs to a play is the same wherever it has got to, if the play is.
    fn reach_within(&self, play: PlayId, plays: &Plays) -> f32 {
        match &self.findings {
            Some(findings) if !findings.new_plays.contains(&plays.id(play)) => f32::INFINITY,
            _ => -1.0,
        }
    }

    /// Adds a cue. If some that are unclaimed are like it and within `reach` metres, it claims the
    /// nearest in time, and gives that one's subject.
    fn note(
        &mut self,
        signature: Key,
        subject: Subject,
        (time, position): (f64, Vec3),
        reach: f32,
        clock: &Clock,
    ) -> Option<Subject> {
        let alike = self.unclaimed.range((signature, 0)..=(signature, u64::MAX));
        let nearest = alike
            .take(MOST_RIVALS)
            .filter(|(_, cue)| cue.position.distance(position) <= reach)
            .min_by(|a, b| (a.1.time - time).abs().compare(&(b.1.time - time).abs()))
            .map(|(&place, _)| place);
        let claimed = nearest.and_then(|place| self.unclaimed.remove(&place));
        if self.recent.len() == MOST_CUES {
            self.recent.pop_front();
        }
        self.recent.push_back(Cue {
            signature,
            // Its timers are still those of the first time.
            subject: match (claimed.map(|cue| cue.subject), subject) {
                (Some(first), Subject::Staying(_) | Subject::Attached(_)) => first,
                _ => subject,
            },
            time,
            position,
            step: clock.step,
            number: self.now.made,
        });
        self.now.made += 1;
        claimed.map(|cue| cue.subject)
    }

    /// The shift that takes positions of the present to those of a bookmark.
    pub fn shift_to(&self, bookmark: Bookmark) -> Vec3 {
        (bookmark.shifted - self.now.shifted).as_vec3()
    }

    pub fn begin_replay(&mut self, bookmark: Bookmark) {
        while let Some(cue) = self.recent.pop_back_if(|cue| cue.number >= bookmark.made) {
            self.unclaimed.insert((cue.signature, cue.number), cue);
        }
        self.now = bookmark;
        self.findings = Some(Findings::default());
    }

    /// Gives what each body that was born again was before, and is now.
    pub fn end_replay(&mut self, clock: &Clock) -> BTreeMap<BodyRef, BodyRef> {
        self.catching_up_in = clock.step + 1;
        self.findings.take().unwrap_or_default().bodies
    }

    /// Forgets the cues that can no longer be claimed, and gives the origins of those among them
    /// that never came again and may have left timers.
    pub fn forget_old(&mut self, clock: &Clock) -> BTreeSet<Origin> {
        let oldest = clock.step.saturating_sub(self.window.into());
        let mut void = BTreeSet::new();
        self.unclaimed.retain(|_, cue| match cue.subject {
            Subject::Momentary | Subject::Staying(_) if cue.step >= oldest => true,
            Subject::Staying(origin) | Subject::Attached(origin) => {
                void.insert(origin);
                false
            }
            Subject::Momentary | Subject::Play(_) | Subject::Birth(_) => false,
        });
        if !void.is_empty() {
            // Actions of one rule share an origin, and those that did come again keep their timers.
            for cue in &self.recent {
                if let Subject::Staying(origin) | Subject::Attached(origin) = cue.subject {
                    void.remove(&origin);
                }
            }
        }
        while self.recent.pop_front_if(|cue| cue.step < oldest).is_some() {}
        void
    }

    pub fn shift(&mut self, by: Vec3) {
        self.now.shifted += by.as_dvec3();
        let all = self.recent.iter_mut().chain(self.unclaimed.values_mut());
        all.for_each(|cue| cue.position += by);
    }
}
