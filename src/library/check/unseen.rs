//! Says why a system or a scene would show nothing.

use std::collections::{HashMap, HashSet};

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::actions::{Successor, for_each_action, successor};
use super::checker::Checker;
use crate::defs::{Blend, Curve, Defs, Material, Scene, System};
use crate::library::place::Place;
use crate::syntax::{Fault, quoted};

/// A library does not know how long a step will be, so it goes by the default.
const STEPS_A_SECOND: f32 = 60.0;

/// A reason why a system's particles, or their trails, never show.
#[derive(Debug)]
pub(crate) struct Unseen {
    pub is_of_trail: bool,
    /// The field to change, in the system or in its trail.
    pub field: &'static str,
    /// A clause, such as "its alpha is always 0".
    pub reason: &'static str,
    pub fix: &'static str,
}

impl Defs {
    /// All that keeps the sprite or body `name`, or its trail, from ever showing.
    pub(crate) fn why_unseen(&self, name: &str) -> Vec<Unseen> {
        let mut reasons = Reasons::default();
        let Some(system) = self.system(name) else {
            return reasons.found;
        };
        if let Some(sprite) = self.sprites.get(name) {
            reasons.of_color(&system.color, sprite.blend, &sprite.material);
            reasons.of_growth(system);
            reasons.add(
                sprite.size.max <= 0.0,
                "size",
                "its `size` is 0",
                "give it a size, in metres",
            );
        } else if let Some(body) = self.bodies.get(name).filter(|body| body.visible) {
            let sprite = body.sprite.as_ref().and_then(|name| self.sprites.get(name));
            match sprite {
                Some(sprite) => reasons.of_color(&system.color, sprite.blend, &sprite.material),
                None => reasons.of_color(&system.color, Blend::Alpha, &Material::default()),
            }
            reasons.of_growth(system);
        }
        reasons.add(
            system
                .lifetime
                .is_some_and(|life| life.max * STEPS_A_SECOND < 0.999),
            "lifetime",
            "its life is under one step, at 60 steps a second",
            "`lifetime` is in seconds; give it at least 0.02",
        );
        if let Some(trail) = &system.trail {
            reasons.is_of_trail = true;
            reasons.of_color(&trail.color, trail.blend, &trail.material);
            reasons.add(
                always(&trail.width, |width| width <= 0.0),
                "width",
                "its `width` is always 0",
                "give it a width, in metres",
            );
        }
        reasons.found
    }
}

#[derive(Default)]
struct Reasons {
    found: Vec<Unseen>,
    is_of_trail: bool,
}

impl Reasons {
    fn add(&mut self, holds: bool, field: &'static str, reason: &'static str, fix: &'static str) {
        self.found.extend(holds.then_some(Unseen {
            is_of_trail: self.is_of_trail,
            field,
            reason,
            fix,
        }));
    }

    fn of_color(&mut self, color: &Curve<Vec4>, blend: Blend, material: &Material) {
        let is_black = |color: Vec4| color.xyz() == Vec3::ZERO;
        let has_bright_edge = material
            .erode
            .as_ref()
            .is_some_and(|erode| !is_black(erode.edge_color));
        let is_clear = always(color, |color| color.w == 0.0);
        self.add(
            is_clear,
            "color",
            "its alpha is always 0",
            "alpha is a colour's fourth number; to fade in and out, put a key that has some between two that have none",
        );
        self.add(
            !is_clear && blend == Blend::Additive && always(color, is_black) && !has_bright_edge,
            "color",
            "it is black, and `Additive` black adds no light",
            "give it a brighter `color`, or use `blend: Alpha` for something dark",
        );
        let erode = material.erode.as_ref();
        self.add(
            erode.is_some_and(|erode| always(&erode.by, |by| by >= 1.0)),
            "erode",
            "it is always wholly eroded",
            "`by` is the share that is hidden; `[0, 1]` eats it away over its life",
        );
    }

    fn of_growth(&mut self, system: &System) {
        self.add(
            always(&system.grow, |grow| grow == 0.0),
            "grow",
            "its `grow` is always 0",
            "`grow` multiplies its size, so 1 leaves it as it is",
        );
    }
}

