//! Seeded random edits to the bundled files.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::*;
use crate::defs::ValueKind;

/// The range of `before` that differs from `after`, and what stands there in `after`.
fn difference<'a>(before: &[u8], after: &'a [u8]) -> (std::ops::Range<usize>, &'a [u8]) {
    let start = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let ends = before[start..]
        .iter()
        .rev()
        .zip(after[start..].iter().rev());
    let end = ends.take_while(|(a, b)| a == b).count();
    (start..before.len() - end, &after[start..after.len() - end])
}

/// Makes one random edit, and checks that no byte changed outside what it was aimed at.
fn edit_at_random(document: &mut Document, random: &mut TestRng) {
    let before = document.files.clone();
    let mut holders = Vec::new();
    before.walk(&mut |slot| {
        // Only the root file's scene has an address.
        let is_in_force = || {
            before
                .slot(&slot.address)
                .is_some_and(|found| found.file.path == slot.file.path)
        };
        if slot.address.steps().len() > 1 && !slot.children().is_empty() && is_in_force() {
            holders.push(slot.clone());
        }
    });
    let holder = &holders[random.next_u32() as usize % holders.len()];
    let children = holder.children();
    let slot = &children[random.next_u32() as usize % children.len()];
    let value = match random.next_u32() % 3 {
        0 => format!("{}", 1000 + random.next_u32() % 1000),
        1 => format!("(0.{}, 7)", 1000 + random.next_u32() % 1000),
        _ => format!("\"// ½ {}\"", random.next_u32()),
    };
    let is_item = matches!(holder.kind, ValueKind::List { .. });
    let choice = random.next_u32() % 4;
    let outcome = document.edit(None, |files| match choice {
        0 if is_item => files.duplicate(&slot.address).map(drop),
        1 if slot.written().is_some() => files.remove(&slot.address),
        _ => files.set(&slot.address, &value),
    });
    outcome.unwrap_or_else(|error| panic!("{}: {error}", slot.address));

    for (old, new) in before.iter().zip(document.files.iter()) {
        if old.path != slot.file.path {
            assert!(
                old.bytes == new.bytes,
                "{} changed {}",
                slot.address,
                old.path
            );
            continue;
        }
        let (changed, added) = difference(&old.bytes, &new.bytes);
        let gone = String::from_utf8_lossy(&old.bytes[changed.clone()]);
        let added = String::from_utf8_lossy(added);
        let context = format!(
            "{} in {}: {gone:?} became {added:?}",
            slot.address, old.path
        );
        let letters = |text: &str| text.replace([' ', '\n', '\r', ','], "").len();
        let is_lone = holder
            .value
            .unwrap()
            .node
            .members()
            .iter()
            .all(|member| member.key.is_none());
        match slot.written() {
            Some(own) if choice == 0 && is_item => {
                let brackets = 2 * usize::from(holder.items().len() == 1);
                assert!(
                    letters(&added) - letters(&gone) <= letters(own.spelling()) + brackets,
                    "{context}"
                );
                assert!(gone.is_empty() || brackets > 0, "{context}");
            }
            Some(own) if choice == 1 => {
                let key = if is_lone {
                    0
                } else {
                    slot.address.last().len() + "\"\":".len()
                };
                assert!(letters(&gone) <= key + letters(own.spelling()), "{context}");
                assert!(added.is_empty() || added == "[]", "{context}");
            }
            Some(own) => {
                let range = own.node.span.range();
                assert!(
                    new.bytes.starts_with(&old.bytes[..range.start]),
                    "{context}"
                );
                assert!(new.bytes.ends_with(&old.bytes[range.end..]), "{context}");
            }
            None => assert!(gone.is_empty() || is_lone, "{context}"),
        }
    }
    if choice > 1 {
        let spelling = document
            .files
            .slot(&slot.address)
            .unwrap()
            .written()
            .unwrap()
            .spelling();
        assert_eq!(
            spelling.replace(' ', ""),
            value.replace(' ', ""),
            "{}",
            slot.address
        );
    }
}

