//! Edits to a file's text that touch as few bytes as they can, and follow the layout round them.

use std::ops::Range;

use super::lexer::{Lexer, TokenKind};
use super::tree::{Node, NodeKind, SyntaxTree, spells};

/// A new member does not lengthen a line of a block beyond this many bytes.
const LONGEST_LINE: usize = 120;
const BLANKS: [char; 2] = [' ', '\t'];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// Some bytes of a text, and what takes their place.
#[derive(Clone, Debug)]
pub(crate) struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { range, text }
    }

    pub fn insertion(at: usize, text: impl Into<String>) -> Self {
        Self::new(at..at, text)
    }
}

/// The part of `text` in `range`, with splices made. They lie in that range, and do not overlap.
pub(crate) fn spliced(text: &str, range: Range<usize>, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let mut result = String::with_capacity(range.len());
    let mut at = range.start;
    for splice in splices {
        result += &text[at..splice.range.start];
        result += &splice.text;
        at = splice.range.end;
    }
    result + &text[at..range.end]
}

/// One of the things between a pair of brackets.
#[derive(Clone, Copy)]
pub(crate) struct Member<'n> {
    /// A field's name, or a map's key.
    pub key: Option<&'n Node>,
    pub value: &'n Node,
}

impl Member<'_> {
    fn range(self) -> Range<usize> {
        self.key.unwrap_or(self.value).span.start as usize..self.value.span.end as usize
    }

    fn has_key_of(self, other: Self) -> bool {
        (self.key.zip(other.key)).is_none_or(|(own, other)| own.means(other))
    }

    fn means(self, other: Self) -> bool {
        self.has_key_of(other) && self.value.means(other.value)
    }
}

impl Node {
    /// Its brackets: those after its name, if it has one.
    pub fn brackets(&self) -> &Self {
        match &self.kind {
            NodeKind::Named(named) => &named.1,
            _ => self,
        }
    }

    /// What its brackets hold.
    pub fn members(&self) -> Vec<Member<'_>> {
        match &self.brackets().kind {
            NodeKind::Record(entries) | NodeKind::Map(entries) => (entries.iter())
                .map(|(key, value)| Member {
                    key: Some(key),
                    value,
                })
                .collect(),
            NodeKind::Tuple(items) | NodeKind::List(items) => items
                .iter()
                .map(|value| Member { key: None, value })
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Whether both are the same word, number or text, or the same kind of brackets.
    fn is_like(&self, other: &Self) -> bool {
        use NodeKind::{List, Map, Named, Number, Record, Text, Tuple, Word};
        match (&self.kind, &other.kind) {
            (Number(own), Number(other)) => own == other,
            (Text(own), Text(other)) => own == other,
            (Word(own), Word(other)) => spells(own, other) || spells(other, own),
            (Named(own), Named(other)) => spells(&own.0, &other.0) && own.1.is_like(&other.1),
            (Record(_), Record(_))
            | (Tuple(_), Tuple(_))
            | (List(_), List(_))
            | (Map(_), Map(_)) => true,
            _ => false,
        }
    }

    /// Whether both say the same, however each is spelt.
    fn means(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(Self::members);
        self.is_like(other)
            && own.len() == others.len()
            && own.iter().zip(others).all(|(own, other)| own.means(other))
    }
}

impl SyntaxTree {
    /// The bytes of a value, without any `Some(` and `)` that can stay round another value.
    pub fn value_range(&self, node: &Node) -> Range<usize> {
        let before = &self.file.text[node.span.start as usize..node.label.start as usize];
        if before.contains('(') {
            node.label.start as usize..node.brackets().label.end as usize
        } else {
            node.span.range()
        }
    }

    /// What makes `old` say what the whole of `new` says. Parts that already do are left as they
    /// are spelt, with the comments between them.
    pub fn change(&self, old: &Node, new: &Self) -> Vec<Splice> {
        let mut splices = Vec::new();
        self.change_node(old, &new.root, &new.file.text, &mut splices);
        splices
    }

    fn change_node(&self, old: &Node, new: &Node, source: &str, splices: &mut Vec<Splice>) {
        if old.is_like(new) && self.change_members(old, new, source, splices) {
            return;
        }
        let is_whole = new.is_word("None") || new.span.start != new.label.start;
        let range = if is_whole {
            old.span.range()
        } else {
            self.value_range(old)
        };
        splices.push(Splice::new(range, self.laid_out(new.span.of(source), "")));
    }

