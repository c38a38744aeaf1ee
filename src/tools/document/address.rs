//! Where a value is, in a file and all that it includes.

use std::fmt;

/// The fields, names and indices that lead to a value, such as `rules.0.then.1.count`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Address(Vec<String>);

impl Address {
    pub fn new<const N: usize>(steps: [&str; N]) -> Self {
        Self(steps.map(str::to_owned).into())
    }

    /// Splits text at its dots, except those between double quotes.
    pub fn parse(text: &str) -> Self {
        let mut steps = Vec::new();
        let mut step = String::new();
        let mut is_quoted = false;
        for letter in text.chars() {
            match letter {
                '"' => is_quoted ^= true,
                '.' if !is_quoted => steps.push(std::mem::take(&mut step)),
                _ => step.push(letter),
            }
        }
        steps.push(step);
        Self(steps)
    }

    pub fn steps(&self) -> &[String] {
        &self.0
    }

    pub fn join(&self, step: impl ToString) -> Self {
        Self(self.0.iter().cloned().chain([step.to_string()]).collect())
    }

    /// Its first steps, up to so many.
    pub fn first(&self, count: usize) -> Self {
        Self(self.0.iter().take(count).cloned().collect())
    }

    pub fn parent(&self) -> Self {
        self.first(self.0.len().saturating_sub(1))
    }

    pub fn section(&self) -> &str {
        self.0.first().map_or("", String::as_str)
    }

    pub fn last(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    pub fn index(&self) -> Option<usize> {
        self.last().parse().ok()
    }

    pub fn starts_with(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let step = |step: &String| match step.contains('.') {
            true => format!("\"{step}\""),
            false => step.clone(),
        };
        f.write_str(&self.0.iter().map(step).collect::<Vec<_>>().join("."))
    }
}
