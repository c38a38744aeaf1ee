//! Runs the cells of a test one by one, and fails at the end with all that went wrong.

use std::collections::BTreeMap;
use std::fmt::{Debug, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::random::seed;

/// One thing that went wrong.
pub struct Fault {
    /// A word or two by which faults are counted, such as "missed".
    pub kind: &'static str,
    /// The case, what was expected and what came.
    pub detail: String,
}

/// Whether `CELL` leaves some cells out, so that totals over a whole test mean nothing.
pub fn is_filtered() -> bool {
    std::env::var("CELL").is_ok()
}

#[derive(Default)]
pub struct Report {
    cells: usize,
    failures: Vec<(String, Vec<Fault>)>,
}

impl Report {
    /// Runs a cell, unless `CELL` leaves it out. A panic counts as a fault of that cell alone.
    pub fn cell(&mut self, name: String, run: impl FnOnce() -> Vec<Fault>) {
        let words: Vec<_> = name.split([' ', ',', '(', ')', '"']).collect();
        if !std::env::var("CELL")
            .unwrap_or_default()
            .split_whitespace()
            .all(|word| words.contains(&word))
        {
            return;
        }
        self.cells += 1;
        let faults = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|payload| {
            let text = payload.downcast_ref::<&str>().map(|text| text.to_string());
            let detail = text.or_else(|| payload.downcast_ref::<String>().cloned());
            vec![Fault {
                kind: "panicked",
                detail: detail.unwrap_or_default(),
            }]
        });
        if !faults.is_empty() {
            self.failures.push((name, faults));
        }
    }

    /// Fails if any cell did. It shows the first fault of each kind in a cell, or with `CELL` all.
    #[track_caller]
    pub fn finish(self) {
        assert!(self.cells > 0, "CELL matches no cell of this test");
        let mut text = String::new();
        for (name, faults) in &self.failures {
            writeln!(text, "{name}: {}", count_by_kind(faults.iter())).unwrap();
            for (index, fault) in faults.iter().enumerate() {
                if is_filtered()
                    || faults[..index]
                        .iter()
                        .all(|earlier| earlier.kind != fault.kind)
                {
                    writeln!(text, "    {}: {}", fault.kind, fault.detail).unwrap();
                }
            }
        }
        assert!(
            self.failures.is_empty(),
            "\n{text}{} of {} cells failed with SEED={}: {}",
            self.failures.len(),
            self.cells,
            seed(),
            count_by_kind(self.failures.iter().flat_map(|(_, faults)| faults)),
        );
    }
}

fn count_by_kind<'a>(faults: impl Iterator<Item = &'a Fault>) -> String {
    let mut counts = BTreeMap::new();
    faults.for_each(|fault| *counts.entry(fault.kind).or_insert(0) += 1);
    counts
        .iter()
        .map(|(kind, count)| format!("{count} {kind}"))
        .collect::<Vec<_>>()
        .join(", ")
}

/// Runs a check that asserts, with each case as a cell.
#[track_caller]
pub fn each<T: Debug>(cases: impl IntoIterator<Item = T>, check: impl Fn(T)) {
    let mut report = Report::default();
    for case in cases {
        report.cell(format!("{case:?}"), || {
            check(case);
            Vec::new()
        });
    }
    report.finish();
}

/// Each of the first with each of the second.
pub fn pairs<A: Copy, B: Copy>(
    first: impl IntoIterator<Item = A>,
    second: impl AsRef<[B]>,
) -> Vec<(A, B)> {
    first
        .into_iter()
        .flat_map(|a| second.as_ref().iter().map(move |&b| (a, b)))
        .collect()
}
