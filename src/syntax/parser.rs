//! Builds the tree from tokens, and explains mistakes of punctuation in a designer's words.

use super::fault::Fault;
use super::lexer::{Lexer, SyntaxError, Token, TokenKind, string_value, word_value};
use super::quoting::ticked;
use super::report::Report;
use super::span::Span;
use super::text::SourceFile;
use super::tree::{Node, NodeKind, SyntaxTree};
use super::wording::grouped;

/// How deep brackets may nest. This also bounds the parser's recursion.
const MAX_NESTING: usize = 64;
const MAX_VALUES: usize = 4_000_000;

/// Decodes and parses a file that messages call `name`. The first mistake of syntax ends the parse.
pub(crate) fn parse(name: String, bytes: &[u8], report: &mut Report) -> Option<SyntaxTree> {
    let (file, warning) = SourceFile::decode(name, bytes);
    let start = Token {
        kind: TokenKind::End,
        span: Span::new(0, 0),
    };
    let text = &file.text;
    let mut parser = Parser {
        text,
        lexer: Lexer::new(text),
        last: start,
        token: start,
        ahead: start,
        open: Vec::new(),
        values: 0,
    };
    let root = parser.root().map_err(|error| {
        let (span, fault) = parser.lexer.open_quote.take().unwrap_or(error);
        report.add(&file, span, fault);
    });
    let root = root.ok()?;
    if let Some((span, fault)) = warning {
        report.add(&file, span, fault);
    }
    Some(SyntaxTree { file, root })
}

/// What a pair of brackets holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum GroupKind {
    Record,
    Tuple,
    List,
    Map,
}

struct Parser<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    /// The token before the current one.
    last: Token,
    token: Token,
    /// The token after the current one.
    ahead: Token,
    /// The brackets that are not closed yet.
    open: Vec<Token>,
    /// How many values and keys have been parsed.
    values: usize,
}

