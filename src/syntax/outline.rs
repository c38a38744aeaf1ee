//! Finds where each value starts, which `ron` does not tell, and explains slips of punctuation in a designer's words.

use super::lexer::{Kind, Lexer, Slip, Token};
use super::{Fault, Span, grouped};
use crate::syntax::ticked;

const MAX_NESTING: usize = 64;
const MAX_VALUES: usize = 4_000_000;

/// What a value looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Number,
    Text,
    /// A bare word: a field's name, or a choice such as `Additive`.
    Word,
    /// A word with brackets after it, which are the next mark.
    Call,
    /// `(name: value)`, or `()`.
    Record,
    Tuple,
    List,
    Map,
}

/// A value's form and its text, which for a call is only the word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub form: Form,
    pub span: Span,
}

pub(super) struct Outline {
    /// Every value and key, in the order written.
    pub marks: Vec<Mark>,
    /// The text with plain spaces for all that is not a token.
    pub plain: String,
}

pub(super) fn outline(text: &str) -> Result<Outline, Slip> {
    let mut lexer = Lexer::new(text);
    let (token, ahead) = (lexer.next()?, lexer.next()?);
    let mut walk = Walk { text, lexer, last: token, token, ahead, open: Vec::new(), marks: Vec::new() };
    match (token.kind, ahead.kind) {
        (Kind::End, _) => {
            let fault = Fault::new("the file is empty").help("the least that a file can hold is `()`");
            return Err((Span::new(0, 0), fault));
        }
        (Kind::Word, Kind::Colon) => {
            let fault = Fault::new("the file's outer brackets are missing");
            return Err((token.span, fault.help("put `(` before this, and `)` at the end of the file")));
        }
        _ => walk.value()?,
    }
    if walk.token.kind != Kind::End {
        let fault = Fault::new("there is more after the bracket that ends the file");
        let help = format!("that bracket is on line {}: look for one closing bracket too many", walk.line(walk.last));
        return Err((walk.token.span, fault.help(help)));
    }
    Ok(Outline { marks: walk.marks, plain: walk.lexer.plain })
}

struct Walk<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    last: Token,
    token: Token,
    ahead: Token,
    /// The brackets that are not closed yet.
    open: Vec<Token>,
    marks: Vec<Mark>,
}

