//! Warns of the parts of a look that can do nothing.

use super::checker::Checker;
use crate::defs::{Blend, Curve, Material, Sprite, System};
use crate::library::place::Place;
use crate::syntax::Fault;

const NO_LIFETIME: &str = "after its first key, as there is no `lifetime`";

impl Checker<'_, '_, '_> {
    pub fn check_materials(&mut self) {
        let default = Sprite::default();
        for (name, sprite) in &self.defs.sprites {
            let at = &Place::entry("sprites", name);
            self.check_trail_and_light(at, &sprite.system);
            self.check_mapping(at, sprite);
            self.check_sprite_look(at, sprite, &default);
        }
        for (name, body) in &self.defs.bodies {
            self.check_trail_and_light(&Place::entry("bodies", name), &body.system);
        }
    }

    fn check_trail_and_light(&mut self, at: &Place<'_>, system: &System) {
        if let Some(trail) = &system.trail {
            self.check_material(
                &at.field("trail"),
                &trail.material,
                trail.texture.is_some(),
                false,
            );
        }
        if let Some(light) = &system.light {
            let is_unused = is_stuck(&light.intensity, system);
            self.warn_if_unused(is_unused, &at.field("light"), "intensity", NO_LIFETIME);
        }
    }

    fn check_sprite_look(&mut self, at: &Place<'_>, sprite: &Sprite, default: &Sprite) {
        let has_model = sprite.model.is_some();
        self.check_material(at, &sprite.material, sprite.texture.is_some(), has_model);
        if let Some(erode) = &sprite.material.erode {
            let is_unused = is_stuck(&erode.by, &sprite.system);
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

/// Whether a curve over the life never gets past its first key.
fn is_stuck(curve: &Curve<f32>, system: &System) -> bool {
    curve.keys.len() > 1 && system.lifetime.is_none()
}
