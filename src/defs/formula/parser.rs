//! From the text of a formula to an [`Expression`], by precedence climbing.

use std::ops::Range;

use super::Formula;
use super::expression::{BuiltIn, Expression, Function, NameUse, Operator, Term};
use crate::syntax::{Fault, similar, ticked};

/// The most numbers, names, signs and calls in one formula. It also bounds how deep brackets go,
/// and so how deep parsing and evaluation recurse.
const MAX_TERMS: usize = 256;

/// Each operator's spelling and how tightly it binds. A spelling comes before any that starts it.
const OPERATORS: [(&str, Operator, u8); 14] = [
    ("||", Operator::Or, 1),
    ("&&", Operator::And, 2),
    ("==", Operator::Equal, COMPARISON),
    ("!=", Operator::NotEqual, COMPARISON),
    ("<=", Operator::LessOrEqual, COMPARISON),
    (">=", Operator::GreaterOrEqual, COMPARISON),
    ("<", Operator::Less, COMPARISON),
    (">", Operator::Greater, COMPARISON),
    ("+", Operator::Add, 4),
    ("-", Operator::Subtract, 4),
    ("*", Operator::Multiply, 5),
    ("/", Operator::Divide, 5),
    ("%", Operator::Remainder, 5),
    ("^", Operator::Power, POWER),
];
const COMPARISON: u8 = 3;
/// A sign binds just less tightly than this, so `-x ^ 2` is negative.
const POWER: u8 = 6;

/// A formula with no mistake in its form. Its variables may yet be unknown.
pub(crate) struct ParsedFormula<'t> {
    pub expression: Expression<&'t str>,
    /// Every variable and built-in, in the order written.
    pub names: Vec<NameUse<'t>>,
}

impl Formula {
    /// The first mistake is an error, which marks its own part of the text.
    pub(crate) fn parse(&self) -> Result<ParsedFormula<'_>, Fault> {
        let mut parser = Parser {
            text: self.as_str(),
            at: 0,
            terms: Vec::new(),
            names: Vec::new(),
            counted: 0,
            depth: 0,
        };
        parser.expression(0)?;
        if !parser.rest().is_empty() {
            return Err(parser.unexpected());
        }
        Ok(ParsedFormula {
            expression: Expression {
                terms: parser.terms,
            },
            names: parser.names,
        })
    }

    /// Why formulas could not refer to a variable of this name, if they could not.
    pub(crate) fn objection_to_variable(name: &str) -> Option<&'static str> {
        let is_function = Function::SIGNATURES.iter().any(|entry| entry.0 == name);
        if !name.starts_with(starts_name) || !name.chars().all(continues_name) {
            Some("must be letters, digits and `_`, and cannot start with a digit")
        } else if is_function || BuiltIn::named(name).is_some() || constant(name).is_some() {
            Some("cannot be one that formulas have built in")
        } else {
            None
        }
    }
}

fn starts_name(letter: char) -> bool {
    letter.is_alphabetic() || letter == '_'
}

fn continues_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn constant(name: &str) -> Option<f64> {
    name.parse::<bool>().ok().map(f64::from)
}

struct Parser<'t> {
    text: &'t str,
    /// The byte that is read next.
    at: usize,
    terms: Vec<Term<&'t str>>,
    names: Vec<NameUse<'t>>,
    /// How many terms there have been, not counting the operators between them.
    counted: usize,
    /// How many brackets are open.
    depth: usize,
}

