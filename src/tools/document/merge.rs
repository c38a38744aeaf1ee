//! Joins two sets of changes to one file.

use std::sync::Arc;

use super::File;

/// Marks where a line was cut, so that the pieces can be joined again.
const CUT: &str = "\0\n";

/// `base` with the changes of both `ours` and `theirs`, unless both changed the same value.
pub(super) fn merge(base: &Arc<File>, ours: &Arc<File>, theirs: &Arc<File>) -> Option<Arc<File>> {
    if ours.bytes == base.bytes || ours.bytes == theirs.bytes {
        return Some(theirs.clone());
    }
    // A line holds many fields, so it is cut up until each name and each value is a line.
    let [Some(base), Some(ours), Some(pieces)] = [base, ours, theirs].map(|file| {
        let text = &file.tree.as_ref()?.file.text;
        let cut = |text: &str, mark: &str| text.replace(mark, &format!("{CUT}{mark}{CUT}"));
        (!text.contains('\0')).then(|| cut(&cut(text, ","), ":"))
    }) else {
        return None;
    };
    let merged = diffy::merge(&base, &ours, &pieces).ok()?;
    theirs.with_text(&merged.replace(CUT, "")).ok()
}
