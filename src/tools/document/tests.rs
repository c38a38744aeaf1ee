use std::fs;

use include_dir::{Dir, include_dir};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::*;
use crate::defs::ValueKind;

pub(crate) static DATA: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/data");

const ROOT: &str = r#"// The gun.
(
    include: ["parts/shot.ron"],
    effects: {"gun": [Spawn("bullet"), OneOf([Spawn("bullet")]), Effect("puff")]},
    rules: [(on: Collide(["bullet", "shell"]), with: "bullet", then: [Destroy])],
    scene: (play: [(effect: "gun")]),
)
"#;

const PART: &str = r#"(
    sprites: {
        "smoke": (size: 0.50, drag: 1), // grey
    },
    bodies: {
        "bullet": (sprite: "smoke"),
        "shell": (),
    },
    effects: {"puff": [Spawn(system: "smoke", count: 3)]},
    rules: [(on: Birth("bullet"), then: [Effect("puff")])],
)
"#;

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path("parts")).unwrap();
        folder.write("a.ron", ROOT);
        folder.write("parts/shot.ron", PART);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn texts(&self) -> [String; 2] {
        ["a.ron", "parts/shot.ron"].map(|name| fs::read_to_string(self.path(name)).unwrap())
    }

    fn open(&self) -> Document {
        Document::open(&self.path("a.ron"))
    }
}

fn at(path: &str) -> Address {
    Address::parse(path)
}

fn set(document: &mut Document, path: &str, value: &str) {
    document
        .edit(None, |files| files.put_value(&at(path), value))
        .unwrap();
}

fn texts(document: &Document) -> Vec<String> {
    let text = |file: &File| file.tree.as_ref().unwrap().file.text.clone();
    document.files.iter().map(text).collect()
}

#[test]
fn a_value_changes_in_the_file_that_holds_it_and_the_root_files_rules_come_first() {
    let folder = Folder::new();
    set_value(&folder.path("a.ron"), "sprites.smoke.drag", "2").unwrap();
    set_value(&folder.path("a.ron"), "rules.0.chance", "0.5").unwrap();
    set_value(&folder.path("a.ron"), "rules.1.then.0.delay", "1").unwrap();
    let part = PART
        .replace("drag: 1", "drag: 2")
        .replace(r#"Effect("puff")"#, r#"Effect(name: "puff", delay: 1)"#);
    assert_eq!(
        folder.texts(),
        [ROOT.replace("[Destroy]", "[Destroy], chance: 0.5"), part]
    );
}

#[test]
fn a_path_that_leads_nowhere_says_where_it_went_wrong() {
    let folder = Folder::new();
    for (path, message) in [
        (
            "sprites.smok.size",
            "there is no `sprites.smok`; did you mean `smoke`?",
        ),
        (
            "sprites.smoke.sise",
            "there is no `sprites.smoke.sise`; did you mean `size`?",
        ),
        (
            "sprites.smoke.trail.seconds",
            "`sprites.smoke.trail` is not set",
        ),
        ("rules.7.chance", "there is no `rules.7`"),
        ("", "there is no ``"),
    ] {
        let error = set_value(&folder.path("a.ron"), path, "1").unwrap_err();
        assert!(error.contains(message), "{error}");
    }
    assert_eq!(folder.texts(), [ROOT, PART]);
}

#[test]
fn every_encoding_is_kept_and_a_damaged_file_is_refused() {
    let text = "\u{feff}// ½ cm\r\n(effects: {\"e\": [Signal(\"a\")]})";
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| {
            text.encode_utf16()
                .skip(1)
                .flat_map(u16::to_be_bytes)
                .collect()
        },
        |text| {
            text.replace('爆', "\\u{7206}")
                .chars()
                .skip(1)
                .map(|letter| letter as u8)
                .collect()
        },
    ];
    let folder = Folder::new();
    let file = folder.path("a.ron");
    for encode in encodings {
        folder.write("a.ron", encode(text));
        set_value(&file, "effects.e.0.name", "\"é爆\"").unwrap();
        assert_eq!(
            fs::read(&file).unwrap(),
            encode(&text.replace("\"a\"", "\"é爆\""))
        );
    }
    folder.write("a.ron", [text.as_bytes(), b"// \xff"].concat());
    assert!(
        set_value(&file, "effects.e.0.value", "1")
            .unwrap_err()
            .contains("damaged")
    );
}

