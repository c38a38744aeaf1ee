//! The `Sound` action.

use std::sync::Arc;

use glam::Vec3;

use super::audience::Audience;
use super::{LoopId, SoundId, SoundRequest};
use crate::math::{Canonical, Clock, Key};
use crate::program::{CompiledSound, DecorationOp, Op, Program};
use crate::sim::budget::Budget;
use crate::sim::events::EventKind;
use crate::sim::plays::{ActionContext, AnchorId, PlayId, PlayState, Plays, Renumbering};
use crate::sim::rules::RuleEnv;

/// It lasts until its site ends, and holds its play and its anchor until then.
#[derive(Clone, Debug)]
pub(super) struct LoopingSound {
    pub(super) id: LoopId,
    /// The key of its action, by which that is found again after a reload.
    pub(super) action: Key,
    /// What its random choices follow from.
    pub(super) key: Key,
    pub(super) sound: Arc<CompiledSound>,
    pub(super) anchor: AnchorId,
    pub(super) play: PlayId,
    pub(super) began: f64,
    /// A reload has removed its action.
    pub(super) is_removed: bool,
    /// While nobody can hear it: the anchor of its play, and when a viewer could be near.
    pub(super) asleep: Option<(AnchorId, f64)>,
}

impl LoopingSound {
    #[inline]
    fn sleeps_through(&self, clock: &Clock) -> bool {
        self.asleep.is_some_and(|(_, wake)| wake > clock.end)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sounds {
    /// What the host will be asked to play.
    pub requests: Vec<SoundRequest>,
    pub(super) loops: Vec<LoopingSound>,
    pub(super) loops_started: u64,
}

impl Sounds {
    pub fn loop_count(&self) -> usize {
        self.loops.len()
    }

    /// `keys` are those of the action, and of this one time that it runs.
    pub(super) fn play(
        &mut self,
        sound: &Arc<CompiledSound>,
        [action, key]: [Key; 2],
        context: &ActionContext,
        env: &mut RuleEnv<'_>,
        budget: &mut Budget,
    ) {
        if env.plays[context.play].is_prewarming_at(context.time) {
            return;
        }
        env.report_at(EventKind::Sound { name: sound.name }, context);
        let time = context.time.max(env.clock.start);
        if !sound.def.looping {
            let play = &env.plays[context.play];
            self.requests
                .extend(request(sound, key, time, context.site.position, play, None));
        } else if budget.admit_emitter(self.loops.len())
            && let Some(anchor) = context.anchor
        {
            env.plays.hold(context.play);
            env.plays.anchors.hold(Some(anchor));
            self.loops_started += 1;
            self.loops.push(LoopingSound {
                id: LoopId(self.loops_started),
                action,
                key,
                sound: sound.clone(),
                anchor,
                play: context.play,
                began: time,
                is_removed: false,
                asleep: None,
            });
        }
    }

    /// Has the sleeping loops looked at again whose plays' anchors pass a test.
    pub(super) fn wake_loops(&mut self, test: impl Fn(AnchorId) -> bool) {
        for (play, wake) in self
            .loops
            .iter_mut()
            .flat_map(|playing| &mut playing.asleep)
        {
            if test(*play) {
                *wake = f64::NEG_INFINITY;
            }
        }
    }

    /// Ends each loop that passes a test of its play and its start.
    pub(super) fn cancel_loops(&mut self, test: impl Fn(PlayId, f64) -> bool) {
        for playing in &mut self.loops {
            if test(playing.play, playing.began) {
                playing.is_removed = true;
                playing.asleep = None;
            }
        }
    }

    pub(super) fn renumber(&mut self, ids: &Renumbering<'_>) {
        for playing in &mut self.loops {
            ids.play(&mut playing.play);
            ids.anchor(&mut playing.anchor);
            playing
                .asleep
                .iter_mut()
                .for_each(|it| ids.anchor(&mut it.0));
        }
    }

    /// A loop is kept, unheard, for `linger` seconds after its site has ended.
    pub fn remove_ended_loops(&mut self, plays: &mut Plays, clock: &Clock, linger: f32) {
        self.loops.retain(|playing| {
            if playing.sleeps_through(clock) {
                return true;
            }
            let anchor = &plays.anchors[playing.anchor];
            let lingers = linger > 0.0 && anchor.ends_at + f64::from(linger) > clock.end;
            let has_ended = (anchor.has_ended() && !lingers) || playing.is_removed;
            if has_ended {
                plays.release(playing.play);
                plays.anchors.release(Some(playing.anchor));
            }
            !has_ended
        });
    }

    /// Adds a request for each loop that can be heard, at its present position.
    pub(super) fn list_loops(&mut self, plays: &Plays, audience: &mut Audience, clock: &Clock) {
        for playing in self
            .loops
            .iter_mut()
            .filter(|playing| !playing.sleeps_through(clock))
        {
            let play = &plays[playing.play];
            let anchor = &plays.anchors[playing.anchor];
            if anchor.ends_at < clock.end {
                continue;
            }
            let position = anchor.to.0.position;
            let gap = audience.gap(position, playing.sound.def.range.max * play.scale);
            if gap > 0.0 {
                // Nothing would wake it when a particle ends.
                let wake = if anchor.is_hosts() {
                    audience.sleep(gap, Some(anchor), play.anchor, clock)
                } else {
                    f64::NEG_INFINITY
                };
                playing.asleep = Some((play.anchor, wake));
                continue;
            }
            if playing.asleep.take().is_some() {
                // The audio library has let go of its id.
                self.loops_started += 1;
                playing.id = LoopId(self.loops_started);
                playing.began = clock.end;
            }
            self.requests.extend(request(
                &playing.sound,
                playing.key,
                playing.began,
                position,
                play,
                Some(playing.id),
            ));
        }
    }

    /// Makes each loop take up a reloaded sound, or end if that no longer loops. One whose files or
    /// settings have changed gets a new id, so that the audio library starts it again.
    pub fn relink_loops(&mut self, program: &Program, clock: &Clock) {
        self.wake_loops(|_| true);
        for playing in &mut self.loops {
            match program
                .find_action(playing.action)
                .map(|id| &program.action(id).op)
            {
                Some(Op::Decoration(DecorationOp::Sound(sound))) if sound.def.looping => {
                    let same_clips = sound.clips.iter().map(|clip| clip.id()).eq(playing
                        .sound
                        .clips
                        .iter()
                        .map(|clip| clip.id()));
                    if !same_clips || sound.def != playing.sound.def {
                        self.loops_started += 1;
                        playing.id = LoopId(self.loops_started);
                        playing.began = clock.end;
                    }
                    playing.sound = sound.clone();
                }
                _ => playing.is_removed = true,
            }
        }
    }
}

fn request(
    sound: &CompiledSound,
    key: Key,
    time: f64,
    position: Vec3,
    play: &PlayState,
    looping: Option<LoopId>,
) -> Option<SoundRequest> {
    let mut random = key.random();
    let def = &sound.def;
    Some(SoundRequest {
        id: SoundId(
            key.with(play.began.canonical_bits())
                .with_optional(play.owner)
                .0,
        ),
        name: sound.name,
        clip: random.pick(&sound.clips)?.clone(),
        time,
        position,
        volume_db: def.volume_db.sample(&mut random),
        pitch: def.pitch.sample(&mut random),
        near: def.range.min * play.scale,
        far: def.range.max * play.scale,
        voices: def.voices,
        cooldown: def.cooldown,
        looping,
    })
}
