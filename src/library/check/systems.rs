//! Sprites and bodies.

use super::limits::{
    AMOUNT, FACTOR, HALF_TURN, Limit, MASS, MAX_PARTICLES, POSITIVE, SECONDS, SHAPE, SHARE, SIGNED, WEIGHT, limits,
};
use super::{Checker, Place};
use crate::assets::{solid, unless_it_panics};
use crate::defs::{Body, Facing, Force, Goal, Guidance, Physics, Shape, Sprite, System};
use crate::syntax::{Fault, grouped, quoted};

const MAX_FORCES: usize = 64;
const MAX_FRAMES: u32 = 65_536;
/// Finding a hull takes more than linear time.
const MAX_HULL_VERTICES: usize = 20_000;

impl<'d> Checker<'d, '_, '_> {
    pub fn systems(&mut self) {
        for (name, sprite) in &self.defs.sprites {
            let at = Place::entry("sprites", name);
            self.system(&at, name, &sprite.system);
            self.sprite(&at, sprite);
        }
        for (name, body) in &self.defs.bodies {
            let at = Place::entry("bodies", name);
            if self.defs.sprites.contains_key(name) {
                let fault = Fault::new(format!("{} is defined twice, as a sprite and as a body", quoted(name)));
                self.report(&at, fault.help("sprites and bodies share one set of names; rename one"));
            }
            self.system(&at, name, &body.system);
            self.body(&at, body);
        }
    }

    fn system(&mut self, at: &Place<'_>, name: &str, system: &System) {
        self.name(at, name);
        limits!(self, at, system => lifetime: SECONDS, gravity: FACTOR, drag: AMOUNT, spin_drag: AMOUNT, spin: SIGNED);
        limits!(self, at, system => restitution: SHARE, friction: WEIGHT, capacity: Limit(1.0, MAX_PARTICLES));
        self.curve(at, "color", &system.color);
        self.curve(at, "grow", &system.grow);
        self.filter(at, "ignore", &system.ignore);
        for (field, keys) in [("color", system.color.keys.len()), ("grow", system.grow.keys.len())] {
            self.idle(
                keys > 1 && system.lifetime.is_none(),
                at,
                field,
                "after its first key, as there is no `lifetime`",
            );
        }
        if system.forces.len() > MAX_FORCES {
            self.report(
                &at.field("forces"),
                Fault::new(format!("there are too many forces: the limit is {MAX_FORCES}")),
            );
        }
        for (index, &force) in system.forces.iter().enumerate() {
            let at = &at.field("forces").item(index);
            match force {
                Force::Accelerate { by } => self.limit(at, "by", by, SIGNED),
                Force::Attract { strength } | Force::Vortex { strength } => {
                    self.limit(at, "strength", strength, SIGNED)
                }
                Force::Turbulence { strength, scale } => {
                    self.limit(at, "strength", strength, SIGNED);
                    self.limit(at, "scale", scale, POSITIVE);
                }
            }
        }
        if let Some(trail) = &system.trail {
            let at = &at.field("trail");
            limits!(self, at, trail => seconds: POSITIVE);
            self.curve(at, "width", &trail.width);
            self.curve(at, "color", &trail.color);
        }
    }

    fn sprite(&mut self, at: &Place<'_>, sprite: &Sprite) {
        limits!(self, at, sprite => size: AMOUNT, aspect: Limit(1e-3, 1e3), rotation: SIGNED, order: SIGNED, soft: AMOUNT);
        if let Facing::Velocity { stretch } = sprite.facing {
            self.limit(&at.field("facing"), "stretch", stretch, WEIGHT);
        }
        if let Some(flipbook) = sprite.flipbook {
            let (book, frames) = (&at.field("flipbook"), Limit(1.0, MAX_FRAMES.into()));
            limits!(self, book, flipbook => columns: frames, rows: frames, fps: POSITIVE);
            if flipbook.columns.saturating_mul(flipbook.rows) > MAX_FRAMES {
                let limit = grouped(MAX_FRAMES.into());
                self.report(book, Fault::new(format!("the flipbook has too many frames: the limit is {limit}")));
            }
            self.idle(sprite.texture.is_none(), at, "flipbook", "without a `texture`");
        }
        let (system, usual) = (&sprite.system, Sprite::default().system);
        let contact = [
            ("restitution", system.restitution != usual.restitution),
            ("friction", system.friction != usual.friction),
            ("ignore", !system.ignore.is_empty()),
        ];
        for (field, is_set) in contact {
            self.idle(is_set && !sprite.collide, at, field, "on a sprite without `collide: true`");
        }
    }

