//! Joins two sets of changes to one file.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::File;
use crate::syntax::{Node, NodeKind, SyntaxTree, decoded, encode_like};

/// Marks where a line was cut, so that the pieces can be joined again.
const CUT: &str = "\0\n";

/// `base` with the changes of both `ours` and `theirs`, unless both changed the same value.
pub(super) fn merge(base: &Arc<File>, ours: &Arc<File>, theirs: &Arc<File>) -> Option<Arc<File>> {
    if ours.bytes == base.bytes || ours.bytes == theirs.bytes {
        return Some(theirs.clone());
    }
    let texts = [base, ours, theirs].map(|file| decoded(&file.bytes));
    if !theirs.is_exact() || texts.iter().any(|text| text.contains('\0')) {
        return None;
    }
    // Git and text editors change every line end at once, which would clash with any edit.
    let has_crlf = [&texts[0], &texts[2]].map(|text| text.contains("\r\n"));
    let [base_lines, our_lines, their_lines] = texts.map(|text| {
        cut(&match has_crlf {
            [false, true] if !text.contains("\r\n") => text.replace('\n', "\r\n"),
            [true, false] => text.replace("\r\n", "\n"),
            _ => text.into_owned(),
        })
    });
    let text = diffy::merge(&base_lines, &our_lines, &their_lines).ok()?;
    let bytes = encode_like(&theirs.bytes, &text.replace(CUT, ""));
    let merged = File::new(&theirs.path, bytes);
    let is_sound = match [base, ours, theirs, &merged].map(|file| file.tree.as_ref()) {
        [Some(base), Some(ours), Some(theirs), Some(merged)] => {
            adds_up([base, ours, theirs, merged])
        }
        // A slip of the keys on disk is shown as the mistake that it is. One that merging made is not.
        [.., theirs, merged] => merged.is_some() || theirs.is_none(),
    };
    is_sound.then_some(merged)
}

/// Whether the last tree has just the values of the first, with the changes of the other two. Where
/// text is repeated, as after a copy and paste, a merge by lines can put a change in the wrong place.
fn adds_up(trees: [&SyntaxTree; 4]) -> bool {
    let mut counts = BTreeMap::<String, [usize; 4]>::new();
    for (index, tree) in trees.into_iter().enumerate() {
        each_value(&tree.root, "", &mut |path, node| {
            let value = format!("{path} {}", node.label.of(&tree.file.text));
            counts.entry(value).or_default()[index] += 1;
        });
    }
    counts.into_values().all(|[base, ours, theirs, merged]| {
        base + merged == ours + theirs || (ours == theirs && merged == ours)
    })
}

/// Shows `visit` each number, text and word, with the names that lead to it. A list's items are not
/// numbered, since either side may have added one.
fn each_value(node: &Node, path: &str, visit: &mut impl FnMut(&str, &Node)) {
    let kind = &node.brackets().kind;
    if matches!(
        kind,
        NodeKind::Number(_) | NodeKind::Text(_) | NodeKind::Word(_)
    ) {
        visit(path, node);
    }
    for (index, member) in node.members().into_iter().enumerate() {
        let step = match member.key.and_then(Node::key) {
            Some(name) => name.to_owned(),
            None if matches!(kind, NodeKind::Tuple(_)) => index.to_string(),
            None => String::new(),
        };
        each_value(member.value, &format!("{path}.{step}"), visit);
    }
}

/// A line holds many fields, so it is cut up until each is a line.
fn cut(text: &str) -> String {
    let mut lines = String::new();
    for letter in text.chars() {
        if ",)]}\r\n".contains(letter) {
            lines += CUT;
        }
        lines.push(letter);
        if ",([{".contains(letter) {
            lines += CUT;
        }
    }
    lines
}
