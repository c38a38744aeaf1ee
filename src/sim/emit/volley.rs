//! The positions, velocities and tints of one volley.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec4};

use super::aiming::{Shooter, direction_of, turn_and_pitch};
use super::evaluator::{Evaluator, FormulaFaults, scaled};
use crate::defs::{Aim, Pattern, Range, Region};
use crate::math::{Key, Random, TOP_SPEED, look_along, perpendiculars};
use crate::program::{CompiledFormula, CompiledSpawn, CompiledSystem, Needs, Setter, SpawnNumbers};
use crate::sim::budget::Budget;
use crate::sim::plays::{ActionContext, PlayId, Plays, tinted};

/// The golden angle as a share of a turn, which is 2 - φ.
const GOLDEN_TURN: f64 = 0.381_966_011_250_105;

/// One particle of a volley, ready for its store.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Newborn {
    pub position: Vec3,
    pub velocity: Vec3,
    /// The unit direction that it was sent in, which it has even at rest.
    pub aim: Vec3,
    pub tint: Vec4,
    pub scale: f32,
    /// Multiplies its size, beside `scale`.
    pub size: f32,
    /// In place of its system's.
    pub lifetime: Option<Range>,
    pub key: Key,
}

/// What formulas may change as a volley is made.
pub(crate) type Ledgers<'a> = (&'a mut Plays, &'a mut Budget, &'a mut FormulaFaults);

/// What the particles of a volley are, and what they are born next to.
pub(crate) struct Birthing<'a> {
    pub system: &'a CompiledSystem,
    /// A newborn keeps clear of the surface that was hit by its radius, which is given at scale and
    /// size 1, and then by a margin.
    pub radius: f32,
    pub margin: f32,
    /// Where the site's target is, if it has one.
    pub target: Option<Vec3>,
}

/// The particles that one run of a `Spawn` makes.
pub(crate) struct Volley<'a> {
    spawn: &'a CompiledSpawn,
    context: &'a ActionContext,
    key: Key,
    pub count: u32,
    birthing: Birthing<'a>,
    numbers: SpawnNumbers,
    /// The scale of the site, which `offset` is in.
    site_scale: f32,
    heading: Heading,
    /// Each particle needs formulas worked out, or a branch of its own.
    varies: bool,
    /// The play that the particles belong to, unless each has a branch.
    play: PlayId,
    /// The context of the latest particle, if that belongs to a branch that this volley made.
    branched: Option<ActionContext>,
}

/// Which way particles go, before their place in the pattern and their spread.
#[derive(Clone, Copy, Default)]
struct Heading {
    aim: Vec3,
    /// Two unit vectors across `aim`, if there is a spread.
    across: (Vec3, Vec3),
    /// The radians by which the pattern has turned so far.
    twist: f32,
    /// The depth of the cap of the unit sphere that `spread` covers.
    spread: f32,
}

impl<'a> Volley<'a> {
    /// `None` if a formula gives no number.
    #[inline(always)]
    pub fn new(
        spawn: &'a CompiledSpawn,
        context: &'a ActionContext,
        key: Key,
        birthing: Birthing<'a>,
        (plays, budget, faults): Ledgers<'_>,
    ) -> Option<Self> {
        let site_scale = plays[context.play].scale;
        let mut evaluator = Evaluator {
            context,
            key,
            index: 0,
            plays,
            budget,
            faults,
        };
        let fewest = spawn.count.min as u32;
        let most = spawn.count.max as u32;
        let count = match &spawn.count_formula {
            Some(formula) => evaluator.formula(formula)? as u32,
            None if fewest >= most => fewest,
            None => fewest + key.random().below(most - fewest + 1),
        };
        let begins_chains = birthing.system.needs.has_any(Needs::CHAIN);
        let mut volley = Self {
            spawn,
            context,
            key,
            count,
            birthing,
            numbers: spawn.numbers,
            site_scale,
            heading: Heading::default(),
            varies: !spawn.per_particle.is_empty() || spawn.inheritance_varies || begins_chains,
            play: context.play,
            branched: None,
        };
        if count > 0 {
            volley.set_numbers(&spawn.per_volley, &mut evaluator)?;
            if !spawn.inheritance_varies && volley.hands_down() {
                volley.play = evaluator.branch(&spawn.inheritance, volley.numbers.scale)?;
                volley.belong_to(volley.play);
            }
            volley.heading = volley.heading();
        }
        Some(volley)
    }