    fn body(&mut self, at: &Place<'_>, body: &'d Body) {
        limits!(self, at, body => mass: MASS);
        self.shape(at, body.shape, body.model.as_deref(), true);
        self.layer_names(at, &body.layer);
        self.filter(at, "pierce", &body.pierce);
        if let Some(sprite) = body.sprite.as_ref().filter(|&sprite| !self.defs.sprites.contains_key(sprite)) {
            self.unknown(&at.field("sprite"), "sprite", sprite, self.defs.sprites.keys());
        }
        self.idle(
            body.hits_own && body.physics == Physics::Swept,
            at,
            "hits_own",
            "on a `Swept` body, which nothing hits",
        );
        self.idle(body.sprite.is_some() && !body.visible, at, "sprite", "with `visible: false`");
        let is_unused = body.shape != Shape::Hull && (body.sprite.is_some() || !body.visible);
        self.idle(body.model.is_some() && is_unused, at, "model", "on a body that is hidden or drawn as a `sprite`");
        if let Some(guidance) = &body.guidance {
            self.guidance(&at.field("guidance"), guidance);
        }
    }

    fn guidance(&mut self, at: &Place<'_>, guidance: &Guidance) {
        limits!(self, at, guidance => range: POSITIVE, lead: POSITIVE, max_accel: POSITIVE, max_speed: POSITIVE);
        limits!(self, at, guidance => max_turn_accel: POSITIVE, max_turn_rate: AMOUNT, reach: AMOUNT);
        limits!(self, at, guidance => aligned: HALF_TURN, avoid: AMOUNT);
        self.host_names(at, "target", &guidance.target, true);
        self.idle(guidance.lead.is_some() && guidance.goal != Goal::Face, at, "lead", "unless the goal is `Face`");
        if let Goal::Orbit { radius, speed } = guidance.goal {
            self.limit(&at.field("goal"), "radius", radius, POSITIVE);
            self.limit(&at.field("goal"), "speed", speed, SIGNED);
        }
        if let Some(flock) = guidance.flock {
            let at = &at.field("flock");
            limits!(self, at, flock => radius: POSITIVE, separation: WEIGHT, alignment: WEIGHT, cohesion: WEIGHT);
        }
    }

    /// The `shape` field of the body or prop at `holder`.
    pub fn shape(&mut self, holder: &Place<'_>, shape: Shape, model: Option<&'d str>, is_dynamic: bool) {
        let at = &holder.field("shape");
        match (shape, model) {
            (Shape::Ball { radius }, _) => self.limit(at, "radius", radius, SHAPE),
            (Shape::Box { size }, _) => self.limit(at, "size", size, SHAPE),
            (Shape::Capsule { radius, length }, _) => {
                self.limit(at, "radius", radius, SHAPE);
                self.limit(at, "length", length, Limit(0.0, SHAPE.1));
            }
            (Shape::Mesh, _) if is_dynamic => {
                self.report(at, Fault::new("`Mesh` is only for props that have no `mass`").help("use `Hull` instead"));
            }
            (_, None) => {
                self.report(at, Fault::new("this shape is made from a model").help("add `model: \"file.glb\"`"))
            }
            (_, Some(path)) => self.solid(at, shape, path),
        }
    }

    fn solid(&mut self, at: &Place<'_>, shape: Shape, path: &'d str) {
        // A model that did not load has been reported.
        let Some(model) = self.assets.model(path) else { return };
        let is_hull = shape == Shape::Hull;
        if is_hull && model.vertices().len() > MAX_HULL_VERTICES {
            let limit = grouped(MAX_HULL_VERTICES as f64);
            let fault = Fault::new(format!("the model is too detailed for a `Hull`: the limit is {limit} vertices"));
            return self.report(at, fault.help("use a `Box`, a `Capsule` or a simpler model"));
        }
        let has_size = || {
            let solid = solid(shape, Some(model))?;
            let size = solid.compute_local_aabb().extents();
            // Rounding alone gives a tilted sheet a volume of about a ten-millionth of its cube.
            let is_sheet = is_hull && solid.mass_properties(1.0).mass() < 1e-6 * size.max_element().powi(3);
            Some(!is_sheet && f64::from(if is_hull { size.min_element() } else { size.max_element() }) >= SHAPE.0)
        };
        if !*self.solids.entry((path, is_hull)).or_insert_with(|| unless_it_panics(has_size) == Some(Some(true))) {
            let fault = Fault::new(format!("{} is too flat or too small to give this shape", quoted(path)));
            self.report(at, fault.help("use a `Box`, or give the model some thickness"));
        }
    }
}
