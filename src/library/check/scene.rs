//! Sounds and the scene.

use std::collections::BTreeMap;

use super::limits::{AMOUNT, Limit, MASS, SIGNED, WEIGHT, limits};
use super::{Checker, Place};
use crate::defs::{Play, Prop};
use crate::syntax::{Fault, quoted};

impl<'d> Checker<'d, '_, '_> {
    pub fn sounds(&mut self) {
        for (name, sound) in &self.defs.sounds {
            let at = &Place::entry("sounds", name);
            self.name(at, name);
            limits!(self, at, sound => volume_db: Limit(-120.0, 60.0), pitch: Limit(0.01, 100.0));
            limits!(self, at, sound => voices: Limit(1.0, 1e4), cooldown: AMOUNT, range: AMOUNT);
            // A sound that could not be read at all has been reported, and has no files either.
            if sound.file.is_empty() && !self.findings.is_blamed(at) {
                self.report(&at.field("file"), Fault::new("`file` is empty: a sound needs at least one"));
            }
        }
    }

    pub fn scene(&mut self) {
        let Some(scene) = &self.defs.scene else { return };
        let at = &Place::scene();
        limits!(self, at, scene => gravity: SIGNED);
        limits!(self, &at.field("camera"), scene.camera => at: SIGNED, look_at: SIGNED);
        if scene.camera.at == scene.camera.look_at {
            self.report(&at.field("camera"), Fault::new("the camera's `at` and `look_at` cannot be the same point"));
        }
        let mut names = BTreeMap::new();
        for (index, prop) in scene.props.iter().enumerate() {
            self.prop(&at.field("props").item(index), prop);
            if let Some(name) = &prop.name {
                *names.entry(name).or_insert(0) += 1;
            }
        }
        for (index, play) in scene.play.iter().enumerate() {
            self.play(&at.field("play").item(index), play, &names);
        }
    }

    fn prop(&mut self, at: &Place<'_>, prop: &'d Prop) {
        limits!(self, at, prop => at: SIGNED, color: AMOUNT, mass: MASS, velocity: SIGNED, until: AMOUNT);
        self.direction(at, prop.direction);
        self.layer_names(at, &prop.layer);
        self.optional_name(at, "name", prop.name.as_ref());
        self.optional_name(at, "team", prop.team.as_ref());
        match prop.shape {
            Some(shape) => self.shape(at, shape, prop.model.as_deref(), prop.mass.is_some()),
            None => {
                self.idle(prop.sensor, at, "sensor", "on a prop with no `shape`");
                self.idle(!prop.layer.is_empty(), at, "layer", "on a prop with no `shape`");
            }
        }
    }

    fn optional_name(&mut self, at: &Place<'_>, field: &'static str, name: Option<&String>) {
        if let Some(name) = name {
            self.name(&at.field(field), name);
        }
    }

    /// `props` counts the props of each name.
    fn play(&mut self, at: &Place<'_>, play: &Play, props: &BTreeMap<&'d String, usize>) {
        self.effect_name(&at.field("effect"), &play.effect);
        limits!(self, at, play => time: AMOUNT, at: SIGNED, velocity: SIGNED, scale: Limit(1e-3, 1e3), tint: AMOUNT);
        limits!(self, at, play => intensity: WEIGHT, prewarm: Limit(0.0, 600.0));
        self.direction(at, play.direction);
        self.optional_name(at, "team", play.team.as_ref());
        for (field, name) in [("owner", &play.owner), ("target", &play.target)] {
            let Some(name) = name else { continue };
            match props.get(name) {
                None => self.unknown(&at.field(field), "prop", name, props.keys().copied()),
                Some(1) => {}
                Some(count) => {
                    let fault =
                        Fault::new(format!("{count} props are named {}, and `{field}` takes one", quoted(name)));
                    self.report(&at.field(field), fault.help("give that one a name of its own"));
                }
            }
        }
    }
}