    /// The scale of the latest particle, or of the first if there has been none, with its largest
    /// size.
    pub fn size(&self) -> f32 {
        self.scale() * self.numbers.size.max
    }

    #[inline(always)]
    fn scale(&self) -> f32 {
        scaled(self.site_scale, self.numbers.scale)
    }

    /// The context of the latest particle.
    #[inline(always)]
    pub fn context(&self) -> &ActionContext {
        self.branched.as_ref().unwrap_or(self.context)
    }

    fn belong_to(&mut self, play: PlayId) {
        self.branched.get_or_insert(*self.context).play = play;
    }

    /// Whether particles need a branch. Only rules could tell one that has just a scale or
    /// variables from its play.
    #[inline(always)]
    fn hands_down(&self) -> bool {
        let inheritance = &self.spawn.inheritance;
        inheritance.takes_other_side
            || (self.birthing.system.has_rules
                && (self.numbers.scale != 1.0 || !inheritance.is_empty()))
    }

    #[inline(always)]
    fn set_numbers(
        &mut self,
        formulas: &[(Setter, Arc<CompiledFormula>)],
        evaluator: &mut Evaluator<'_>,
    ) -> Option<()> {
        for (set, formula) in formulas {
            set(&mut self.numbers, evaluator.formula(formula)? as f32);
        }
        Some(())
    }

    #[inline(always)]
    fn heading(&self) -> Heading {
        let Self {
            spawn,
            context,
            numbers,
            ..
        } = self;
        let site = &context.site;
        let shooter = Shooter {
            position: site.position + site.rotation * spawn.offset * self.site_scale,
            speed: numbers.speed.min.midpoint(numbers.speed.max) * self.scale(),
            inherited: site.velocity * numbers.inherit,
        };
        let aim = self.turned(direction_of(
            spawn.aim,
            shooter,
            context,
            self.birthing.target,
        ));
        let seconds = context.time - context.began - spawn.delay;
        let twist = if numbers.twist == 0.0 {
            0.0
        } else {
            (f64::from(numbers.twist) * seconds % 360.0).to_radians() as f32
        };
        let (spread, across) = if numbers.spread == 0.0 {
            Default::default()
        } else {
            let sine = libm::sinf(numbers.spread.to_radians() / 2.0);
            (2.0 * sine * sine, perpendiculars(aim))
        };
        Heading {
            aim,
            across,
            twist,
            spread,
        }
    }

    #[inline(always)]
    fn turned(&self, aim: Vec3) -> Vec3 {
        let SpawnNumbers { turn, pitch, .. } = self.numbers;
        if turn == 0.0 && pitch == 0.0 {
            return aim;
        }
        turn_and_pitch(aim, self.context.site.rotation, turn, pitch) * aim
    }

    /// Works out what differs for the particle at `index`.
    fn vary(&mut self, index: u32, (plays, budget, faults): Ledgers<'_>) -> Option<()> {
        let Self { spawn, context, .. } = *self;
        let key = self.key.with(index.into());
        let mut evaluator = Evaluator {
            context,
            key,
            index,
            plays,
            budget,
            faults,
        };
        self.set_numbers(&spawn.per_particle, &mut evaluator)?;
        if spawn.aim_varies {
            self.heading = self.heading();
        }
        let mut play = self.play;
        if spawn.inheritance_varies && self.hands_down() {
            play = evaluator.branch(&spawn.inheritance, self.numbers.scale)?;
        }
        if self.birthing.system.needs.has_any(Needs::CHAIN) {
            play = plays.in_chain(play);
        }
        if play != self.context().play {
            self.belong_to(play);
        }
        Some(())
    }

