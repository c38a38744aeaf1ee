//! Sounds and the scene.

use super::checker::Checker;
use crate::defs::Prop;
use crate::library::place::Place;
use crate::syntax::Fault;

impl<'d> Checker<'d, '_, '_> {
    pub fn check_sounds(&mut self) {
        for (name, _) in self
            .defs
            .sounds
            .iter()
            .filter(|(_, sound)| sound.file.is_empty())
        {
            let at = Place::entry("sounds", name).field("file");
            self.report_empty(&at, "`file` is empty: a sound needs at least one");
        }
    }

    pub fn check_scene(&mut self) {
        let Some(scene) = &self.defs.scene else {
            return;
        };
        let at = &Place::section("scene");
        if scene.camera.at == scene.camera.look_at {
            self.report(
                &at.field("camera"),
                Fault::new("the camera's `at` and `look_at` cannot be the same point"),
            );
        }
        for (index, prop) in scene.props.iter().enumerate() {
            self.check_prop(&at.field("props").item(index), prop);
        }
    }

    fn check_prop(&mut self, at: &Place<'_>, prop: &'d Prop) {
        match prop.shape {
            Some(shape) => self.check_shape(at, shape, prop.model.as_deref(), prop.mass.is_some()),
            None => {
                self.warn_if_unused(prop.sensor, at, "sensor", "on a prop with no `shape`");
                self.warn_if_unused(
                    !prop.layer.is_empty(),
                    at,
                    "layer",
                    "on a prop with no `shape`",
                );
            }
        }
    }
}
