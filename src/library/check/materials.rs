//! Warns of the parts of a look that can do nothing.

use std::collections::HashSet;

use super::checker::{Checker, spawned_systems};
use crate::defs::{Blend, Material, Sprite, System};
use crate::library::place::Place;
use crate::syntax::Fault;

const NO_LIFETIME: &str = "after its first key, as there is no `lifetime`";

impl Checker<'_, '_, '_> {
    pub fn check_materials(&mut self) {
        let default = Sprite::default();
        for (name, sprite) in &self.defs.sprites {
            let at = &Place::entry("sprites", name);
            let is_ageless = self.is_ageless(name);
            self.check_trail_and_light(at, &sprite.system, is_ageless);
            self.check_mapping(at, sprite);
            self.check_sprite_look(at, sprite, &default, is_ageless);
        }
        for (name, body) in &self.defs.bodies {
            let at = &Place::entry("bodies", name);
            self.check_trail_and_light(at, &body.system, self.is_ageless(name));
        }
        self.check_looks_of_bodies();
    }

    /// A body takes only how its `sprite` is drawn. The rest does nothing unless that is spawned too.
    fn check_looks_of_bodies(&mut self) {
        let defs = self.defs;
        let spawned = spawned_systems(defs, |_| true);
        let copied = defs.sprites.values().flat_map(|sprite| &sprite.like);
        let copied: HashSet<&String> = copied.collect();
        let mut checked = HashSet::new();
        for (name, body) in &defs.bodies {
            let Some((look, sprite)) = body
                .sprite
                .as_ref()
                .and_then(|look| defs.sprites.get_key_value(look))
            else {
                continue;
            };
            let erode = sprite.material.erode.as_ref();
            if self.is_ageless(name) && erode.is_some_and(|erode| erode.by.keys.len() > 1) {
                let fault = Fault::warning("this never erodes, as the body has no `lifetime`");
                self.report(&Place::entry("bodies", name).field("sprite"), fault);
            }
            if spawned.contains(look.as_str()) || copied.contains(look) || !checked.insert(look) {
                continue;
            }
            for (field, is_set, instead) in [
                (
                    "beam",
                    sprite.beam.is_some(),
                    "spawn it at the body's `Birth`",
                ),
                ("cull", sprite.cull.is_some(), "a body is always born"),
                (
                    "fade_on_stop",
                    sprite.fade_on_stop.is_some(),
                    "it ends with the body",
                ),
                ("tinted", !sprite.tinted, "a body always takes its tint"),
                (
                    "trail",
                    sprite.system.trail.is_some(),
                    "give it to the body",
                ),
                (
                    "tumble",
                    sprite.tumble != 0.0.into(),
                    "give the body a `spin`",
                ),
            ] {
                let why = format!("in the `sprite` of a body: {instead}");
                self.warn_if_unused(is_set, &Place::entry("sprites", look), field, &why);
            }
        }
    }

    fn check_trail_and_light(&mut self, at: &Place<'_>, system: &System, is_ageless: bool) {
        if let Some(trail) = &system.trail {
            self.check_material(
                &at.field("trail"),
                &trail.material,
                trail.texture.is_some(),
                false,
            );
        }
        if let Some(light) = &system.light {
            let is_unused = is_ageless && light.intensity.keys.len() > 1;
            self.warn_if_unused(is_unused, &at.field("light"), "intensity", NO_LIFETIME);
        }
    }

    fn check_sprite_look(
        &mut self,
        at: &Place<'_>,
        sprite: &Sprite,
        default: &Sprite,
        is_ageless: bool,
    ) {
        let has_model = sprite.model.is_some();
        self.check_material(at, &sprite.material, sprite.texture.is_some(), has_model);
        if let Some(erode) = &sprite.material.erode {
            let is_unused = is_ageless && erode.by.keys.len() > 1;
            self.warn_if_unused(is_unused, &at.field("erode"), "by", NO_LIFETIME);
        }
        let is_bare = sprite.texture.is_none() && !has_model && sprite.material == default.material;
        if sprite.blend == Blend::Multiply && is_bare && sprite.system.color == default.system.color
        {
            let fault =
                Fault::warning("this shows only when it is tinted, as white darkens nothing");
            self.report(
                &at.field("blend"),
                fault.help("give it a darker `color`, or a `texture`"),
            );
        }
        let quad_fields = [
            ("aspect", sprite.aspect != default.aspect),
            ("pivot", sprite.pivot != default.pivot),
            ("flipbook", sprite.flipbook.is_some()),
        ];
        for (field, is_set) in quad_fields {
            self.warn_if_unused(is_set && has_model, at, field, "on a sprite with a `model`");
        }
        let is_unused = has_model && sprite.facing.stretch() > 0.0;
        self.warn_if_unused(
            is_unused,
            &at.field("facing"),
            "stretch",
            "on a sprite with a `model`",
        );
    }

    /// Warns of textures that a sprite's model has no coordinates for.
    fn check_mapping(&mut self, at: &Place<'_>, sprite: &Sprite) {
        let Some(model) = sprite
            .model
            .as_ref()
            .and_then(|path| self.assets.model(path))
        else {
            return;
        };
        let is_unmapped = || {
            let mut vertices = model.parts().iter().flat_map(|part| &part.vertices);
            vertices.all(|vertex| vertex.uv == [0.0; 2])
        };
        let erode = sprite.material.erode.as_ref();
        let textures = [
            ("texture", sprite.texture.is_some()),
            ("mask", sprite.material.mask.is_some()),
            ("erode", erode.is_some_and(|erode| erode.texture.is_some())),
        ];
        for (field, _) in textures
            .into_iter()
            .filter(|&(_, is_set)| is_set && is_unmapped())
        {
            let fault = Fault::warning(
                "only one pixel of this shows, as the model has no texture coordinates",
            );
            self.report(
                &at.field(field),
                fault.help("unwrap the model, and export it with its UVs"),
            );
        }
    }

    fn check_material(
        &mut self,
        at: &Place<'_>,
        material: &Material,
        has_texture: bool,
        has_model: bool,
    ) {
        let default = Material::default();
        let has_pattern = has_texture || has_model || material.erode.is_some();
        let moves = [
            ("tile", material.tile != default.tile),
            ("scroll", material.scroll != default.scroll),
        ];
        for (field, is_set) in moves {
            self.warn_if_unused(
                is_set && !has_pattern,
                at,
                field,
                "without a `texture` or `erode`",
            );
        }
        self.warn_if_unused(
            material.rim > 0.0 && !has_model,
            at,
            "rim",
            "without a `model`",
        );
    }
}
