//! The variables that formulas read.

use super::{Error, Simulation, check_range};
use crate::defs::VARIABLE;
use crate::program::Variable;
use crate::sim::plays::EffectId;
use crate::syntax::similar;

pub(super) fn check_value(value: f64) -> Result<(), Error> {
    check_range("value", value, VARIABLE.min..=VARIABLE.max)
}

impl Simulation {
    /// Looks up a variable that the library declares in `vars`. Do it once, and keep the result: it
    /// stays good across reloads.
    ///
    /// # Errors
    /// If there is no such variable.
    pub fn variable(&self, name: &str) -> Result<Variable, Error> {
        let found = self
            .names
            .find(name)
            .filter(|name| self.program.vars.contains_key(name));
        found.map(Variable).ok_or_else(|| Error::UnknownVariable {
            name: name.to_owned(),
            suggestion: similar(name, self.library.defs().vars.keys().map(String::as_str))
                .map(str::to_owned),
        })
    }

    /// Changes a variable for one play. What a `Spawn` or an `Effect` has fixed with `vars` stays.
    /// To set it from the start, use [`PlayOptions::var`](crate::PlayOptions::var).
    ///
    /// # Errors
    /// If the value is not finite, or is past ±10¹².
    pub fn set_var(
        &mut self,
        effect: EffectId,
        variable: Variable,
        value: impl Into<f64>,
    ) -> Result<(), Error> {
        let value = value.into();
        check_value(value)?;
        let plays = &mut self.state.gameplay.plays;
        if let Some(play) = plays.find(effect) {
            plays.set_var(Some(play), variable, value);
        }
        Ok(())
    }

    /// Changes a variable for every play that has not been given a value of its own, now and later:
    /// for a difficulty, say. It lasts across reloads.
    ///
    /// # Errors
    /// If the value is not finite, or is past ±10¹².
    pub fn set_default_var(
        &mut self,
        variable: Variable,
        value: impl Into<f64>,
    ) -> Result<(), Error> {
        let value = value.into();
        check_value(value)?;
        self.state.gameplay.plays.set_var(None, variable, value);
        Ok(())
    }

    /// A variable's value for one play. `None` if the effect has finished, or the library no longer
    /// has the variable.
    pub fn var(&self, effect: EffectId, variable: Variable) -> Option<f64> {
        let plays = &self.state.gameplay.plays;
        let default = *self.program.vars.get(&variable.name())?;
        Some(plays.var(plays.find(effect)?, variable).unwrap_or(default))
    }
}
