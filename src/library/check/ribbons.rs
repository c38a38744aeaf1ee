//! Beams and trails.

use super::checker::Checker;
use crate::defs::{Beam, BeamEnd, Body, Space, Sprite};
use crate::library::place::Place;

impl Checker<'_, '_, '_> {
    /// `default` is a sprite with no field set.
    pub(super) fn check_ribbons(&mut self, at: &Place<'_>, sprite: &Sprite, default: &Sprite) {
        let is_carried = sprite
            .system
            .trail
            .as_ref()
            .is_some_and(|trail| trail.carried.is_some());
        self.warn_if_unused(
            is_carried && sprite.space == Space::World,
            &at.field("trail"),
            "carried",
            "on a sprite that nothing carries",
        );
        let Some(beam) = sprite.beam else { return };
        for (field, is_set) in [
            ("aspect", sprite.aspect != default.aspect),
            ("facing", sprite.facing != default.facing),
            ("flipbook", sprite.flipbook.is_some()),
            ("model", sprite.model.is_some()),
            ("pivot", sprite.pivot != default.pivot),
            ("rotation", sprite.rotation != default.rotation),
            ("spin", sprite.system.spin != default.system.spin),
            ("tumble", sprite.tumble != default.tumble),
        ] {
            self.warn_if_unused(is_set, at, field, "on a `beam`");
        }
        let is_unused = beam.to != BeamEnd::Hit && beam.range != Beam::default().range;
        self.warn_if_unused(is_unused, &at.field("beam"), "range", "without `to: Hit`");
        let is_unused = beam.jitter > 0.0 && beam.segments == 1;
        self.warn_if_unused(
            is_unused,
            &at.field("beam"),
            "jitter",
            "with only one segment",
        );
    }

    pub(super) fn check_ribbons_of_body(&mut self, at: &Place<'_>, body: &Body) {
        let is_carried = body
            .system
            .trail
            .as_ref()
            .is_some_and(|trail| trail.carried.is_some());
        self.warn_if_unused(is_carried, &at.field("trail"), "carried", "on a body");
    }
}