impl Parser<'_> {
    fn root(&mut self) -> Result<Node, SyntaxError> {
        self.advance()?;
        self.advance()?;
        let root = match (self.token.kind, self.ahead.kind) {
            (TokenKind::End, _) => {
                let fault =
                    Fault::new("the file is empty").help("the least that a file can hold is `()`");
                return Err((Span::new(0, 0), fault));
            }
            (TokenKind::Word, TokenKind::Colon) => {
                let fault = Fault::new("the file's outer brackets are missing");
                return Err((
                    self.token.span,
                    fault.help("put `(` before this, and `)` at the end of the file"),
                ));
            }
            _ => self.value()?,
        };
        if self.token.kind != TokenKind::End {
            let fault = Fault::new("there is more after the bracket that ends the file");
            let line = self.line(self.last);
            let help =
                format!("that bracket is on line {line}: look for one closing bracket too many");
            return Err((self.token.span, fault.help(help)));
        }
        Ok(root)
    }

    fn advance(&mut self) -> Result<(), SyntaxError> {
        self.last = self.token;
        self.token = self.ahead;
        self.ahead = self.lexer.next()?;
        Ok(())
    }

    fn line(&self, token: Token) -> usize {
        token.span.line(self.text)
    }

    fn shown(&self, token: Token) -> String {
        ticked(token.span.of(self.text))
    }

    fn word(&self) -> String {
        word_value(self.token.span.of(self.text)).to_owned()
    }

    /// Counts the value that starts at the current token, and moves past that token.
    fn begin_value(&mut self) -> Result<Span, SyntaxError> {
        let span = self.token.span;
        if self.values == MAX_VALUES {
            let message = format!(
                "the file holds too much: the limit is {} values",
                grouped(MAX_VALUES as f64)
            );
            return Err((span, Fault::new(message)));
        }
        self.values += 1;
        self.advance()?;
        Ok(span)
    }

    /// Makes a node of the current token alone.
    fn leaf(&mut self, kind: NodeKind) -> Result<Node, SyntaxError> {
        Ok(Node::new(self.begin_value()?, kind))
    }

    fn value(&mut self) -> Result<Node, SyntaxError> {
        let fault = match (self.token.kind, self.ahead.kind) {
            (TokenKind::Open(bracket), _) => return self.group(bracket),
            (TokenKind::Number(number), _) => return self.leaf(NodeKind::Number(number)),
            (TokenKind::Text, _) => {
                return self.leaf(NodeKind::Text(string_value(self.text, self.token.span)?));
            }
            (TokenKind::Word, TokenKind::Open('(')) => {
                let name = self.word();
                let name_span = self.begin_value()?;
                return Ok(Node::named(name, name_span, self.group('(')?));
            }
            (TokenKind::Word, _) => return self.leaf(NodeKind::Word(self.word())),
            (TokenKind::End, _) => return Err(self.unclosed()),
            (TokenKind::Comma, _) if self.last.kind != TokenKind::Colon => {
                Fault::new("there is a comma too many").help("remove it")
            }
            _ => Fault::new(format!(
                "a value is missing before {}",
                self.shown(self.token)
            )),
        };
        Err((self.token.span, fault))
    }

    fn group(&mut self, bracket: char) -> Result<Node, SyntaxError> {
        if self.open.len() == MAX_NESTING {
            let fault = Fault::new(format!(
                "brackets are nested too deeply: the limit is {MAX_NESTING}"
            ));
            return Err((self.token.span, fault));
        }
        self.open.push(self.token);
        let opening = self.begin_value()?;
        let group = self.group_kind(bracket);
        let mut items = Vec::new();
        let mut entries: Vec<(Node, Node)> = Vec::new();
        while !matches!(self.token.kind, TokenKind::Close(_) | TokenKind::End) {
            match group {
                GroupKind::Record => {
                    let name = self.field_name(entries.last().map(|(_, value)| value))?;
                    entries.push((name, self.value()?));
                }
                GroupKind::Map => {
                    let key = self.value()?;
                    self.colon()?;
                    entries.push((key, self.value()?));
                }
                GroupKind::Tuple | GroupKind::List => items.push(self.value()?),
            }
            match self.token.kind {
                TokenKind::Comma => self.advance()?,
                TokenKind::Close(_) | TokenKind::End => {}
                TokenKind::Colon => return Err(self.stray_colon(group)),
                _ => return Err(self.missing_comma()),
            }
        }
        if self.token.kind != TokenKind::Close(closing_bracket(bracket)) {
            return Err(self.unclosed());
        }
        let span = opening.to(self.token.span);
        self.open.pop();
        self.advance()?;
        let kind = match group {
            GroupKind::Record => NodeKind::Record(entries.into()),
            GroupKind::Map => NodeKind::Map(entries.into()),
            GroupKind::Tuple => NodeKind::Tuple(items.into()),
            GroupKind::List => NodeKind::List(items.into()),
        };
        Ok(Node::new(span, kind))
    }

    /// Tells from the first two tokens after `bracket` what the brackets hold.
    fn group_kind(&self, bracket: char) -> GroupKind {
        use TokenKind::{Close, Colon, Number, Open, Text, Word};
        match (bracket, self.token.kind, self.ahead.kind) {
            ('[', ..) => GroupKind::List,
            ('{', ..) => GroupKind::Map,
            (_, Close(_), _) | (_, _, Colon) => GroupKind::Record,
            // A word with a value straight after it is a field that lacks its colon.
            (_, Word, Word | Number(_) | Text | Open('[' | '{')) => GroupKind::Record,
            _ => GroupKind::Tuple,
        }
    }

    /// Parses a field's name and its colon. `previous` is the value of the field before it.
    fn field_name(&mut self, previous: Option<&Node>) -> Result<Node, SyntaxError> {
        let shown = || self.shown(self.token);
        let fault = match (self.token.kind, self.ahead.kind) {
            (TokenKind::Word, TokenKind::Word) => Fault::new(format!("a colon is missing after {}", shown()))
                .help("write `name: value`; a field's name has no spaces, and joins its words with `_`"),
            (TokenKind::Word, TokenKind::Open('(')) if self.token.span.of(self.text).starts_with(char::is_uppercase) => {
                self.nameless()
            }
            (TokenKind::Word, TokenKind::Comma | TokenKind::Close(_)) => self.nameless(),
            (TokenKind::Word, _) => {
                let name = self.leaf(NodeKind::Word(self.word()))?;
                return self.colon().map(|()| name);
            }
            (TokenKind::Comma, _) => Fault::new("there is a comma too many").help("remove it"),
            (TokenKind::Number(_), _) if previous.is_some_and(Node::is_number) => self.split_number(),
            (TokenKind::Text, TokenKind::Colon) if self.last.kind == TokenKind::Open('(') => {
                Fault::new(format!("{} is in quotes, inside round brackets", shown()))
                    .help("definitions go in curly brackets, `{\"name\": (...)}`; a field's name takes no quotes")
            }
            _ => self.nameless(),
        };
        Err((self.token.span, fault))
    }

    fn colon(&mut self) -> Result<(), SyntaxError> {
        match self.token.kind {
            TokenKind::Colon => self.advance(),
            TokenKind::End => Err(self.unclosed()),
            _ => Err((
                self.last.span,
                Fault::new("a colon is missing after this").help("write `name: value`"),
            )),
        }
    }

    fn nameless(&self) -> Fault {
        let line = self.open.last().map_or(1, |&opening| self.line(opening));
        Fault::new(format!(
            "{} stands where a field's name belongs",
            self.shown(self.token)
        ))
        .help(format!(
            "write `name: value`, with no quotes round the name; or, if the `(` on line {line} \
             should have been closed by now, add the missing bracket"
        ))
    }

    /// Explains a number that follows a field's number and a comma.
    fn split_number(&self) -> Fault {
        if self.last.span.end == self.token.span.start {
            Fault::new("a number cannot hold a comma")
                .help("use a decimal point, as in 0.5, and write thousands as 1000; a range is `(min, max)`")
        } else {
            Fault::new("this field has more than one number")
                .help("put a range or a vector in brackets: `(1, 2)`")
        }
    }

    fn missing_comma(&self) -> SyntaxError {
        let fault = Fault::new(format!(
            "a comma is missing before {}",
            self.shown(self.token)
        ));
        let help = match (self.last.kind, self.token.kind) {
            (TokenKind::Word, TokenKind::Open(_)) => {
                "add `,` after this; or, if its values follow, put them in round brackets"
            }
            (TokenKind::Number(_), TokenKind::Word) if self.ahead.kind != TokenKind::Colon => {
                "add `,` after this; numbers take no unit"
            }
            _ => "add `,` after this",
        };
        (self.last.span, fault.help(help))
    }

    fn stray_colon(&self, group: GroupKind) -> SyntaxError {
        let line = self.open.last().map_or(1, |&opening| self.line(opening));
        let help = match group {
            GroupKind::List => format!(
                "if the `[` on line {line} should have been closed by now, add the missing \
                 bracket; fields go in `( )`, and named definitions in `{{ }}`"
            ),
            GroupKind::Tuple => format!(
                "if the `(` on line {line} should have been closed by now, add the missing \
                 bracket; or name every field, as in `Spawn(system: \"spark\", count: 3)`"
            ),
            _ => "an opening bracket is missing before it, or else the value of the field before"
                .into(),
        };
        (
            self.last.span,
            Fault::new(format!(
                "{} and its colon cannot stand here",
                self.shown(self.last)
            ))
            .help(help),
        )
    }

    /// Explains why the innermost open bracket has met the end of the file, or a bracket of another
    /// kind.
    fn unclosed(&self) -> SyntaxError {
        let Some(
            &opening @ Token {
                kind: TokenKind::Open(bracket),
                ..
            },
        ) = self.open.last()
        else {
            return (
                self.last.span,
                Fault::new("the end of the file comes too soon"),
            );
        };
        let wanted = closing_bracket(bracket);
        if self.token.kind == TokenKind::End {
            let fault = Fault::new(format!(
                "this `{bracket}` is not closed by the end of the file"
            ));
            return (
                opening.span,
                fault.help(format!("add the missing bracket, `{wanted}`")),
            );
        }
        let found = self.shown(self.token);
        let line = self.line(opening);
        let fault = Fault::new(format!(
            "{found} cannot close the `{bracket}` on line {line}"
        ));
        (
            self.token.span,
            fault.help(format!(
                "add the missing bracket, `{wanted}`, or remove this one"
            )),
        )
    }
}

fn closing_bracket(bracket: char) -> char {
    match bracket {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}