impl Walk<'_> {
    fn advance(&mut self) -> Result<(), Slip> {
        (self.last, self.token, self.ahead) = (self.token, self.ahead, self.lexer.next()?);
        Ok(())
    }

    fn line(&self, token: Token) -> usize {
        token.span.line(self.text)
    }

    fn shown(&self, token: Token) -> String {
        ticked(token.span.of(self.text))
    }

    fn mark(&mut self, form: Form, span: Span) -> Result<(), Slip> {
        if self.marks.len() == MAX_VALUES {
            let message = format!("the file holds too much: the limit is {} values", grouped(MAX_VALUES as f64));
            return Err((span, Fault::new(message)));
        }
        self.marks.push(Mark { form, span });
        Ok(())
    }

    fn value(&mut self) -> Result<(), Slip> {
        let form = match (self.token.kind, self.ahead.kind) {
            (Kind::Open(bracket), _) => return self.group(bracket),
            (Kind::Number, _) => Form::Number,
            (Kind::Text, _) => Form::Text,
            (Kind::Word, Kind::Open('(')) => Form::Call,
            (Kind::Word, _) => Form::Word,
            (Kind::Comma, _) if self.last.kind != Kind::Colon => {
                return Err((self.token.span, Fault::new("there is a comma too many").help("remove it")));
            }
            (Kind::End, _) => return Err(self.unclosed()),
            _ => {
                return Err((
                    self.token.span,
                    Fault::new(format!("a value is missing before {}", self.shown(self.token))),
                ));
            }
        };
        self.mark(form, self.token.span)?;
        self.advance()?;
        if form == Form::Call { self.group('(') } else { Ok(()) }
    }

    fn group(&mut self, bracket: char) -> Result<(), Slip> {
        let opening = self.token;
        if self.open.len() == MAX_NESTING {
            let fault = Fault::new(format!("brackets are nested too deeply: the limit is {MAX_NESTING}"));
            return Err((opening.span, fault));
        }
        self.open.push(opening);
        self.advance()?;
        let form = match (bracket, self.token.kind, self.ahead.kind) {
            ('[', ..) => Form::List,
            ('{', ..) => Form::Map,
            (_, Kind::Close(_), _) | (_, _, Kind::Colon) => Form::Record,
            (_, Kind::Word, Kind::Word | Kind::Number | Kind::Text | Kind::Open('[' | '{')) => Form::Record,
            _ => Form::Tuple,
        };
        let index = self.marks.len();
        self.mark(form, opening.span)?;
        while !matches!(self.token.kind, Kind::Close(_) | Kind::End) {
            match form {
                Form::Record => self.field_name()?,
                Form::Map => self.value().and_then(|()| self.colon())?,
                _ => {}
            }
            self.value()?;
            match self.token.kind {
                Kind::Comma => self.advance()?,
                Kind::Close(_) | Kind::End => {}
                Kind::Colon => return Err(self.stray_colon(form)),
                _ => return Err(self.missing_comma()),
            }
        }
        if self.token.kind != Kind::Close(partner(bracket)) {
            return Err(self.unclosed());
        }
        self.marks[index].span.end = self.token.span.end;
        self.open.pop();
        self.advance()
    }

    fn field_name(&mut self) -> Result<(), Slip> {
        let shown = || self.shown(self.token);
        let fault = match (self.token.kind, self.ahead.kind) {
            (Kind::Word, Kind::Word) => Fault::new(format!("a colon is missing after {}", shown()))
                .help("write `name: value`; a field's name has no spaces, and joins its words with `_`"),
            (Kind::Word, Kind::Open('(')) if self.token.span.of(self.text).starts_with(char::is_uppercase) => {
                self.nameless()
            }
            (Kind::Word, Kind::Comma | Kind::Close(_)) => self.nameless(),
            (Kind::Word, _) => {
                self.mark(Form::Word, self.token.span)?;
                return self.advance().and_then(|()| self.colon());
            }
            (Kind::Comma, _) => Fault::new("there is a comma too many").help("remove it"),
            (Kind::Number, _) if self.marks.last().is_some_and(|mark| mark.form == Form::Number) => self.split_number(),
            (Kind::Text, Kind::Colon) if self.last.kind == Kind::Open('(') => {
                Fault::new(format!("{} is in quotes, inside round brackets", shown()))
                    .help("definitions go in curly brackets, `{\"name\": (...)}`; a field's name takes no quotes")
            }
            _ => self.nameless(),
        };
        Err((self.token.span, fault))
    }

    fn colon(&mut self) -> Result<(), Slip> {
        match self.token.kind {
            Kind::Colon => self.advance(),
            Kind::End => Err(self.unclosed()),
            _ => Err((self.last.span, Fault::new("a colon is missing after this").help("write `name: value`"))),
        }
    }

    fn nameless(&self) -> Fault {
        let line = self.open.last().map_or(1, |&opening| self.line(opening));
        Fault::new(format!("{} stands where a field's name belongs", self.shown(self.token))).help(format!(
            "write `name: value`, with no quotes round the name; or, if the `(` on line {line} should have been closed \
             by now, add the missing bracket"
        ))
    }

    /// A number that follows a field's number and a comma.
    fn split_number(&self) -> Fault {
        if self.last.span.end == self.token.span.start {
            Fault::new("a number cannot hold a comma")
                .help("use a decimal point, as in 0.5, and write thousands as 1000; a range is `(min, max)`")
        } else {
            Fault::new("this field has more than one number").help("put a range or a vector in brackets: `(1, 2)`")
        }
    }

    fn missing_comma(&self) -> Slip {
        let fault = Fault::new(format!("a comma is missing before {}", self.shown(self.token)));
        let help = match (self.last.kind, self.token.kind) {
            (Kind::Word, Kind::Open(_)) => "add `,` after this; or, if its values follow, put them in round brackets",
            (Kind::Number, Kind::Word) if self.ahead.kind != Kind::Colon => "add `,` after this; numbers take no unit",
            _ => "add `,` after this",
        };
        (self.last.span, fault.help(help))
    }

    fn stray_colon(&self, form: Form) -> Slip {
        let line = self.open.last().map_or(1, |&opening| self.line(opening));
        let help = match form {
            Form::List => format!(
                "if the `[` on line {line} should have been closed by now, add the missing bracket; fields go in \
                 `( )`, and named definitions in `{{ }}`"
            ),
            Form::Tuple => format!(
                "if the `(` on line {line} should have been closed by now, add the missing bracket; or name every \
                 field, as in `Spawn(system: \"spark\", count: 3)`"
            ),
            _ => "an opening bracket is missing before it, or else the value of the field before".into(),
        };
        (self.last.span, Fault::new(format!("{} and its colon cannot stand here", self.shown(self.last))).help(help))
    }

    /// The innermost open bracket has met the end of the file, or a bracket of another kind.
    fn unclosed(&self) -> Slip {
        let Some(&opening @ Token { kind: Kind::Open(bracket), .. }) = self.open.last() else {
            return (self.last.span, Fault::new("the end of the file comes too soon"));
        };
        let wanted = partner(bracket);
        if self.token.kind == Kind::End {
            let fault = Fault::new(format!("this `{bracket}` is not closed by the end of the file"));
            return (opening.span, fault.help(format!("add the missing bracket, `{wanted}`")));
        }
        let (found, line) = (self.shown(self.token), self.line(opening));
        let fault = Fault::new(format!("{found} cannot close the `{bracket}` on line {line}"));
        (self.token.span, fault.help(format!("add the missing bracket, `{wanted}`, or remove this one")))
    }
}

fn partner(bracket: char) -> char {
    match bracket {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}
