//! The tree, the inspector, the gizmos and the timeline's bars.

use super::*;
use crate::defs::ValueKind;
use crate::tools::document::schema;
use crate::tools::editor::outline::{Kind, Outline};

#[test]
fn a_drag_changes_one_value_and_is_one_undo_step() {
    let mut driver = Driver::new(FILE);
    driver.click(["drop"]);
    driver.drag("sprites.drop.size", [60.0, 0.0]);
    let size = driver.value("sprites.drop.size").unwrap();
    assert!(driver.defs().sprites["drop"].size.min > 0.3);
    assert_eq!(driver.text(), FILE.replace("0.20", &size));
    driver.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(driver.text(), FILE);
    driver.click(["Redo"]);
    driver.key(Modifiers::COMMAND, Key::S);
    assert_eq!(
        fs::read_to_string(driver.path()).unwrap(),
        FILE.replace("0.20", &size)
    );
}

#[test]
fn an_unset_field_shows_what_is_in_force_and_a_reset_takes_it_out_again() {
    let mut driver = Driver::new(FILE);
    driver.click(["mist"]);
    let shown = |driver: &Driver, label| driver.harness.get_by_label(label).value().unwrap();
    assert_eq!(shown(&driver, "sprites.mist.size"), "0.2 m");
    assert_eq!(shown(&driver, "sprites.mist.friction"), "0.5");
    driver.type_in("sprites.mist.friction", "-3");
    assert_eq!(driver.value("sprites.mist.friction").as_deref(), Some("0"));
    driver.click(["Reset sprites.mist.friction"]);
    assert_eq!(driver.text(), FILE);
}

#[test]
fn ranges_choices_names_and_optional_records() {
    let mut driver = Driver::new(FILE);
    driver.click(["Spawn drop  10/s", "Range effects.fountain.0.speed"]);
    driver.type_in("effects.fountain.0.speed.0", "5");
    driver.click([
        "effects.fountain.0.from",
        "Ball",
        "effects.fountain.0.system",
        "Pick mist",
    ]);
    driver.click(["Use effects.fountain.0.pattern"]);
    assert_eq!(
        driver.value("effects.fountain.0").unwrap(),
        r#"Spawn(system: "mist", rate: 10, speed: (5, 5), from: Ball(radius: 0.5), pattern: Fan(angle: 45))"#
    );
    driver.shoot("action");
}

#[test]
fn a_formulas_error_is_shown_in_place_while_the_last_good_version_runs() {
    let mut driver = Driver::new(FILE);
    driver.click(["splash", "Open effects.splash.0"]);
    driver.type_in("effects.splash.0.count", "4 * powr");
    driver.pause_at(0.5);
    let finding = &driver.editor().findings[0];
    assert_eq!(
        finding.address,
        Some(Address::parse("effects.splash.0.count"))
    );
    // Once over the picture, and once under the field.
    assert_eq!(
        driver
            .harness
            .query_all_by_label_contains("did you mean")
            .count(),
        2
    );
    assert_eq!(driver.alive("drop"), 4);
    driver.shoot("formula");
    driver.type_in("effects.splash.0.count", "5 * power");
    driver.slide("Play power", 0.99);
    driver.settle();
    assert_eq!(driver.alive("drop"), 10);
}

#[test]
fn keys_are_added_dragged_and_removed_and_the_others_keep_their_spelling() {
    let mut driver = Driver::new(FILE);
    driver.click(["drop"]);
    driver.click_in("Keys of sprites.drop.color", [0.5, 0.2]);
    // Half of full light is 188 in sRGB.
    assert_eq!(
        driver.value("sprites.drop.color").unwrap(),
        r##"["#ff0000", "#bc00bc", "#0000ff"]"##
    );
    let width = driver.find("Keys of sprites.drop.color").width();
    driver.drag("Key 1 of sprites.drop.color", [-width / 4.0, 0.0]);
    driver.click(["Key 0 of sprites.drop.color"]);
    driver.type_in("sprites.drop.color glow", "4");
    assert_eq!(
        driver.value("sprites.drop.color").unwrap(),
        r##"[(0, (4, 0, 0, 1)), (0.25, "#bc00bc"), (1, "#0000ff")]"##
    );
    driver.click(["sprites.drop.color"]);
    driver.click_in("Hue", [1.0 / 3.0, 0.5]);
    driver.shoot("color");
    assert_eq!(
        driver.value("sprites.drop.color.0.1").unwrap(),
        "(0, 4, 0, 1)"
    );
    driver.key(Modifiers::NONE, Key::Escape);

    driver.drag("Key 1 of sprites.drop.grow", [0.0, 200.0]);
    assert_eq!(driver.value("sprites.drop.grow").unwrap(), "[1, 0]");
    let key = driver.find("Key 1 of sprites.drop.grow").center();
    driver.click_at(key, PointerButton::Secondary);
    assert_eq!(driver.value("sprites.drop.grow").unwrap(), "1");
}