impl<'t> Parser<'t> {
    /// Skips white space, and gives what is left.
    fn rest(&mut self) -> &'t str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn take(&mut self, symbol: &str) -> bool {
        let is_next = self.rest().starts_with(symbol);
        self.at += if is_next { symbol.len() } else { 0 };
        is_next
    }

    fn take_while(&mut self, accepts: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.text[self.at..].trim_start_matches(accepts).len();
    }

    fn push(&mut self, term: Term<&'t str>) -> u16 {
        self.terms.push(term);
        self.terms.len() as u16 - 1
    }

    fn fault(&self, part: Range<usize>, message: impl Into<String>) -> Fault {
        Fault::new(message).in_text(self.text, part)
    }

    /// The bytes of the next word or character, or of the last character if there is no more.
    fn next_token(&mut self) -> Range<usize> {
        let rest = self.rest();
        let word = rest.len() - rest.trim_start_matches(continues_name).len();
        match rest.chars().next() {
            Some(first) => self.at..self.at + word.max(first.len_utf8()),
            None => {
                let last = self.text.trim_end().char_indices().next_back();
                last.map_or(0..0, |(at, last)| at..at + last.len_utf8())
            }
        }
    }

    /// Reads operands with the operators between them that bind at least as tightly as `least`.
    fn expression(&mut self, least: u8) -> Result<u16, Fault> {
        let mut left = self.operand()?;
        let mut has_compared = false;
        loop {
            let rest = self.rest();
            let next = OPERATORS.iter().find(|entry| rest.starts_with(entry.0));
            let Some(&(spelling, operator, binding)) = next.filter(|entry| entry.2 >= least) else {
                return Ok(left);
            };
            let part = self.at..self.at + spelling.len();
            if rest.starts_with("**") {
                let fault = self.fault(self.at..self.at + 2, "a formula has no `**`");
                return Err(fault.help("a power is written `x ^ 2`"));
            }
            if std::mem::replace(&mut has_compared, binding == COMPARISON) && has_compared {
                let fault = self.fault(part, "comparisons cannot be chained");
                return Err(fault.help("write `a < b && b < c`"));
            }
            self.at = part.end;
            // Only powers group from the right.
            let right = self.expression((binding + 1).min(POWER))?;
            left = self.push(Term::Operator(operator, [left, right]));
        }
    }

    fn operand(&mut self) -> Result<u16, Fault> {
        let rest = self.rest();
        let start = self.at;
        if self.take("(") {
            return self.bracketed(start, |parser| parser.expression(0));
        }
        self.counted += 1;
        if self.counted > MAX_TERMS {
            let message = format!("this formula is too long: the limit is {MAX_TERMS} terms");
            let token = self.next_token();
            return Err(self.fault(token, message));
        }
        let term = if self.take("-") {
            Term::Negate(self.expression(POWER)?)
        } else if self.take("!") {
            Term::Not(self.expression(POWER)?)
        } else if self.take("+") {
            return self.expression(POWER);
        } else if rest.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            self.number()?
        } else if rest.starts_with(starts_name) {
            self.name()?
        } else {
            return Err(self.missing_operand());
        };
        Ok(self.push(term))
    }

    /// Reads what `inside` does, and then the bracket that closes the one at the byte `opening`.
    fn bracketed<T>(
        &mut self,
        opening: usize,
        inside: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let bracket = opening..opening + 1;
        self.depth += 1;
        if self.depth > MAX_TERMS {
            let message = format!("these brackets are nested too deeply: the limit is {MAX_TERMS}");
            return Err(self.fault(bracket, message));
        }
        let value = inside(self)?;
        self.depth -= 1;
        if self.take(")") {
            Ok(value)
        } else if self.rest().is_empty() {
            let fault = self.fault(bracket, "this bracket is never closed");
            Err(fault.help("add a `)`"))
        } else {
            Err(self.unexpected())
        }
    }

    fn number(&mut self) -> Result<Term<&'t str>, Fault> {
        let start = self.at;
        self.take_while(|letter| letter.is_ascii_digit() || letter == '.' || letter == '_');
        if let Some(exponent) = self.text[self.at..].strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            if digits.starts_with(|first: char| first.is_ascii_digit()) {
                self.at = self.text.len() - digits.len();
                self.take_while(|letter| letter.is_ascii_digit());
            }
        }
        let written = &self.text[start..self.at];
        match written.replace('_', "").parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Term::Number(number)),
            Ok(_) => Err(self.fault(start..self.at, "this number is far too large")),
            Err(_) => Err(self.fault(start..self.at, format!("{} is no number", ticked(written)))),
        }
    }

    fn name(&mut self) -> Result<Term<&'t str>, Fault> {
        let start = self.at;
        self.take_while(continues_name);
        let part = start..self.at;
        let name = &self.text[part.clone()];
        let signature = Function::SIGNATURES.iter().find(|entry| entry.0 == name);
        let is_called = self.take("(");
        match signature {
            Some(&(_, function, parameters)) => {
                let arguments = match is_called {
                    true => self.bracketed(self.at - 1, Self::arguments)?,
                    false => Vec::new(),
                };
                if arguments.len() != parameters.len() {
                    let wanted = ["one value", "two values", "three values"][parameters.len() - 1];
                    let fault = self.fault(part, format!("`{name}` takes {wanted}, in brackets"));
                    return Err(fault.help(format!("write `{name}({})`", parameters.join(", "))));
                }
                let operands = [0, 1, 2].map(|index| arguments[index % arguments.len()]);
                Ok(Term::Function(function, operands))
            }
            None if is_called => Err(self.unknown_function(name, part)),
            None => Ok(constant(name).map(Term::Number).unwrap_or_else(|| {
                self.names.push((name, part));
                BuiltIn::named(name).map_or(Term::Variable(name), Term::BuiltIn)
            })),
        }
    }

    fn arguments(&mut self) -> Result<Vec<u16>, Fault> {
        let mut arguments = Vec::new();
        while !self.rest().starts_with(')') {
            arguments.push(self.expression(0)?);
            if !self.take(",") {
                break;
            }
        }
        Ok(arguments)
    }

    fn unknown_function(&self, name: &str, part: Range<usize>) -> Fault {
        let functions = Function::SIGNATURES.map(|entry| entry.0);
        let help = match similar(name, functions) {
            _ if BuiltIn::named(name).is_some() => format!("write `{name}` with no brackets"),
            Some(likely) => format!("did you mean `{likely}`?"),
            None => format!("the functions are {}", functions.map(ticked).join(", ")),
        };
        let message = format!("there is no function named {}", ticked(name));
        self.fault(part, message).help(help)
    }

    fn missing_operand(&mut self) -> Fault {
        let token = self.next_token();
        let message = if self.text.trim().is_empty() {
            "this formula is empty".to_owned()
        } else if self.rest().is_empty() {
            "this formula ends where a number or a name should follow".to_owned()
        } else {
            let found = ticked(&self.text[token.clone()]);
            format!("a number or a name should stand here, not {found}")
        };
        self.fault(token, message)
    }

    /// The fault of finding something else where an operator or the end belongs.
    fn unexpected(&mut self) -> Fault {
        let token = self.next_token();
        let found = &self.text[token.clone()];
        let help = match found {
            ")" => return self.fault(token, "this bracket closes nothing"),
            "," => "if this is a decimal comma, write a point: 0.5",
            "=" => "to compare, write `==`",
            "&" | "and" => "write `&&`",
            "|" | "or" => "write `||`",
            "?" => "to choose, write `lerp(if_false, if_true, condition)`",
            _ if found.starts_with(continues_name) || found == "(" => "to multiply, write `*`",
            _ => "the operators are `+ - * / % ^ < <= > >= == != && || !`",
        };
        let message = format!("an operator should stand here, not {}", ticked(found));
        self.fault(token, message).help(help)
    }
}
