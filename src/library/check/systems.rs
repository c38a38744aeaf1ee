//! Sprites, bodies and shapes.

use super::checker::Checker;
use crate::assets::{solid, unless_it_panics};
use crate::defs::{
    BeamEnd, Body, Facing, Force, Goal, MAX_FLIPBOOK_FRAMES, Physics, Pick, SHAPE_SIZE, Shape,
    Sprite, System,
};
use crate::library::place::Place;
use crate::syntax::{Fault, grouped, quoted};

/// Finding a hull takes more than linear time.
const MAX_HULL_VERTICES: usize = 20_000;

impl<'d> Checker<'d, '_, '_> {
    pub fn check_systems(&mut self) {
        let default = Sprite::default();
        for (name, sprite) in &self.defs.sprites {
            let at = Place::entry("sprites", name);
            self.check_system(&at, &sprite.system, self.is_ageless(name));
            self.check_sprite(&at, sprite, &default);
        }
        for (name, body) in &self.defs.bodies {
            let at = Place::entry("bodies", name);
            if self.defs.sprites.contains_key(name) {
                let fault = Fault::new(format!(
                    "{} is defined twice, as a sprite and as a body",
                    quoted(name)
                ));
                self.report(
                    &at,
                    fault.help("sprites and bodies share one set of names; rename one"),
                );
            }
            self.check_system(&at, &body.system, self.is_ageless(name));
            self.check_body(&at, body);
        }
    }

    fn check_system(&mut self, at: &Place<'_>, system: &System, is_ageless: bool) {
        for (field, keys) in [
            ("color", system.color.keys.len()),
            ("grow", system.grow.keys.len()),
        ] {
            let is_unused = keys > 1 && is_ageless;
            self.warn_if_unused(
                is_unused,
                at,
                field,
                "after its first key, as there is no `lifetime`",
            );
        }
        for (index, force) in system.forces.iter().enumerate() {
            let at = &at.field("forces");
            let at = &at.item(index);
            match force {
                Force::Wind { .. } => self.warn_if_unused(
                    system.drag == 0.0,
                    at,
                    "velocity",
                    "without `drag`, which wind acts through",
                ),
                Force::Swirl { radius, .. } => self.warn_if_unused(
                    radius.keys().len() > 1 && is_ageless,
                    at,
                    "radius",
                    "after its first key, as there is no `lifetime`",
                ),
                _ => {}
            }
        }
    }

    /// `default` is a sprite with no field set.
    fn check_sprite(&mut self, at: &Place<'_>, sprite: &Sprite, default: &Sprite) {
        if let Some(flipbook) = sprite.flipbook {
            if f64::from(flipbook.columns) * f64::from(flipbook.rows) > MAX_FLIPBOOK_FRAMES {
                let limit = grouped(MAX_FLIPBOOK_FRAMES);
                let fault = Fault::new(format!(
                    "the flipbook has too many frames: the limit is {limit}"
                ));
                self.report(&at.field("flipbook"), fault);
            }
            self.warn_if_unused(
                sprite.texture.is_none(),
                at,
                "flipbook",
                "without a `texture`",
            );
        }
        let can_tumble = matches!(sprite.facing, Facing::Camera | Facing::Fixed);
        self.warn_if_unused(
            sprite.tumble != default.tumble && !can_tumble,
            at,
            "tumble",
            "with this `facing`",
        );
        self.check_ribbons(at, sprite, default);
        let is_cast = sprite.beam.is_some_and(|beam| beam.to == BeamEnd::Hit);
        let contact_fields = [
            (
                "restitution",
                sprite.system.restitution != default.system.restitution,
            ),
            (
                "friction",
                sprite.system.friction != default.system.friction,
            ),
            ("ignore", sprite.system.ignore != default.system.ignore),
        ];
        for (field, is_set) in contact_fields {
            self.warn_if_unused(
                is_set && !sprite.collide && !(field == "ignore" && is_cast),
                at,
                field,
                "on a sprite without `collide: true`",
            );
        }
    }

