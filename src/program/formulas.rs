//! Formulas, compiled: their variables resolved, and the limits of their fields attached.

use std::ops::{BitOr, BitOrAssign};
use std::sync::Arc;

use super::{Name, Names};
use crate::defs::{BuiltIn, Defs, FieldLimits, Formula, FormulaField, Formulas, Term};
use crate::math::Key;

/// A variable that an effect file declares. [`Simulation::variable`](crate::Simulation::variable)
/// looks one up, and it stays good across reloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable(pub(crate) Name);

impl Variable {
    /// Its name, which [`Simulation::name`](crate::Simulation::name) spells out.
    pub fn name(self) -> Name {
        self.0
    }
}

/// What an action needs of the context that it runs in, beyond what every context has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Needs(u16);

impl Needs {
    /// The owner and team of what was hit or found.
    pub const OTHER_SIDE: Self = Self(1 << 14);
    /// All that its chain has hit or found, for `fresh`.
    pub const CHAIN: Self = Self(1 << 15);

    pub const fn of(built_in: BuiltIn) -> Self {
        Self(1 << built_in as u16)
    }

    #[inline]
    pub fn has_any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub fn reads(self, built_in: BuiltIn) -> bool {
        self.has_any(Self::of(built_in))
    }

    pub fn only(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOr for Needs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Needs {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[derive(Debug)]
pub(crate) struct CompiledFormula {
    /// Each variable comes with its default.
    pub terms: Box<[Term<(Variable, f64)>]>,
    /// Tells its draws from those of the action's other formulas.
    pub key: Key,
    pub limits: FieldLimits,
    /// It gives a number of things: rounded down, and 0 if it is under 1.
    pub is_count: bool,
    pub needs: Needs,
    /// Its field and its text, for warnings.
    pub field: String,
    pub text: String,
}

impl CompiledFormula {
    /// Whether it may differ between the particles of one volley.
    pub fn varies_in_volley(&self) -> bool {
        self.needs
            .has_any(Needs::of(BuiltIn::Index) | Needs::of(BuiltIn::Rand))
    }
}

/// A number of an action.
#[derive(Clone, Debug)]
pub(crate) enum Number {
    Fixed(f32),
    Formula(Arc<CompiledFormula>),
}

/// Compiles the formulas of one action or rule.
pub(super) struct FormulaCompiler<'a> {
    formulas: Option<&'a Formulas>,
    fields: Vec<FormulaField>,
    defs: &'a Defs,
    /// It repeats. If not, `n` is 0.
    is_lasting: bool,
    /// Of all the formulas that it has compiled.
    pub needs: Needs,
}

impl<'a> FormulaCompiler<'a> {
    /// `fields` lists those that may be formulas. It is asked only if any is.
    pub fn new(
        formulas: Option<&'a Formulas>,
        fields: impl FnOnce() -> Vec<FormulaField>,
        defs: &'a Defs,
        is_lasting: bool,
    ) -> Self {
        let formulas = formulas.filter(|formulas| !formulas.is_empty());
        Self {
            formulas,
            fields: formulas.map(|_| fields()).unwrap_or_default(),
            defs,
            is_lasting,
            needs: Needs::default(),
        }
    }

    /// The formula of the field at `path`, or else its own `value`.
    pub fn number(&mut self, path: &str, value: f32, names: &mut Names) -> Number {
        self.field(path, names)
            .map_or(Number::Fixed(value), Number::Formula)
    }

    /// The same for a field that may have neither.
    pub fn optional(
        &mut self,
        path: &str,
        value: Option<f32>,
        names: &mut Names,
    ) -> Option<Number> {
        self.field(path, names)
            .map(Number::Formula)
            .or(value.map(Number::Fixed))
    }

    /// The formula of the field at `path`, if it has one.
    pub fn field(&mut self, path: &str, names: &mut Names) -> Option<Arc<CompiledFormula>> {
        let formula = self.formulas?.get(path)?;
        let mut limits = self
            .fields
            .iter()
            .find(|field| field.is_at(path))?
            .spec
            .limits?;
        // A number would be a mistake at 0 in these, but it is how a formula switches them off.
        if matches!(path, "rate" | "per_meter" | "times" | "nearest") {
            limits.min = 0.0;
        }
        self.compile(path, formula, limits, names)
    }

    pub fn condition(
        &mut self,
        when: Option<&Formula>,
        names: &mut Names,
    ) -> Option<Arc<CompiledFormula>> {
        let any = FieldLimits {
            min: f64::NEG_INFINITY,
            max: f64::INFINITY,
        };
        self.compile("when", when?, any, names)
    }

    /// A library has checked the formula, so this never gives `None`.
    pub fn compile(
        &mut self,
        field: &str,
        formula: &Formula,
        limits: FieldLimits,
        names: &mut Names,
    ) -> Option<Arc<CompiledFormula>> {
        let mut needs = Needs::default();
        let terms = formula.parse().ok()?.expression.terms.into_iter();
        let terms = terms.map(|term| match term {
            Term::BuiltIn(BuiltIn::Repeat) if !self.is_lasting => Term::Number(0.0),
            Term::BuiltIn(built_in) => {
                needs |= Needs::of(built_in);
                Term::BuiltIn(built_in)
            }
            term => term.map_variable(|name| {
                let default = self.defs.vars.get(name).copied().unwrap_or_default();
                (Variable(names.intern(name)), default)
            }),
        });
        let terms = terms.collect();
        self.needs |= needs;
        Some(Arc::new(CompiledFormula {
            terms,
            key: Key(0).with_text(field),
            limits,
            is_count: matches!(field, "count" | "times" | "nearest"),
            needs,
            field: field.to_owned(),
            text: formula.as_str().to_owned(),
        }))
    }
}