#[test]
fn a_bundled_texture_brings_its_grid_and_is_copied_only_when_saved() {
    let mut driver = Driver::new(FILE);
    fs::create_dir(driver.folder.path().join("textures")).unwrap();
    driver.click(["drop", "sprites.drop.texture"]);
    driver.shoot("textures");
    // Another file takes the name meanwhile, and must not be overwritten.
    let rival = driver.folder.path().join("textures/flame.png");
    fs::write(&rival, "mine").unwrap();
    driver.click(["Pick textures/flame.png"]);
    assert_eq!(
        driver.value("sprites.drop.flipbook").unwrap(),
        "(columns: 6, rows: 6)"
    );
    assert!(!rival.with_file_name("flame_2.png").exists());
    let library = driver.save();
    assert_eq!(
        library.defs().sprites["drop"].texture.as_deref(),
        Some("textures/flame_2.png")
    );
    assert_eq!(fs::read(rival).unwrap(), b"mine");
}

#[test]
fn things_are_renamed_duplicated_moved_and_deleted() {
    let mut driver = Driver::new(FILE);
    driver.click(["drop"]);
    driver.type_in("Name", "bead");
    assert_eq!(driver.text(), FILE.replace("\"drop\"", "\"bead\""));
    driver.click(["Spawn mist  ×3", "Duplicate", "Move up", "Move up"]);
    let systems = |driver: &Driver| {
        [0, 1, 2].map(|index| {
            driver
                .value(&format!("effects.fountain.{index}.system"))
                .unwrap_or_default()
        })
    };
    assert_eq!(systems(&driver), ["\"mist\"", "\"bead\"", "\"mist\""]);
    driver.click(["mist", "Delete"]);
    assert_eq!(systems(&driver), ["\"bead\"", "", ""]);
    assert!(driver.says("and 2 uses of it") && !driver.editor().is_broken());
}

#[test]
fn searching_finds_a_system_under_each_effect_that_has_it() {
    let mut driver = Driver::new(FILE);
    driver.type_in("Search the tree", "MIS");
    assert!(
        driver.has("fountain")
            && driver.has("mist")
            && !driver.has("splash")
            && !driver.has("drop")
    );
}

#[test]
fn gizmos_set_radii_spread_and_the_site() {
    let mut driver = Driver::new(FILE);
    driver.click(["Spawn drop  10/s"]);
    let centre = driver.find("Handle Emitter").center();
    let rim = driver
        .find("Handle effects.fountain.0.from.radius")
        .center();
    driver.drag(
        "Handle effects.fountain.0.from.radius",
        (rim - centre).into(),
    );
    assert!((driver.number("effects.fountain.0.from.radius") - 1.0).abs() < 0.11);
    // As far to the side as it is above the site, so about half a right angle.
    let height = centre.y - driver.find("Handle effects.fountain.0.spread").center().y;
    driver.drag("Handle effects.fountain.0.spread", [-height, 0.0]);
    assert!((driver.number("effects.fountain.0.spread") - 45.0).abs() < 8.0);
    driver.shoot("gizmos");

    driver.click(["fountain"]);
    driver.drag("Handle Site Y", [0.0, -40.0]);
    let at = driver.defs().scene.as_ref().unwrap().play[0].at;
    assert!(at.y > 0.1 && at.x == 0.0 && at.z == 0.0, "{at}");
}

#[test]
fn bars_set_delays_and_durations() {
    let mut driver = Driver::new(FILE);
    // An endless effect is shown for 4 s.
    let second = driver.find("Time").width() / 4.0;
    driver.drag("Delay of effects.fountain.1", [second, 0.0]);
    assert_eq!(driver.number("effects.fountain.1.delay"), 1.5);
    driver.settle();
    driver.drag("Duration of effects.fountain.0", [-3.0 * second, 0.0]);
    assert_eq!(driver.number("effects.fountain.0.duration"), 1.0);
    // It now ends with the mist, at 1.5 s and a life of 2, and the loop waits a quarter of a second.
    driver.settle();
    assert!((driver.editor().preview.length - 3.75).abs() < 0.03);
}