    /// Changes members one by one, if at most one comes or goes. Otherwise it gives false.
    fn change_members(
        &self,
        old: &Node,
        new: &Node,
        source: &str,
        splices: &mut Vec<Splice>,
    ) -> bool {
        let [mut olds, mut news] = [old, new].map(Node::members);
        if olds.len().abs_diff(news.len()) > 1 {
            return false;
        }
        let shared = olds.len().min(news.len());
        let odd = (0..shared).find(|&index| !olds[index].means(news[index]));
        let odd = odd.unwrap_or(shared);
        let mut own = Vec::new();
        if olds.len() > shared {
            olds.remove(odd);
            own = self.remove(old, odd);
        } else if news.len() > shared {
            let Member { key, value } = news.remove(odd);
            let key = key.map(|key| key.span.of(source));
            own = self.insert(old, odd, key, value.span.of(source), false);
        }
        if !olds
            .iter()
            .zip(&news)
            .all(|(old, &new)| old.has_key_of(new))
        {
            return false;
        }
        splices.append(&mut own);
        for (old, new) in olds.iter().zip(news) {
            self.change_node(old.value, new.value, source, splices);
        }
        true
    }

    /// What adds a member to the brackets of `group`, so that it is at `index`. In empty brackets it
    /// gets a line of its own if `is_block`. Later lines of `value` are indented from its first.
    pub fn insert(
        &self,
        group: &Node,
        index: usize,
        key: Option<&str>,
        value: &str,
        is_block: bool,
    ) -> Vec<Splice> {
        let text = &self.file.text;
        let members = group.members();
        let brackets = group.brackets().label.range();
        let end_of_line = self.line_end();
        let Some(&neighbour) = members.get(index.saturating_sub(1)) else {
            let entry = key.map_or(value.to_owned(), |key| format!("{key}: {value}"));
            return vec![self.insert_only(brackets, &entry, is_block)];
        };
        let Range { start, end } = neighbour.range();
        let colon = neighbour
            .key
            .map(|key| &text[key.span.end as usize..neighbour.value.span.start as usize]);
        let first_gap = members
            .get(1)
            .map(|second| &text[members[0].range().end..second.range().start]);
        let is_tight = first_gap == Some(",") || (first_gap.is_none() && colon == Some(":"));
        let space = if is_tight { "" } else { " " };
        let colon = if colon == Some(":") { ":" } else { ": " };
        let entry = key.map_or(value.to_owned(), |key| format!("{key}{colon}{value}"));

        // The line that a new one is modelled on is the last that starts with a member.
        let mut earlier = members[..index.max(1)].iter().rev();
        let leader = earlier.find(|member| self.starts_line(member.range().start));
        let indent = match leader {
            Some(leader) => self.indent(leader.range().start).to_owned(),
            None => format!("{}{}", self.indent(brackets.start), self.indent_unit()),
        };
        let entry = self.laid_out(&entry, &indent);
        if index == 0 {
            let gap = if self.starts_line(start) {
                format!("{end_of_line}{indent}")
            } else {
                space.to_owned()
            };
            return vec![Splice::insertion(start, format!("{entry},{gap}"))];
        }

        let comma = self.comma_after(end);
        let after = comma.map_or(end, |comma| comma + 1);
        let trailing = if comma.is_some() { "," } else { "" };
        let free_end = self.free_end_of_line(after).filter(|&line_end| {
            let has_comment = !text[after..line_end].trim().is_empty();
            let length = line_end - self.line_start(line_end) + entry.len();
            self.starts_line(start)
                || has_comment
                || length > LONGEST_LINE
                || value.contains(LINE_ENDS)
        });
        let addition = match free_end {
            Some(line_end) => {
                Splice::insertion(line_end, format!("{end_of_line}{indent}{entry}{trailing}"))
            }
            // The closing bracket shares the line of a member that has a line to itself.
            None if self.starts_line(start) && index == members.len() => {
                Splice::insertion(after, format!("{end_of_line}{indent}{entry}{trailing}"))
            }
            None => Splice::insertion(after, format!("{space}{entry}{trailing}")),
        };
        let missing_comma = comma.is_none().then(|| Splice::insertion(end, ","));
        missing_comma.into_iter().chain([addition]).collect()
    }

