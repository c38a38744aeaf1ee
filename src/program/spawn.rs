//! `Spawn` and `Effect`, compiled.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::formulas::FormulaCompiler;
use super::{
    ActionId, CompiledFormula, CompiledSystem, MeshSampler, Names, Needs, Number, Variable,
};
use crate::defs::{self, Aim, Modifiers, Pattern, Range, Region, Side, VARIABLE};

/// What a `Spawn` or an `Effect` changes for all that follows, apart from the tint and the scale.
#[derive(Clone, Debug)]
pub(crate) struct Inheritance {
    pub takes_other_side: bool,
    pub vars: Vec<(Variable, Arc<CompiledFormula>)>,
}

impl Inheritance {
    fn new(def: &Modifiers, formulas: &mut FormulaCompiler<'_>, names: &mut Names) -> Self {
        if def.side == Side::Other {
            formulas.needs |= Needs::OTHER_SIDE;
        }
        let vars = def.vars.iter().filter_map(|(name, formula)| {
            let formula = formulas.compile(&format!("vars.{name}"), formula, VARIABLE, names)?;
            Some((Variable(names.intern(name)), formula))
        });
        Self {
            takes_other_side: def.side == Side::Other,
            vars: vars.collect(),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.takes_other_side && self.vars.is_empty()
    }
}

/// The fields of a `Spawn` that formulas may set for each particle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SpawnNumbers {
    pub from: Region,
    pub pattern: Option<Pattern>,
    pub twist: f32,
    pub spread: f32,
    pub speed: Range,
    pub inherit: f32,
    pub size: Range,
    pub lifetime: Option<Range>,
    pub turn: f32,
    pub pitch: f32,
    pub scale: f32,
}

/// Puts the result of a formula in its field.
pub(crate) type Setter = fn(&mut SpawnNumbers, f32);

const SETTERS: [(&str, Setter); 13] = [
    ("from.radius", set_region),
    ("from.length", set_region),
    ("pattern.angle", set_pattern),
    ("pattern.half_angle", set_pattern),
    ("twist", |numbers, value| numbers.twist = value),
    ("spread", |numbers, value| numbers.spread = value),
    ("speed", |numbers, value| numbers.speed = value.into()),
    ("inherit", |numbers, value| numbers.inherit = value),
    ("size", |numbers, value| numbers.size = value.into()),
    ("lifetime", |numbers, value| {
        numbers.lifetime = Some(value.into())
    }),
    ("turn", |numbers, value| numbers.turn = value),
    ("pitch", |numbers, value| numbers.pitch = value),
    ("scale", |numbers, value| numbers.scale = value),
];

fn set_region(numbers: &mut SpawnNumbers, value: f32) {
    match &mut numbers.from {
        Region::Ball { radius: number }
        | Region::Shell { radius: number }
        | Region::Disc { radius: number }
        | Region::Ring { radius: number }
        | Region::Line { length: number } => *number = value,
        Region::Point | Region::Box { .. } | Region::Surface => {}
    }
}

