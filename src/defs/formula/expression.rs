//! A parsed formula, and what its operators and functions do.

use std::ops::Range;

/// A tree of terms in one list. Each term comes after its operands, so the last is the whole.
#[derive(Clone, Debug)]
pub(crate) struct Expression<V> {
    pub terms: Vec<Term<V>>,
}

/// `V` is how a variable is known. Operands are indices into [`Expression::terms`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Term<V> {
    Number(f64),
    Variable(V),
    BuiltIn(BuiltIn),
    Negate(u16),
    Not(u16),
    Operator(Operator, [u16; 2]),
    /// Operands past the function's own number are not used.
    Function(Function, [u16; 3]),
}

impl<V> Term<V> {
    /// The same term, with its variable known in another way.
    pub fn map_variable<W>(self, convert: impl FnOnce(V) -> W) -> Term<W> {
        match self {
            Self::Variable(variable) => Term::Variable(convert(variable)),
            Self::Number(number) => Term::Number(number),
            Self::BuiltIn(built_in) => Term::BuiltIn(built_in),
            Self::Negate(operand) => Term::Negate(operand),
            Self::Not(operand) => Term::Not(operand),
            Self::Operator(operator, operands) => Term::Operator(operator, operands),
            Self::Function(function, operands) => Term::Function(function, operands),
        }
    }
}

/// A name in a formula, with the bytes of the text that it covers.
pub(crate) type NameUse<'t> = (&'t str, Range<usize>);

/// A value that flak provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuiltIn {
    Rand,
    /// `i`
    Index,
    /// `n`
    Repeat,
    Age,
    Speed,
    Distance,
    Travelled,
    Generation,
    Health,
}

impl BuiltIn {
    pub const NAMES: [(&str, Self); 9] = [
        ("rand", Self::Rand),
        ("i", Self::Index),
        ("n", Self::Repeat),
        ("age", Self::Age),
        ("speed", Self::Speed),
        ("distance", Self::Distance),
        ("travelled", Self::Travelled),
        ("generation", Self::Generation),
        ("health", Self::Health),
    ];

    pub fn named(name: &str) -> Option<Self> {
        // The American spelling is read too, as `colour` is for `color`.
        let name = if name == "traveled" {
            "travelled"
        } else {
            name
        };
        let found = Self::NAMES.iter().find(|entry| entry.0 == name);
        found.map(|entry| entry.1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

impl Operator {
    /// `right` is not asked for if `left` settles an `&&` or an `||`, so a test can guard a
    /// division.
    #[inline]
    pub fn apply(self, left: f64, right: impl FnOnce() -> f64) -> f64 {
        match self {
            Self::Or if left != 0.0 => return truth(left),
            Self::And if left == 0.0 || left.is_nan() => return truth(left),
            _ => {}
        }
        let right = right();
        let compare = |holds: bool| match left.is_nan() || right.is_nan() {
            true => f64::NAN,
            false => f64::from(holds),
        };
        match self {
            Self::Or | Self::And => truth(right),
            Self::Equal => compare(left == right),
            Self::NotEqual => compare(left != right),
            Self::Less => compare(left < right),
            Self::LessOrEqual => compare(left <= right),
            Self::Greater => compare(left > right),
            Self::GreaterOrEqual => compare(left >= right),
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            // It takes the sign of the divisor, so that `angle % 360` is never negative.
            Self::Remainder => match left % right {
                rest if rest * right < 0.0 => rest + right,
                rest => rest,
            },
            Self::Power => libm::pow(left, right),
        }
    }
}

/// 1 or 0. What is no number stays so, and is then warned of.
#[inline]
pub(crate) fn truth(value: f64) -> f64 {
    if value.is_nan() {
        value
    } else {
        f64::from(value != 0.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Min,
    Max,
    Abs,
    Floor,
    Round,
    Sqrt,
    Sin,
    Cos,
    Clamp,
    Lerp,
}

impl Function {
    /// Each function's name, and the names of its arguments.
    pub const SIGNATURES: [(&str, Self, &[&str]); 10] = [
        ("min", Self::Min, &["a", "b"]),
        ("max", Self::Max, &["a", "b"]),
        ("abs", Self::Abs, &["x"]),
        ("floor", Self::Floor, &["x"]),
        ("round", Self::Round, &["x"]),
        ("sqrt", Self::Sqrt, &["x"]),
        ("sin", Self::Sin, &["degrees"]),
        ("cos", Self::Cos, &["degrees"]),
        ("clamp", Self::Clamp, &["x", "least", "most"]),
        ("lerp", Self::Lerp, &["from", "to", "share"]),
    ];

    /// `argument` gives the argument at an index. They are asked for in order.
    #[inline]
    pub fn apply(self, mut argument: impl FnMut(usize) -> f64) -> f64 {
        // Unlike `f64::min` and `f64::max`, these pass on what is no number.
        let least = |a: f64, b: f64| if a < b || a.is_nan() { a } else { b };
        let most = |a: f64, b: f64| if a > b || a.is_nan() { a } else { b };
        let first = argument(0);
        match self {
            Self::Min => least(first, argument(1)),
            Self::Max => most(first, argument(1)),
            Self::Abs => first.abs(),
            Self::Floor => first.floor(),
            Self::Round => first.round(),
            Self::Sqrt => first.sqrt(),
            Self::Sin => sine(first),
            Self::Cos => sine(first + 90.0),
            Self::Clamp => least(most(first, argument(1)), argument(2)),
            Self::Lerp => first + (argument(1) - first) * argument(2).clamp(0.0, 1.0),
        }
    }
}

/// The angle is folded into a quarter turn while it is in degrees, so that `sin(180)` is exactly 0.
/// `libm` gives the same bits on every processor.
fn sine(degrees: f64) -> f64 {
    let folded = match degrees.rem_euclid(360.0) {
        angle if angle > 270.0 => angle - 360.0,
        angle if angle > 90.0 => 180.0 - angle,
        angle => angle,
    };
    libm::sin(folded.to_radians())
}