    fn insert_only(&self, brackets: Range<usize>, entry: &str, is_block: bool) -> Splice {
        let close = brackets.end - 1;
        let end_of_line = self.line_end();
        let outer = self.indent(close);
        let indent = format!("{outer}{}", self.indent_unit());
        let line = format!("{indent}{},{end_of_line}", self.laid_out(entry, &indent));
        if self.starts_line(close) {
            Splice::insertion(self.line_start(close), line)
        } else if is_block {
            Splice::insertion(close, format!("{end_of_line}{line}{outer}"))
        } else {
            Splice::insertion(close, self.laid_out(entry, outer))
        }
    }

    /// What takes a member out of the brackets of `group`. Comments beside it stay.
    pub fn remove(&self, group: &Node, index: usize) -> Vec<Splice> {
        let text = &self.file.text;
        let members = group.members();
        let Range { mut start, mut end } = members[index].range();
        let mut splices = Vec::new();
        let mut cut = |range| splices.push(Splice::new(range, ""));
        let earlier_comma = || self.comma_after(members[index.checked_sub(1)?].range().end);
        match self.comma_after(end).or_else(earlier_comma) {
            Some(comma) if comma >= end && text[end..comma].trim().is_empty() => end = comma + 1,
            Some(comma) if comma < start && text[comma + 1..start].trim().is_empty() => {
                return vec![Splice::new(comma..end, "")];
            }
            Some(comma) => cut(comma..comma + 1),
            None => {}
        }
        let rest = text[end..].trim_start_matches(BLANKS);
        let next = text.len() - rest.len();
        if rest.starts_with(LINE_ENDS) && self.starts_line(start) {
            start = self.line_start(start);
            end = next + if rest.starts_with("\r\n") { 2 } else { 1 };
        } else if rest.starts_with(['\n', '\r', ')', ']', '}']) && !self.starts_line(start) {
            start = text[..start].trim_end_matches(BLANKS).len();
        } else {
            end = next;
        }
        cut(start..end);
        splices
    }

    /// The text of a value with splices made, and its later lines indented from its first.
    pub fn excerpt(&self, node: &Node, splices: Vec<Splice>) -> String {
        let text = spliced(&self.file.text, node.span.range(), splices);
        let indent = self.indent(node.span.start as usize);
        let unit = self.indent_unit();
        relined(&text, |line| {
            let mut line = line.strip_prefix(indent).unwrap_or(line);
            let mut result = "\n".to_owned();
            while let Some(rest) = line.strip_prefix(unit) {
                result += "    ";
                line = rest;
            }
            result + line
        })
    }

    /// `value` with this file's line ends and indents, for a line that starts with `indent`.
    fn laid_out(&self, value: &str, indent: &str) -> String {
        relined(value, |line| {
            let rest = line.trim_start_matches("    ");
            let own = self.indent_unit().repeat((line.len() - rest.len()) / 4);
            format!("{}{indent}{own}{rest}", self.line_end())
        })
    }

    fn comma_after(&self, at: usize) -> Option<usize> {
        let token = Lexer::new(&self.file.text[at..]).next().ok()?;
        (token.kind == TokenKind::Comma).then_some(at + token.span.start as usize)
    }

    /// The end of the line, if from `at` to there are only white space and whole comments.
    fn free_end_of_line(&self, at: usize) -> Option<usize> {
        let rest = &self.file.text[at..];
        let length = rest.find(LINE_ENDS)?;
        let token = Lexer::new(&rest[..length]).next().ok()?;
        (token.kind == TokenKind::End).then_some(at + length)
    }

    fn line_start(&self, at: usize) -> usize {
        self.file.text[..at]
            .rfind(LINE_ENDS)
            .map_or(0, |end| end + 1)
    }

    fn starts_line(&self, at: usize) -> bool {
        self.line_start(at) + self.indent(at).len() == at
    }

    /// The white space that starts the line of `at`.
    fn indent(&self, at: usize) -> &str {
        let line = &self.file.text[self.line_start(at)..at];
        &line[..line.len() - line.trim_start_matches(BLANKS).len()]
    }

    /// One level of indentation, as the file's first section has it.
    fn indent_unit(&self) -> &str {
        let first = self
            .root
            .members()
            .first()
            .map(|member| member.range().start);
        let unit = first.map(|start| self.indent(start));
        unit.filter(|unit| !unit.is_empty()).unwrap_or("    ")
    }