    fn check_body(&mut self, at: &Place<'_>, body: &'d Body) {
        self.check_shape(at, body.shape, body.model.as_deref(), true);
        self.check_ribbons_of_body(at, body);
        let is_swept = body.physics == Physics::Swept;
        self.warn_if_unused(
            body.hits_own && is_swept,
            at,
            "hits_own",
            "on a `Swept` body, which is never hit by its own system",
        );
        self.warn_if_unused(
            body.hittable && !is_swept,
            at,
            "hittable",
            "on a `Rigid` body, which can always be hit",
        );
        self.warn_if_unused(
            body.sprite.is_some() && !body.visible,
            at,
            "sprite",
            "with `visible: false`",
        );
        let needs_model = body.shape == Shape::Hull || (body.sprite.is_none() && body.visible);
        let why = "on a body that is hidden or drawn as a `sprite`";
        self.warn_if_unused(body.model.is_some() && !needs_model, at, "model", why);
        if let Some(guidance) = &body.guidance {
            let is_unused = guidance.lead.is_some() && guidance.goal != Goal::Face;
            self.warn_if_unused(
                is_unused,
                &at.field("guidance"),
                "lead",
                "unless the goal is `Face`",
            );
            let is_unused = guidance.pick != Pick::Nearest && guidance.target.is_empty();
            self.warn_if_unused(
                is_unused,
                &at.field("guidance"),
                "pick",
                "without a `target` to pick from",
            );
        }
    }

    /// Checks the `shape` of the body or prop at `holder` against its `model`.
    pub fn check_shape(
        &mut self,
        holder: &Place<'_>,
        shape: Shape,
        model: Option<&'d str>,
        is_dynamic: bool,
    ) {
        let at = &holder.field("shape");
        match (shape, model) {
            (Shape::Ball { .. } | Shape::Box { .. } | Shape::Capsule { .. }, _) => {}
            (Shape::Mesh, _) if is_dynamic => {
                self.report(
                    at,
                    Fault::new("`Mesh` is only for props that have no `mass`")
                        .help("use `Hull` instead"),
                );
            }
            (Shape::Hull | Shape::Mesh, None) => {
                self.report(
                    at,
                    Fault::new("this shape is made from a model").help("add `model: \"file.glb\"`"),
                );
            }
            (Shape::Hull | Shape::Mesh, Some(path)) => self.check_model_shape(at, shape, path),
        }
    }

    /// Checks a `Hull` or a `Mesh` that is made from the model at `path`.
    fn check_model_shape(&mut self, at: &Place<'_>, shape: Shape, path: &'d str) {
        // A model that did not load has been reported.
        let Some(model) = self.assets.model(path) else {
            return;
        };
        let is_hull = shape == Shape::Hull;
        if is_hull && model.vertices().len() > MAX_HULL_VERTICES {
            let limit = grouped(MAX_HULL_VERTICES as f64);
            let fault = Fault::new(format!(
                "the model is too detailed for a `Hull`: the limit is {limit} vertices"
            ));
            return self.report(
                at,
                fault.help("use a `Box`, a `Capsule` or a simpler model"),
            );
        }
        let has_size = || {
            let solid = solid(shape, Some(model))?;
            let size = solid.compute_local_aabb().extents();
            // Rounding alone gives a tilted sheet a volume of about a ten-millionth of its cube.
            let is_sheet = is_hull
                && solid.mass_properties(1.0).mass() < 1e-6 * libm::powf(size.max_element(), 3.0);
            Some(
                !is_sheet
                    && f64::from(if is_hull {
                        size.min_element()
                    } else {
                        size.max_element()
                    }) >= SHAPE_SIZE.min,
            )
        };
        let is_usable = self.usable_shapes.entry((path, is_hull));
        if !*is_usable.or_insert_with(|| unless_it_panics(has_size) == Some(Some(true))) {
            let fault = Fault::new(format!(
                "{} is too flat or too small to give this shape",
                quoted(path)
            ));
            self.report(
                at,
                fault.help("use a `Box`, or give the model some thickness"),
            );
        }
    }
}