fn always<T: Copy>(curve: &Curve<T>, holds: impl Fn(T) -> bool) -> bool {
    !curve.keys.is_empty() && curve.keys.iter().all(|&(_, value)| holds(value))
}

impl<'d> Checker<'d, '_, '_> {
    pub fn check_what_shows(&mut self) {
        let defs = self.defs;
        let ruled = defs.rules.iter().flat_map(|rule| &rule.systems);
        let ruled: HashSet<&String> = ruled.collect();
        let sprites = defs
            .sprites
            .iter()
            .map(|(name, sprite)| ("sprites", name, &sprite.system));
        let bodies = defs
            .bodies
            .iter()
            .map(|(name, body)| ("bodies", name, &body.system));
        for (section, name, system) in sprites.chain(bodies) {
            let at = Place::entry(section, name);
            for unseen in defs.why_unseen(name) {
                // A hidden sprite is how a file gets a bare trail or light, or a site for rules.
                // A light takes the particle's colour, so only its size may be nothing.
                let is_meant = match (section, unseen.field) {
                    _ if unseen.is_of_trail => false,
                    (_, "lifetime") => ruled.contains(name),
                    ("bodies", _) => false,
                    (_, field) => {
                        ruled.contains(name)
                            || system.trail.is_some()
                            || (system.light.is_some() && field != "color")
                    }
                };
                if !is_meant {
                    self.warn_of_unseen(&at, &unseen);
                }
            }
        }
        if let Some(scene) = &defs.scene {
            self.check_plays(scene);
        }
    }

    fn warn_of_unseen(&mut self, system: &Place<'_>, unseen: &Unseen) {
        let (at, subject) = match unseen.is_of_trail {
            true => (system.field("trail"), "this trail never shows"),
            false if unseen.field == "lifetime" => (system.clone(), "this may never be drawn"),
            false => (system.clone(), "this never shows"),
        };
        let fault = Fault::warning(format!("{subject}: {}", unseen.reason));
        self.report(&at.field(unseen.field), fault.help(unseen.fix));
    }

    fn check_plays(&mut self, scene: &'d Scene) {
        let at = Place::section("scene").field("play");
        if let Some(first) = self.defs.effects.keys().next()
            && scene.play.is_empty()
        {
            let help = format!("add `play: [(effect: {})]`", quoted(first));
            self.report(&at, Fault::warning("the scene plays nothing").help(help));
        }
        if scene.play.iter().all(|play| play.prewarm == 0.0) {
            return;
        }
        let [with_sprites, with_bodies] = self.effects_that_spawn();
        for (index, play) in scene.play.iter().enumerate() {
            let effect = play.effect.as_str();
            if play.prewarm > 0.0 && with_bodies.contains(effect) && !with_sprites.contains(effect)
            {
                let fault = Fault::warning(format!(
                    "`prewarm` does nothing for bodies, and {} spawns no sprites of its own",
                    quoted(effect)
                ));
                let help = "bodies start when the play does; start it earlier, or remove `prewarm`";
                self.report(&at.item(index).field("prewarm"), fault.help(help));
            }
        }
    }

    /// The effects that spawn sprites, and those that spawn bodies, by themselves or through other
    /// effects.
    fn effects_that_spawn(&self) -> [HashSet<&'d str>; 2] {
        let mut spawners = [Vec::new(), Vec::new()];
        let mut callers: HashMap<&str, Vec<&str>> = HashMap::new();
        for (name, actions) in &self.defs.effects {
            let at = Place::entry("effects", name);
            for_each_action(&at, actions, |_, action| match successor(action) {
                Some(Successor::Particles(spawn)) => {
                    let is_body = self.defs.bodies.contains_key(&spawn.system);
                    spawners[usize::from(is_body)].push(name.as_str());
                }
                Some(Successor::Effect(run)) => callers.entry(&run.name).or_default().push(name),
                _ => {}
            });
        }
        spawners.map(|mut pending| {
            let mut found = HashSet::new();
            while let Some(name) = pending.pop() {
                if found.insert(name) {
                    pending.extend(callers.get(name).into_iter().flatten());
                }
            }
            found
        })
    }
}