/// Opens every variant and optional record under `address`, and checks that each field has a control.
fn check_controls(driver: &mut Driver, address: &Address, seen: &mut Vec<String>) {
    let files = driver.editor().document.files().clone();
    let slot = files.slot(address).unwrap();
    for part in slot.children() {
        let (Some(field), None) = (part.field, Kind::of(&part)) else {
            continue;
        };
        let key = format!(
            "{} {:?} {}",
            field.declared_in,
            slot.variant().map(|variant| variant.name),
            part.address.last()
        );
        if seen.contains(&key) || matches!(part.kind, ValueKind::Formulas) {
            continue;
        }
        seen.push(key);
        let labels =
            ["", "Use ", "Extend ", "Add to "].map(|verb| format!("{verb}{}", part.address));
        let is_record = matches!(part.kind, ValueKind::Record { .. }) && !part.is_optional;
        assert!(
            is_record
                || driver.has(&part.address.join(0).to_string())
                || labels.iter().any(|label| driver.has(label)),
            "{}",
            part.address
        );

        let (inner, kind) = match part.kind {
            ValueKind::List { of } if part.items().is_empty() => (part.address.join(0), &**of),
            kind => (part.address.clone(), kind),
        };
        let variants = schema::variants(kind)
            .iter()
            .filter(|variant| !variant.fields.is_empty());
        let mut values: Vec<_> = variants
            .filter_map(|variant| {
                super::super::starters::variant(&files, variant, address, |_| None)
            })
            .collect();
        if matches!(kind, ValueKind::Record { .. }) {
            values.extend(super::super::starters::value(&files, field, kind, address));
        }
        for value in values
            .into_iter()
            .filter(|_| !matches!(kind, ValueKind::Choice { name: "Action" }))
        {
            // Only the text matters here, so nothing is loaded.
            driver
                .editor()
                .document
                .edit(None, |files| files.put_value(&inner, &value))
                .unwrap();
            driver.harness.step();
            check_controls(driver, &inner, seen);
            driver.editor().document.undo();
        }
        driver.harness.step();
    }
}

#[test]
fn every_field_of_the_schema_has_a_control() {
    let mut driver = Driver::new(
        r#"(sprites: {"s": ()}, bodies: {"b": ()}, sounds: {"n": (file: "n.wav")}, effects: {"e": [], "f": []},
            rules: [(on: Birth("b"), then: [])], scene: (props: [()], play: [(effect: "e")]))"#,
    );
    let files = driver.editor().document.files().clone();
    let list = Address::parse("effects.e");
    let ValueKind::List { of } = files.slot(&list).unwrap().kind else {
        panic!()
    };
    for variant in schema::variants(of) {
        let action = super::super::starters::variant(&files, variant, &list, |_| None).unwrap();
        driver
            .editor()
            .document
            .edit(None, |files| files.push(&list, &action))
            .unwrap();
    }
    let files = driver.editor().document.files().clone();
    let rows = Outline::new(&files).branch(&files.slot(&Address::parse("scene")).unwrap());
    let others = ["sprites.s", "bodies.b", "rules.0"].map(Address::parse);
    let mut seen = Vec::new();
    for address in rows
        .into_iter()
        .filter(|row| row.kind != Kind::Effect)
        .map(|row| row.address)
        .chain(others)
    {
        driver.editor().selection = address.clone();
        driver.harness.step();
        check_controls(&mut driver, &address, &mut seen);
    }
    assert!(seen.len() > 150, "{}", seen.len());
}

#[test]
fn a_new_thing_is_tried_in_the_effect_that_it_is_added_to() {
    let mut driver = Driver::new(FILE);
    let row = driver.find("splash").center();
    driver.harness.hover_at(row);
    driver.click(["Add to effects.splash", "New effect…", "Try Empty"]);
    assert_eq!(
        driver.editor().preview.root(),
        Address::parse("effects.splash")
    );
    driver.click(["Cancel"]);
    assert_eq!(driver.text(), FILE);
}