#[test]
fn renaming_follows_every_use_across_includes() {
    for (path, old) in [
        ("bodies.bullet", "\"bullet\""),
        ("sprites.smoke", "\"smoke\""),
        ("effects.gun", "\"gun\""),
    ] {
        let mut document = Folder::new().open();
        document
            .edit(None, |files| files.rename(&at(path), "a \"b\""))
            .unwrap();
        assert_eq!(
            texts(&document),
            [ROOT, PART].map(|text| text.replace(old, r#""a \"b\"""#))
        );
    }
    let mut document = Folder::new().open();
    assert!(
        document
            .edit(None, |files| files.rename(&at("bodies.bullet"), "smoke"))
            .is_err()
    );
}

#[test]
fn a_filter_still_matches_a_layer_that_shared_the_old_name() {
    let mut document = Folder::new().open();
    set(&mut document, "bodies.shell.layer", "\"bullet\"");
    document
        .edit(None, |files| files.rename(&at("bodies.bullet"), "slug"))
        .unwrap();
    assert!(texts(&document)[0].contains(r#"with: ["bullet", "slug"]"#));
}

#[test]
fn deleting_takes_what_cannot_do_without_and_leaves_comments() {
    let mut document = Folder::new().open();
    assert_eq!(
        document.edit(None, |files| files.delete(&at("bodies.bullet"))),
        Ok(4)
    );
    assert_eq!(
        document.edit(None, |files| files.delete(&at("sprites.smoke"))),
        Ok(1)
    );
    let [root, part] = &texts(&document)[..] else {
        panic!()
    };
    assert!(
        root.contains(r#""gun": [Effect("puff")]"#)
            && root.contains(r#"Collide(["shell"]), with: "bullet""#),
        "{root}"
    );
    assert!(
        part.contains("// grey") && part.contains("rules: [],"),
        "{part}"
    );
    document.load(&document.files).unwrap();
}

#[test]
fn a_copy_of_a_system_behaves_as_the_original_does() {
    let mut document = Folder::new().open();
    let copy = document.edit(None, |files| files.duplicate(&at("bodies.bullet")));
    assert_eq!(copy, Ok(at("bodies.bullet_2")));
    let library = document.load(&document.files).unwrap();
    let defs = library.defs();
    assert_eq!(defs.bodies["bullet"], defs.bodies["bullet_2"]);
    let rules = |name: &str| {
        defs.rules
            .iter()
            .filter(|rule| rule.systems.iter().any(|system| system == name))
            .count()
    };
    assert_eq!([rules("bullet"), rules("bullet_2")], [2, 2]);
}

#[test]
fn one_gesture_is_one_undo_step() {
    let mut document = Folder::new().open();
    for (gesture, value) in [(1, "2"), (1, "3"), (2, "4")] {
        document
            .edit(Some(gesture), |files| {
                files.set(&at("sprites.smoke.drag"), value)
            })
            .unwrap();
    }
    document.undo();
    assert!(texts(&document)[1].contains("drag: 3"));
    document.undo();
    assert!(!document.is_unsaved() && !document.can_undo());
    document.redo();
    assert!(texts(&document)[1].contains("drag: 3"));
}

#[test]
fn edits_from_both_sides_of_one_line_are_joined_and_undo_takes_back_only_ours() {
    let folder = Folder::new();
    let mut document = folder.open();
    set(&mut document, "sprites.smoke.drag", "2");
    let theirs = PART.replace("0.50", "0.75");
    folder.write("parts/shot.ron", &theirs);
    document.save().unwrap();
    assert_eq!(folder.texts()[1], theirs.replace("drag: 1", "drag: 2"));
    document.undo();
    assert_eq!(texts(&document)[1], theirs);
}

#[test]
fn a_conflict_overwrites_neither_side() {
    let [ours, theirs] = ["drag: 2", "drag: 3"].map(|drag| PART.replace("drag: 1", drag));
    let in_conflict = || {
        let folder = Folder::new();
        let mut document = folder.open();
        set(&mut document, "sprites.smoke.drag", "2");
        folder.write("parts/shot.ron", &theirs);
        assert!(document.save().is_err());
        assert_eq!([&texts(&document)[1], &folder.texts()[1]], [&ours, &theirs]);
        (folder, document)
    };
    let (folder, mut document) = in_conflict();
    let copy = document.keep_ours().unwrap();
    document.save().unwrap();
    assert_eq!(
        [&folder.texts()[1], &fs::read_to_string(copy).unwrap()],
        [&ours, &theirs]
    );

    let (_folder, mut document) = in_conflict();
    document.take_theirs();
    assert_eq!(texts(&document)[1], theirs);
    document.undo();
    assert_eq!(texts(&document)[1], ours);
}

#[test]
fn one_read_only_file_stops_the_whole_save_and_a_copy_can_be_saved() {
    let folder = Folder::new();
    let mut document = folder.open();
    document
        .edit(None, |files| files.rename(&at("bodies.bullet"), "slug"))
        .unwrap();
    let mut permissions = fs::metadata(folder.path("a.ron")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("parts/shot.ron"), permissions).unwrap();
    assert!(document.save().unwrap_err().contains("read-only"));
    assert_eq!(folder.texts(), [ROOT, PART]);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
    let copies = document.save_copies().unwrap().into_iter();
    let copies: Vec<_> = copies
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    assert_eq!(copies, texts(&document));
}

#[cfg(unix)]
#[test]
fn a_link_and_permissions_survive_a_save() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    symlink("a.ron", folder.path("link.ron")).unwrap();
    fs::set_permissions(folder.path("a.ron"), fs::Permissions::from_mode(0o640)).unwrap();
    set_value(&folder.path("link.ron"), "scene.play.0.time", "1").unwrap();
    assert!(folder.path("link.ron").is_symlink() && folder.texts()[0].contains("time: 1"));
    assert_eq!(
        fs::metadata(folder.path("a.ron"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}

#[test]
fn unsaved_edits_and_assets_come_back_after_a_crash_on_top_of_later_changes() {
    let folder = Folder::new();
    let mut document = folder.open();
    let image = DATA.get_file("textures/smoke.png").unwrap().contents();
    document
        .files
        .assets
        .insert("art/new.png".into(), image.into());
    document
        .files
        .assets
        .insert("art/unused.png".into(), image.into());
    set(&mut document, "sprites.smoke.texture", "\"../art/new.png\"");
    document.keep_recovery().unwrap();
    let edited = texts(&document)[1].clone();
    drop(document);
    folder.write("parts/shot.ron", PART.replace("count: 3", "count: 4"));

    let mut document = folder.open();
    assert!(document.recover());
    document.save().unwrap();
    assert_eq!(folder.texts()[1], edited.replace("count: 3", "count: 4"));
    assert_eq!(fs::read(folder.path("art/new.png")).unwrap(), image);
    assert!(!folder.path("art/unused.png").exists() && !folder.open().recover());
}

/// The bundled effect files, at any depth.
pub(crate) fn bundled(dir: &'static Dir<'static>) -> Vec<&'static include_dir::File<'static>> {
    dir.files().chain(dir.dirs().flat_map(bundled)).collect()
}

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