fn set_pattern(numbers: &mut SpawnNumbers, value: f32) {
    match &mut numbers.pattern {
        Some(Pattern::Fan { angle } | Pattern::Cone { half_angle: angle }) => *angle = value,
        Some(Pattern::Sphere) | None => {}
    }
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledSpawn {
    pub count: Range,
    pub count_formula: Option<Arc<CompiledFormula>>,
    pub numbers: SpawnNumbers,
    /// The formulas that give one result for a whole volley, and the rest.
    pub per_volley: Vec<(Setter, Arc<CompiledFormula>)>,
    pub per_particle: Vec<(Setter, Arc<CompiledFormula>)>,
    /// One of the rest changes the direction that a particle is sent in, before its spread.
    pub aim_varies: bool,
    pub offset: Vec3,
    pub aim: Aim,
    pub tint: Vec<Vec4>,
    /// The mesh of a `Surface` region.
    pub mesh: Option<Arc<MeshSampler>>,
    /// The seconds that it waits, which `twist` does not count.
    pub delay: f64,
    pub inheritance: Inheritance,
    /// What is handed down may differ between the particles of one volley.
    pub inheritance_varies: bool,
    /// The work of the formulas for each particle, in terms.
    pub terms_per_particle: u64,
}

impl CompiledSpawn {
    pub(super) fn new(
        def: &defs::Spawn,
        mesh: Option<Arc<MeshSampler>>,
        formulas: &mut FormulaCompiler<'_>,
        names: &mut Names,
    ) -> Self {
        let (per_particle, per_volley): (Vec<_>, Vec<_>) = SETTERS
            .iter()
            .filter_map(|&(path, setter)| Some((setter, formulas.field(path, names)?)))
            .partition(|(_, formula)| formula.varies_in_volley());
        let inheritance = Inheritance::new(&def.modifiers, formulas, names);
        let varies = |field: &str| per_particle.iter().any(|entry| entry.1.field == field);
        let vars = || inheritance.vars.iter().map(|entry| &entry.1);
        let inheritance_varies = varies("scale") || vars().any(|var| var.varies_in_volley());
        let leads = matches!(def.aim, Aim::Nearest { .. });
        let varied = per_particle.iter().map(|entry| &entry.1);
        let varied = varied.chain(vars().filter(|_| inheritance_varies));
        Self {
            count: def.count,
            count_formula: formulas.field("count", names),
            numbers: SpawnNumbers {
                from: def.from,
                pattern: def.pattern,
                twist: def.twist,
                spread: def.spread,
                speed: def.speed,
                inherit: def.inherit,
                size: def.size,
                lifetime: def.lifetime,
                turn: def.modifiers.turn,
                pitch: def.modifiers.pitch,
                scale: def.modifiers.scale,
            },
            aim_varies: ["turn", "pitch", "twist", "spread"].into_iter().any(varies)
                || (leads && ["speed", "inherit", "scale"].into_iter().any(varies)),
            terms_per_particle: varied.map(|formula| formula.terms.len() as u64).sum(),
            per_volley,
            per_particle,
            offset: def.offset,
            aim: def.aim,
            tint: def.tint.clone(),
            mesh,
            delay: if def.formulas.has("delay") {
                0.0
            } else {
                def.timing.delay
            },
            inheritance,
            inheritance_varies,
        }
    }

    /// The most seconds that one of its particles may live, if that is known.
    pub fn longest_life(&self, system: &CompiledSystem) -> Option<f32> {
        let mut formulas = self.per_volley.iter().chain(&self.per_particle);
        let is_known = formulas.all(|entry| entry.1.field != "lifetime");
        let lifetime = self.numbers.lifetime.or(system.lifetime);
        lifetime.filter(|_| is_known).map(|range| range.max)
    }
}

/// An `Effect` that changes its site, or what it hands down.
#[derive(Clone, Debug)]
pub(crate) struct CompiledEffect {
    pub actions: Arc<[ActionId]>,
    pub aim: Option<Aim>,
    pub offset: Vec3,
    pub tint: Vec<Vec4>,
    pub turn: Number,
    pub pitch: Number,
    pub scale: Number,
    pub inheritance: Inheritance,
    /// One of its actions leads to something that moves with its site.
    pub follows: bool,
}

impl CompiledEffect {
    /// `None` if it only runs the actions.
    pub(super) fn new(
        def: &defs::RunEffect,
        (actions, follows): (Arc<[ActionId]>, bool),
        formulas: &mut FormulaCompiler<'_>,
        names: &mut Names,
    ) -> Option<Self> {
        let effect = Self {
            actions,
            aim: def.aim,
            offset: def.offset,
            tint: def.tint.clone(),
            turn: formulas.number("turn", def.modifiers.turn, names),
            pitch: formulas.number("pitch", def.modifiers.pitch, names),
            scale: formulas.number("scale", def.modifiers.scale, names),
            inheritance: Inheritance::new(&def.modifiers, formulas, names),
            follows,
        };
        let is_plain = matches!(
            (&effect.turn, &effect.pitch, &effect.scale),
            (Number::Fixed(0.0), Number::Fixed(0.0), Number::Fixed(1.0))
        ) && effect.aim.is_none()
            && effect.offset == Vec3::ZERO
            && effect.tint.is_empty()
            && effect.inheritance.is_empty();
        (!is_plain).then_some(effect)
    }
}
