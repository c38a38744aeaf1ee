//! The `Sound` action.

use std::sync::Arc;

use glam::Vec3;

use super::{SimState, Step};
use crate::math::Key;
use crate::program::{CompiledSound, LoopId, Op, Program};
use crate::sim::plays::{ActionContext, AnchorId, PlayId};
use crate::sim::{EventKind, SoundRequest};

/// A looping sound, which lasts until its site ends.
#[derive(Clone, Debug)]
pub(crate) struct LoopingSound {
    id: LoopId,
    /// The key of its action, and of this one playing.
    action: Key,
    key: Key,
    sound: Arc<CompiledSound>,
    anchor: AnchorId,
    play: PlayId,
    began: f64,
    is_removed: bool,
}

fn request(
    sound: &CompiledSound,
    key: Key,
    time: f64,
    position: Vec3,
    scale: f32,
    looping: Option<LoopId>,
) -> Option<SoundRequest> {
    let (mut random, def) = (key.random(), &sound.def);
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

impl Step<'_> {
    pub(super) fn sound(&mut self, action: Key, sound: &Arc<CompiledSound>, context: &ActionContext, key: Key) {
        let state = &mut *self.state;
        state.report_at(EventKind::Sound { name: sound.name }, context);
        let time = context.time.max(state.clock.start);
        if !sound.def.looping {
            state.sounds.extend(request(
                sound,
                key,
                time,
                context.site.position,
                state.plays[context.play].scale,
                None,
            ));
        } else if state.loops.len() >= state.budget.max_emitters {
            state.budget.dropped_emitters += 1;
        } else if let Some(anchor) = context.anchor {
            state.plays.hold(context.play);
            state.anchors.hold(Some(anchor));
            state.loops_started += 1;
            let (id, play, sound) = (LoopId(state.loops_started), context.play, sound.clone());
            state.loops.push(LoopingSound { id, action, key, sound, anchor, play, began: time, is_removed: false });
        }
    }
}

impl SimState {
    pub fn drop_ended_loops(&mut self) {
        self.loops.retain(|playing| {
            let lasts = self.anchors[playing.anchor].ends_at == f64::INFINITY && !playing.is_removed;
            if !lasts {
                self.plays.release(playing.play);
                self.anchors.release(Some(playing.anchor));
            }
            lasts
        });
    }

    /// Adds a request for each loop, at its present position.
    pub fn list_loops(&mut self) {
        self.sounds.extend(self.loops.iter().filter_map(|playing| {
            let (position, scale) = (self.anchors[playing.anchor].to.0.position, self.plays[playing.play].scale);
            request(&playing.sound, playing.key, playing.began, position, scale, Some(playing.id))
        }));
    }

    /// Makes each loop take up a reloaded sound, or end if that no longer loops. One whose files or settings have
    /// changed gets a new id, so that the audio library starts it again.
    pub fn relink_loops(&mut self, program: &Program) {
        for playing in &mut self.loops {
            match program.find_action(playing.action).map(|id| &program.action(id).op) {
                Some(Op::Sound(sound)) if sound.def.looping => {
                    let same_clips =
                        sound.clips.iter().map(|clip| clip.id()).eq(playing.sound.clips.iter().map(|clip| clip.id()));
                    if !same_clips || sound.def != playing.sound.def {
                        self.loops_started += 1;
                        (playing.id, playing.began) = (LoopId(self.loops_started), self.clock.end);
                    }
                    playing.sound = sound.clone();
                }
                _ => playing.is_removed = true,
            }
        }
    }
}
