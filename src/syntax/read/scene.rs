//! `sounds` and `scene`.

use super::fields::{read_record, set_fields};
use super::{Read, Reader};
use crate::defs::{Play, Prop, Scene, Sound, Viewpoint};
use crate::syntax::Node;

read_record!(Scene, "the scene": gravity, props, play, camera);
read_record!(Viewpoint, "the camera": at, look_at);
read_record!(Prop, "a prop": name, shape, at, direction, color, model, layer, team, mass, velocity, sensor, until);

/// A sound with no files.
pub(super) fn silence() -> Sound {
    Sound { file: Vec::new(), ..Sound::new("") }
}

impl Read for Sound {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        reader.record(node, "a sound", |fields| {
            let mut sound = Self { file: fields.need("file").unwrap_or_default(), ..silence() };
            set_fields!(fields, sound => volume_db, pitch, voices, cooldown, range, looping);
            sound
        })
    }
}

impl Read for Vec<Prop> {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let items = reader.list(node, "a list of props, `[(name: ..., shape: ...)]`")?;
        Some(items.iter().map(|item| Prop::read(reader, item).unwrap_or_default()).collect())
    }
}

impl Read for Vec<Play> {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let items = reader.list(node, "a list of plays, `[(effect: ...)]`")?;
        Some(items.iter().map(|item| Play::read(reader, item).unwrap_or_else(|| Play::new(""))).collect())
    }
}

impl Read for Play {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        reader.record(node, "a play", |fields| {
            let mut play = Self::new(fields.need::<String>("effect").unwrap_or_default());
            set_fields!(fields, play => time, at, direction, velocity, owner, team, target, scale, tint, intensity);
            set_fields!(fields, play => prewarm);
            play
        })
    }
}