#[test]
fn random_edits_to_the_bundled_files_change_no_other_byte_and_undo_is_exact() {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[16; 32]);
    let scripts = bundled(&DATA)
        .into_iter()
        .filter(|file| file.path().extension() == Some("ron".as_ref()));
    let scripts: Vec<_> = scripts.collect();
    let folder = tempfile::tempdir().unwrap();
    for (index, file) in scripts.iter().enumerate() {
        let path = folder.path().join(file.path());
        let text = file.contents_utf8().unwrap();
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.replace('\n', ["\n", "\r\n"][index % 2])).unwrap();
    }
    for file in scripts {
        let mut document = Document::open(&folder.path().join(file.path()));
        let mut history = vec![texts(&document)];
        for _ in 0..12 {
            edit_at_random(&mut document, &mut random);
            history.push(texts(&document));
        }
        history.dedup();
        for earlier in history.iter().rev().skip(1) {
            document.undo();
            assert_eq!(&texts(&document), earlier);
        }
        assert!(!document.is_unsaved());
        for later in &history[1..] {
            document.redo();
            assert_eq!(&texts(&document), later);
        }
    }
}

/// The names that lead to each value that is spelt `mark`.
fn marked(file: &Arc<File>, mark: &str) -> Vec<String> {
    let mut files = Files::default();
    files.gather(&crate::assets::Memory::new(), &file.path, |path| {
        (path == file.path).then(|| file.clone())
    });
    let mut found = Vec::new();
    files.walk(&mut |slot| {
        if slot.value.is_some_and(|value| value.spelling() == mark) {
            let names = slot
                .address
                .steps()
                .iter()
                .filter(|step| step.parse::<u32>().is_err());
            found.push(names.cloned().collect::<Vec<_>>().join("."));
        }
    });
    found
}

#[test]
fn random_edits_on_both_sides_are_mostly_joined_and_never_move_a_value() {
    const MARK: &str = "123456";
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[61; 32]);
    let folder = Folder::new();
    // Many equal values, which is what could mislead a merge.
    let text = r#"(
        sprites: {
            "a": (size: 1, drag: 1, soft: 1, lifetime: (1, 1)), "b": (size: 1, drag: 1),
            "c": (
                size: 1,
                drag: 1,
            ),
        },
        effects: {"e": [Spawn(system: "a", count: 1, speed: 1), Spawn(system: "b", count: 1)]},
    )"#;
    folder.write("a.ron", text);
    let base = folder.open().files;
    let mut numbers = Vec::new();
    base.walk(&mut |slot| {
        numbers.extend(slot.read::<f32>().map(|_| slot.address.clone()));
    });
    let mut joined = 0;
    for _ in 0..300 {
        let mut pick = || &numbers[random.next_u32() as usize % numbers.len()];
        let mut ours = base.clone();
        ours.set(pick(), MARK).unwrap();
        let mut theirs = base.clone();
        for [address, other] in [[pick(), pick()], [pick(), pick()]] {
            // The first change may have taken away what the second is aimed at.
            drop(match random.next_u32() % 4 {
                0 => theirs.remove(address),
                1 => theirs.set(address, "2"),
                2 => theirs.set(&address.parent().join(other.last()), "1"),
                _ => theirs.duplicate(&address.parent()).map(drop),
            });
        }
        let [base, ours, theirs] = [&base, &ours, &theirs].map(|files| &files.all["a.ron"]);
        if let Some(merged) = merge(base, ours, theirs) {
            let shown = String::from_utf8_lossy(&merged.bytes);
            assert_eq!(marked(&merged, MARK), marked(ours, MARK), "{shown}");
            assert_eq!(shown.replace(MARK, "1").as_bytes(), theirs.bytes);
            joined += 1;
        }
    }
    assert!(joined > 150, "{joined}");
}