    fn line_end(&self) -> &'static str {
        let text = &self.file.text;
        match text.find(LINE_ENDS).map(|at| &text.as_bytes()[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }
}

/// `text` with each line end, and the start of the line after it, replaced by what `start_line`
/// makes of that start. Line ends inside strings are part of a value, and stay.
fn relined(text: &str, start_line: impl Fn(&str) -> String) -> String {
    let mut result = String::new();
    let mut lexer = Lexer::new(text);
    let mut at = 0;
    while let Some(token) = lexer.next().ok().filter(|_| at < text.len()) {
        let gap = text[at..token.span.start as usize].replace("\r\n", "\n");
        let mut lines = gap.split(LINE_ENDS);
        result.extend(lines.next());
        result.extend(lines.map(&start_line));
        result += token.span.of(text);
        at = token.span.end as usize;
    }
    result + &text[at..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{Report, parse};

    fn tree(text: &str) -> SyntaxTree {
        parse(String::new(), text.as_bytes(), &mut Report::default()).unwrap()
    }

    fn edited(text: &str, edit: impl Fn(&SyntaxTree) -> Vec<Splice>) -> String {
        spliced(text, 0..text.len(), edit(&tree(text)))
    }

    #[test]
    fn a_new_member_follows_its_neighbours_and_removing_it_gives_the_text_back() {
        for (before, after) in [
            ("()", "(n: 9)"),
            ("(a: 1)", "(a: 1, n: 9)"),
            ("(a:1,b:2)", "(a:1,b:2,n:9)"),
            ("( a: 1, b: 2, )", "( a: 1, b: 2, n: 9, )"),
            ("(\n  a: 1\n)", "(\n  a: 1,\n  n: 9\n)"),
            (
                "(\r\n\ta: 1, // why\r\n)",
                "(\r\n\ta: 1, // why\r\n\tn: 9,\r\n)",
            ),
            ("(\n  a: 1 // why\n)", "(\n  a: 1, // why\n  n: 9\n)"),
            ("(\n  a: 1, b: 2,\n)", "(\n  a: 1, b: 2, n: 9,\n)"),
            (
                "(\n  a: 1, b: 2, // b\n)",
                "(\n  a: 1, b: 2, // b\n  n: 9,\n)",
            ),
            ("(a: 1,\n b: 2)", "(a: 1,\n b: 2,\n n: 9)"),
            ("(\r  // none\r)", "(\r  // none\r    n: 9,\r)"),
        ] {
            let count = tree(before).root.members().len();
            let add = |tree: &SyntaxTree| tree.insert(&tree.root, count, Some("n"), "9", false);
            assert_eq!(edited(before, add), after);
            assert_eq!(edited(after, |tree| tree.remove(&tree.root, count)), before);
        }
    }

    #[test]
    fn a_change_keeps_what_already_says_the_same() {
        for (before, value, after) in [
            ("(0.10 , /* max */ 5)", "(0.1, 2)", "(0.10 , /* max */ 2)"),
            ("Some(1)", "(2, 3)", "Some((2, 3))"),
            ("Some(1, 2)", "3", "3"),
            ("Some(Ball(radius: 1))", "Hull", "Some(Hull)"),
            ("Some(1)", "None", "None"),
            ("ball(Radius:1.)", "Ball(radius: 1)", "ball(Radius:1.)"),
            ("[1.0, /* a */ 3.0]", "[1, 2, 3]", "[1.0, 2, /* a */ 3.0]"),
            ("[1.0, 2.0, /* a */ 3.0]", "[1, 3]", "[1.0, /* a */ 3.0]"),
            ("[1, 2]", "[0, 1, 2]", "[0, 1, 2]"),
            ("(a: 1)", "(b: 1)", "(b: 1)"),
            ("1", " 2 // two", "2"),
        ] {
            assert_eq!(
                edited(before, |old| old.change(&old.root, &tree(value))),
                after
            );
        }
    }

    #[test]
    fn a_block_takes_the_indents_and_line_ends_of_its_new_file_but_its_strings_do_not() {
        let source = tree("(\n  a: (\n    b: \"x\n  y\",\n  ),\n)");
        let block = source.excerpt(source.root.members()[0].value, Vec::new());
        let add = |tree: &SyntaxTree| tree.insert(&tree.root, 1, Some("n"), &block, true);
        assert_eq!(
            edited("(\r\n\tz: 1,\r\n)", add),
            "(\r\n\tz: 1,\r\n\tn: (\r\n\t\tb: \"x\n  y\",\r\n\t),\r\n)"
        );
    }
}