    /// The particle at `index`, unless one of its formulas gives no number.
    #[inline(always)]
    pub fn newborn(&mut self, index: u32, ledgers: Ledgers<'_>) -> Option<Newborn> {
        if self.varies {
            self.vary(index, ledgers)?;
        }
        let Self {
            spawn,
            numbers,
            heading,
            ..
        } = &*self;
        let site = &self.context.site;
        let scale = self.scale();
        let key = self.key.with(index.into());
        let mut random = key.random();
        let (place, outward) = match &spawn.mesh {
            Some(mesh) => mesh.sample(&mut random),
            None => {
                let place = place_in(numbers.from, &mut random);
                (place, place)
            }
        };
        let mut position =
            site.position + site.rotation * (spawn.offset * self.site_scale + place * scale);
        let mut aim = match spawn.aim {
            Aim::Outward => (site.rotation * outward)
                .try_normalize()
                .map_or(heading.aim, |outward| self.turned(outward)),
            _ => heading.aim,
        };
        if numbers.pattern.is_some() || heading.twist != 0.0 {
            aim = self.in_pattern(aim, index);
        }
        if heading.spread > 0.0 {
            let stray = random.on_cap(heading.spread);
            let (u, v) = if aim == heading.aim {
                heading.across
            } else {
                perpendiculars(aim)
            };
            aim = u * stray.x + v * stray.y + aim * stray.z;
        }
        let velocity = (aim * (numbers.speed.sample(&mut random) * scale)
            + site.velocity * numbers.inherit)
            .clamp_length_max(TOP_SPEED);
        let tint = random
            .pick(&spawn.tint)
            .map_or(self.context.tint, |&tint| tinted(self.context.tint, tint));
        let size = numbers.size.sample(&mut random);
        if let Some(plane) = self.context.surface {
            // A place under the surface is mirrored in it, so that a region that is half in the
            // surface stays evenly filled.
            let clearance = self.birthing.radius * scale * size + self.birthing.margin;
            let height = (position - plane.point).dot(plane.normal);
            position += plane.normal * (height.abs().max(clearance) - height);
        }
        Some(Newborn {
            position,
            velocity,
            aim,
            tint,
            scale,
            size,
            lifetime: numbers.lifetime,
            key,
        })
    }

    fn in_pattern(&self, aim: Vec3, index: u32) -> Vec3 {
        let up = self.context.site.rotation * Vec3::Y;
        let place = index as f32;
        let count = self.count as f32;
        let about_up = |angle: f32| Quat::from_axis_angle(up, angle + self.heading.twist) * aim;
        match self.numbers.pattern {
            Some(Pattern::Fan { angle }) if angle >= 360.0 => about_up(TAU * place / count),
            Some(Pattern::Fan { angle }) if self.count > 1 => {
                about_up(angle.to_radians() * (0.5 - place / (count - 1.0)))
            }
            Some(Pattern::Fan { .. }) | None => about_up(0.0),
            Some(Pattern::Cone { half_angle }) => {
                let (sine, cosine) = libm::sincosf(half_angle.to_radians());
                look_along(aim, up)
                    * (Vec2::from_angle(TAU * place / count + self.heading.twist) * sine)
                        .extend(-cosine)
            }
            Some(Pattern::Sphere) => {
                // A Fibonacci spiral: equal bands of height, each turned on by the golden angle.
                let height = 1.0 - (2.0 * place + 1.0) / count;
                let turn =
                    (f64::from(index) * GOLDEN_TURN).fract() as f32 * TAU + self.heading.twist;
                let round = Vec2::from_angle(turn) * (1.0 - height * height).max(0.0).sqrt();
                look_along(aim, up) * Vec3::new(-round.y, height, -round.x)
            }
        }
    }
}

/// A point of a region, in the site's frame.
#[inline(always)]
fn place_in(region: Region, random: &mut Random) -> Vec3 {
    match region {
        Region::Point | Region::Surface => Vec3::ZERO,
        Region::Ball { radius } => random.on_sphere() * (radius * libm::cbrtf(random.unit())),
        Region::Shell { radius } => random.on_sphere() * radius,
        Region::Box { size } => {
            (Vec3::new(random.unit(), random.unit(), random.unit()) - 0.5) * size
        }
        Region::Disc { radius } => {
            (random.on_circle() * (radius * random.unit().sqrt())).extend(0.0)
        }
        Region::Line { length } => Vec3::X * ((random.unit() - 0.5) * length),
        Region::Ring { radius } => (random.on_circle() * radius).extend(0.0),
    }
}
