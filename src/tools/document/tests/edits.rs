//! Single values, names and whole things.

use super::*;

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
fn what_was_like_a_deleted_definition_stays_as_it_was() {
    let folder = bundle_on_disk();
    let mut document = Document::open(&folder.path().join("library/weapons.ron"));
    let before = document.load(&document.files).unwrap();
    let mut expected = before.defs().sprites.clone();
    for base in ["base_attached", "laser_core", "base_smoke", "base_glow"] {
        let address = Address::new(["sprites", base]);
        document.edit(None, |files| files.delete(&address)).unwrap();
        expected.remove(base);
    }
    let after = document.load_with(&document.files, &before).unwrap();
    assert_eq!(after.defs().sprites, expected);
}

#[test]
fn a_sprite_that_fades_on_stop_has_no_lifetime_by_default() {
    let folder = Folder::new();
    folder.write(
        "a.ron",
        r#"(sprites: {"a": (), "b": (fade_on_stop: 1), "c": (like: "b"), "d": (like: "c", lifetime: 2)})"#,
    );
    let document = folder.open();
    let lifetime = |name| {
        let slot = document
            .files
            .slot(&Address::new(["sprites", name, "lifetime"]));
        slot.unwrap().read::<f32>()
    };
    assert_eq!(
        ["a", "b", "c", "d"].map(lifetime),
        [Some(1.0), None, None, Some(2.0)]
    );
}
