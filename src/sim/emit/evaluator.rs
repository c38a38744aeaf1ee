//! Works formulas out.

use std::sync::Arc;

use crate::defs::{BuiltIn, Term, truth};
use crate::math::{Key, Random};
use crate::program::{CompiledFormula, Inheritance, Number};
use crate::sim::budget::{Budget, price};
use crate::sim::plays::{ActionContext, PlayId, Plays};

/// How many formulas are warned of.
const MOST_FAULTS: usize = 100;
/// Lets `0.29 * 100` count as 29, though it is a little less in an `f64`.
const COUNT_TOLERANCE: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FormulaFault {
    OutOfLimits,
    NotANumber,
}

/// The formulas that have given a result that their field could not take.
#[derive(Clone, Debug, Default)]
pub(crate) struct FormulaFaults {
    all: Vec<(Arc<CompiledFormula>, FormulaFault)>,
    /// How many of them have been taken.
    taken: usize,
}

impl FormulaFaults {
    #[cold]
    fn note(&mut self, formula: &Arc<CompiledFormula>, fault: FormulaFault) {
        let is_same = |known: &(Arc<CompiledFormula>, FormulaFault)| {
            known.1 == fault && known.0.key == formula.key && known.0.text == formula.text
        };
        if self.all.len() < MOST_FAULTS && !self.all.iter().any(is_same) {
            self.all.push((formula.clone(), fault));
        }
    }

    /// One that has not been taken before.
    #[inline]
    pub fn take(&mut self) -> Option<(Arc<CompiledFormula>, FormulaFault)> {
        let next = self.all.get(self.taken)?.clone();
        self.taken += 1;
        Some(next)
    }
}

/// What a formula is worked out with. Wherever a method gives `None`, the result was no number, and
/// what it was for is to be skipped.
pub(crate) struct Evaluator<'a> {
    pub context: &'a ActionContext,
    /// What `rand` follows from.
    pub key: Key,
    /// `i`
    pub index: u32,
    pub plays: &'a mut Plays,
    pub budget: &'a mut Budget,
    pub faults: &'a mut FormulaFaults,
}

impl Evaluator<'_> {
    #[inline(always)]
    pub fn number(&mut self, number: &Number) -> Option<f32> {
        match number {
            &Number::Fixed(value) => Some(value),
            Number::Formula(formula) => self.formula(formula).map(|value| value as f32),
        }
    }

    /// The inner `None` is for a field that is not given.
    #[inline]
    pub fn optional(&mut self, number: Option<&Number>) -> Option<Option<f32>> {
        number.map_or(Some(None), |number| self.number(number).map(Some))
    }

    /// Whether a `when` lets its action or rule run.
    #[inline]
    pub fn allows(&mut self, when: Option<&Arc<CompiledFormula>>) -> bool {
        when.is_none_or(|when| self.formula(when).is_some_and(|value| value != 0.0))
    }

    /// The result, held to the limits of its field.
    pub fn formula(&mut self, formula: &Arc<CompiledFormula>) -> Option<f64> {
        let terms = &*formula.terms;
        self.budget.count_work(terms.len() as u64 * price::TERM);
        let mut walk = Walk {
            terms,
            context: self.context,
            index: self.index,
            plays: self.plays,
            random: Key(self.key.0 ^ formula.key.0).random(),
        };
        let mut value = walk.operand(terms.len() as u16 - 1);
        if value.is_nan() {
            self.faults.note(formula, FormulaFault::NotANumber);
            return None;
        }
        if formula.is_count {
            value = (value + COUNT_TOLERANCE).floor().max(0.0);
        }
        let held = value.clamp(formula.limits.min, formula.limits.max);
        if held != value {
            self.faults.note(formula, FormulaFault::OutOfLimits);
        }
        Some(held)
    }

    /// A branch of the context's play that has what is handed down, and its scale times `scale`.
    pub fn branch(&mut self, inheritance: &Inheritance, scale: f32) -> Option<PlayId> {
        let branch = self.plays.branch(self.context.play);
        let own = &mut self.plays[branch];
        own.scale = scaled(own.scale, scale);
        if let Some(side) = self
            .context
            .other_side
            .filter(|_| inheritance.takes_other_side)
        {
            own.owner = side.owner;
            own.team = side.team;
        }
        let vars = (self.plays.var_count(branch) + inheritance.vars.len()) as u64;
        let lookups = vars * (1 + inheritance.vars.len() as u64);
        self.budget
            .count_work(price::BRANCH + lookups * price::TERM);
        for (variable, formula) in &inheritance.vars {
            let value = self.formula(formula)?;
            self.plays.set_var(Some(branch), *variable, value);
        }
        Some(branch)
    }
}

/// Scales multiply down a chain, and are held to what a play's own may be.
#[inline]
pub(super) fn scaled(scale: f32, by: f32) -> f32 {
    let limits = crate::defs::RATIO;
    (scale * by).clamp(limits.min as f32, limits.max as f32)
}

/// One pass over the terms of a formula.
struct Walk<'a> {
    terms: &'a [Term<(crate::program::Variable, f64)>],
    context: &'a ActionContext,
    index: u32,
    plays: &'a Plays,
    random: Random,
}

impl Walk<'_> {
    /// Half of all terms are plain numbers, and those need no call.
    #[inline(always)]
    fn operand(&mut self, index: u16) -> f64 {
        match self.terms[usize::from(index)] {
            Term::Number(number) => number,
            _ => self.term(index),
        }
    }

    fn term(&mut self, index: u16) -> f64 {
        match self.terms[usize::from(index)] {
            Term::Number(number) => number,
            Term::Variable((variable, default)) => self
                .plays
                .var(self.context.play, variable)
                .unwrap_or(default),
            Term::BuiltIn(built_in) => self.built_in(built_in),
            Term::Negate(operand) => -self.operand(operand),
            Term::Not(operand) => 1.0 - truth(self.operand(operand)),
            Term::Operator(operator, [left, right]) => {
                operator.apply(self.operand(left), || self.operand(right))
            }
            Term::Function(function, operands) => {
                function.apply(|argument| self.operand(operands[argument]))
            }
        }
    }

    #[inline]
    fn built_in(&mut self, built_in: BuiltIn) -> f64 {
        let ActionContext { facts, .. } = self.context;
        match built_in {
            BuiltIn::Rand => self.random.unit().into(),
            BuiltIn::Index => self.index.into(),
            BuiltIn::Repeat => self.context.repeat.into(),
            BuiltIn::Age => (self.context.time - facts.born).max(0.0),
            BuiltIn::Speed => self.context.site.velocity.length().into(),
            BuiltIn::Distance => self.context.distance.map_or(f64::NAN, f64::from),
            BuiltIn::Travelled => facts.travelled.into(),
            BuiltIn::Generation => facts.generation.into(),
            BuiltIn::Health => facts.health.into(),
        }
    }
}
