//! Saves beams, looping sounds and the audience.

use super::audience::{Audience, MAX_VIEWERS, Rest, SLOWEST_PACE};
use super::beams::Beam;
use super::sounds::{LoopingSound, Sounds};
use super::{Beams, FarEnd, LoopId};
use crate::collections::Column;
use crate::math::Key;
use crate::program::{DecorationOp, Op, SpriteRef, SpriteSystemId};
use crate::save::{self, require};
use crate::sim::plays::{AnchorId, Plays};
use crate::sim::saving::{Loaded, Persist, Reader, Writer, persist_choice, persist_fields};
use crate::sim::sprites::SpriteStore;

persist_choice! { Rest as save::Rest { Awake, Asleep, Disturbed } }
persist_fields! {
    Audience as save::Audience {
        viewers, previous, share, pace, rest, any_is_disturbed, must_wake_all,
    }
}

impl Persist<Vec<save::Rest>> for Column<Rest> {
    fn save(&self, writer: &mut Writer<'_>) -> Vec<save::Rest> {
        writer.all(self.stored())
    }

    fn load(saved: Vec<save::Rest>, reader: &mut Reader<'_>) -> Loaded<Self> {
        let mut column = Self::default();
        column.replace_stored(reader.load(saved)?);
        Ok(column)
    }
}

impl Audience {
    pub fn check(&self) -> Loaded<()> {
        let viewers = self.viewers.len().max(self.previous.len());
        let is_sound = viewers <= MAX_VIEWERS && self.pace >= SLOWEST_PACE;
        require(is_sound, "its viewers are out of their limits")
    }
}

impl Beams {
    pub fn save(&self, writer: &mut Writer<'_>) -> Vec<save::Beam> {
        let save = |beam: &Beam| {
            let Beam {
                sprite,
                key,
                scale,
                aim,
                end,
                tip,
                anchor,
                parent,
                target,
            } = *beam;
            save::Beam {
                slot: sprite.slot,
                serial: sprite.serial.into(),
                key: key.0,
                scale: scale.into(),
                aim: aim.into(),
                end: match end {
                    FarEnd::Nowhere => save::FarEnd::Nowhere,
                    FarEnd::Ahead(lengths) => save::FarEnd::Ahead(lengths.save(writer)),
                    FarEnd::At(points) => save::FarEnd::At(points.save(writer)),
                    FarEnd::On(_, point) => save::FarEnd::On(point.into()),
                },
                tip: tip.into(),
                anchor: anchor.save(writer),
                parent,
                target: target.save(writer),
            }
        };
        self.iter().map(save).collect()
    }

    /// Leaves out any whose sprite is gone.
    pub fn load(
        saved: Vec<save::Beam>,
        (system, store): (SpriteSystemId, &SpriteStore),
        reader: &mut Reader<'_>,
    ) -> Loaded<Self> {
        let mut beams = Self::default();
        for saved in saved {
            let sprite = SpriteRef {
                system,
                slot: saved.slot,
                serial: saved.serial.into(),
            };
            if store.row_of(sprite).is_none() || beams.of(sprite).is_some() {
                continue;
            }
            let anchor: Option<AnchorId> = reader.load(saved.anchor)?;
            *beams.0.get_mut(sprite.slot as usize) = Some(Beam {
                sprite,
                key: Key(saved.key),
                scale: saved.scale.into(),
                aim: saved.aim.into(),
                end: match saved.end {
                    save::FarEnd::Nowhere => FarEnd::Nowhere,
                    save::FarEnd::Ahead(lengths) => FarEnd::Ahead(reader.load(lengths)?),
                    save::FarEnd::At(points) => FarEnd::At(reader.load(points)?),
                    save::FarEnd::On(point) => {
                        anchor.map_or(FarEnd::Nowhere, |id| FarEnd::On(id, point.into()))
                    }
                },
                tip: saved.tip.into(),
                anchor,
                parent: saved.parent,
                target: reader.load(saved.target)?,
            });
        }
        Ok(beams)
    }
}

impl Sounds {
    pub fn save(&self, writer: &mut Writer<'_>) -> save::Sounds {
        let Self {
            loops,
            loops_started,
            // The host has been given these.
            requests: _,
        } = self;
        let save = |playing: &LoopingSound| {
            let LoopingSound {
                id,
                action,
                key,
                anchor,
                play,
                began,
                asleep,
                // Both follow from its action.
                sound: _,
                is_removed: _,
            } = playing;
            save::Loop {
                id: id.0,
                action: action.0,
                key: key.0,
                anchor: anchor.save(writer),
                play: play.save(writer),
                began: began.save(writer),
                asleep_until: asleep.map(|(_, wake)| wake.into()),
            }
        };
        save::Sounds {
            loops: loops.iter().map(save).collect(),
            loops_started: (*loops_started).into(),
        }
    }

    /// Leaves out the loops whose actions are gone, or no longer loop.
    pub fn load(saved: save::Sounds, plays: &Plays, reader: &mut Reader<'_>) -> Loaded<Self> {
        let program = reader.program;
        let mut sounds = Self {
            loops_started: saved.loops_started.into(),
            ..Self::default()
        };
        for saved in saved.loops {
            let action = Key(saved.action);
            let sound = match program.find_action(action).map(|id| &program.action(id).op) {
                Some(Op::Decoration(DecorationOp::Sound(sound))) if sound.def.looping => sound,
                _ => continue,
            };
            let play = reader.load(saved.play)?;
            sounds.loops.push(LoopingSound {
                id: LoopId(saved.id),
                action,
                key: Key(saved.key),
                sound: sound.clone(),
                anchor: reader.load(saved.anchor)?,
                play,
                began: f64::from(saved.began).min(reader.clock.end),
                is_removed: false,
                asleep: (saved.asleep_until).map(|wake| (plays[play].anchor, wake.into())),
            });
        }
        Ok(sounds)
    }
}
