//! The `Sound` action.

use std::sync::Arc;

use glam::Vec3;

use super::{LoopId, SoundRequest};
use crate::math::{Clock, Key};
use crate::program::{CompiledSound, DecorationOp, Op, Program};
use crate::sim::budget::Budget;
use crate::sim::events::EventKind;
use crate::sim::plays::{ActionContext, AnchorId, PlayId, Plays};
use crate::sim::rules::RuleEnv;

/// It lasts until its site ends, and holds its play and its anchor until then.
#[derive(Clone, Debug)]
struct LoopingSound {
    id: LoopId,
    /// The key of its action, by which that is found again after a reload.
    action: Key,
    /// What its random choices follow from.
    key: Key,
    sound: Arc<CompiledSound>,
    anchor: AnchorId,
    play: PlayId,
    began: f64,
    /// A reload has removed its action.
    is_removed: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sounds {
    /// What the host will be asked to play.
    pub requests: Vec<SoundRequest>,
    loops: Vec<LoopingSound>,
    loops_started: u64,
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
            let scale = env.plays[context.play].scale;
            self.requests.extend(request(
                sound,
                key,
                time,
                context.site.position,
                scale,
                None,
            ));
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
            });
        }
    }

    pub fn remove_ended_loops(&mut self, plays: &mut Plays) {
        self.loops.retain(|playing| {
            let has_ended = plays.anchors[playing.anchor].has_ended() || playing.is_removed;
            if has_ended {
                plays.release(playing.play);
                plays.anchors.release(Some(playing.anchor));
            }
            !has_ended
        });
    }

    /// Adds a request for each loop, at its present position.
    pub fn list_loops(&mut self, plays: &Plays) {
        self.requests
            .extend(self.loops.iter().filter_map(|playing| {
                let position = plays.anchors[playing.anchor].to.0.position;
                request(
                    &playing.sound,
                    playing.key,
                    playing.began,
                    position,
                    plays[playing.play].scale,
                    Some(playing.id),
                )
            }));
    }

    /// Makes each loop take up a reloaded sound, or end if that no longer loops. One whose files or
    /// settings have changed gets a new id, so that the audio library starts it again.
    pub fn relink_loops(&mut self, program: &Program, clock: &Clock) {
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
    scale: f32,
    looping: Option<LoopId>,
) -> Option<SoundRequest> {
    let mut random = key.random();
    let def = &sound.def;
    Some(SoundRequest {
        name: sound.name,
        clip: random.pick(&sound.clips)?.clone(),
        time,
        position,
        volume_db: def.volume_db.sample(&mut random),
        pitch: def.pitch.sample(&mut random),
        near: def.range.min * scale,
        far: def.range.max * scale,
        voices: def.voices,
        cooldown: def.cooldown,
        looping,
    })
}
