//! Nothing that the user does, or that is done to the files, loses work.

use eframe::egui::{ViewportCommand, ViewportEvent, ViewportId};

use super::*;

fn edited() -> (Driver, String) {
    let mut driver = Driver::new(FILE);
    driver.click(["drop"]);
    driver.type_in("sprites.drop.size", "3");
    (driver, FILE.replace("0.20", "3"))
}

fn has_sent(driver: &Driver, command: &ViewportCommand) -> bool {
    driver.harness.output().viewport_output[&ViewportId::ROOT]
        .commands
        .contains(command)
}

fn ask_to_close(driver: &mut Driver) {
    let root = driver
        .harness
        .input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default();
    root.events.push(ViewportEvent::Close);
    driver.harness.step();
}

#[test]
fn closing_asks_only_if_there_are_unsaved_edits() {
    let mut driver = Driver::new(FILE);
    ask_to_close(&mut driver);
    assert!(!has_sent(&driver, &ViewportCommand::CancelClose));

    let (mut driver, text) = edited();
    ask_to_close(&mut driver);
    assert!(has_sent(&driver, &ViewportCommand::CancelClose));
    driver.shoot("closing");
    driver.click(["Cancel"]);
    assert_eq!(fs::read_to_string(driver.path()).unwrap(), FILE);
    ask_to_close(&mut driver);
    driver.click(["Save and close"]);
    assert_eq!(fs::read_to_string(driver.path()).unwrap(), text);
    assert_eq!(fs::read_dir(driver.folder.path()).unwrap().count(), 1);
}

#[test]
fn edits_come_back_after_a_crash_but_not_after_being_discarded() {
    let (driver, text) = edited();
    let mut driver = driver.crash();
    assert_eq!(driver.text(), text);
    assert!(driver.says("brought back"));
    ask_to_close(&mut driver);
    driver.click(["Discard"]);
    assert_eq!(driver.crash().text(), FILE);
}

#[test]
fn a_conflict_with_the_disk_is_the_users_to_settle() {
    let (mut driver, text) = edited();
    let theirs = FILE.replace("0.20", "5");
    fs::write(driver.path(), &theirs).unwrap();
    driver.click(["Save"]);
    assert_eq!(fs::read_to_string(driver.path()).unwrap(), theirs);
    driver.shoot("conflict");
    driver.click(["Keep mine", "Save"]);
    assert_eq!(fs::read_to_string(driver.path()).unwrap(), text);
    assert_eq!(
        fs::read_to_string(driver.path().with_file_name("fx.theirs.ron")).unwrap(),
        theirs
    );
}

#[test]
fn a_read_only_file_keeps_the_window_open_and_offers_a_copy() {
    let (mut driver, text) = edited();
    let mut permissions = fs::metadata(driver.path()).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(driver.path(), permissions).unwrap();
    ask_to_close(&mut driver);
    driver.click(["Save and close"]);
    assert!(driver.says("it is read-only"));
    driver.click(["Save a copy"]);
    assert_eq!(
        fs::read_to_string(driver.path().with_file_name("fx.copy.ron")).unwrap(),
        text
    );
}

#[test]
fn a_file_that_is_broken_from_the_start_shows_its_mistake_in_sight_and_comes_alive_when_mended() {
    let long_line = format!(
        "(sprites: {{{} \"z\": (size: 1 drag: 2)}})",
        "\"a\": (size: 1), ".repeat(30)
    );
    let mut driver = Driver::new(&long_line);
    let picture = driver.find("Picture");
    assert!(picture.contains_rect(driver.harness.get_by_label_contains("size: 1 drag").rect()));
    driver.shoot("broken");
    fs::write(driver.path(), FILE).unwrap();
    driver.harness.event(Event::WindowFocused(true));
    driver.pause_at(0.45);
    assert_eq!(driver.alive("drop"), 5);
    assert_eq!(
        driver.editor().selection,
        Address::parse("effects.fountain")
    );
}

#[test]
fn a_value_that_is_still_being_typed_is_saved_and_is_asked_about() {
    let mut driver = Driver::new(FILE);
    let begin_typing = |driver: &mut Driver, text: &str| {
        driver.click(["drop", "sprites.drop.size"]);
        driver.key(Modifiers::COMMAND, Key::A);
        driver.harness.event(Event::Text(text.to_owned()));
        driver.harness.step();
    };
    begin_typing(&mut driver, "3");
    driver.key(Modifiers::COMMAND, Key::S);
    assert_eq!(
        fs::read_to_string(driver.path()).unwrap(),
        FILE.replace("0.20", "3")
    );
    begin_typing(&mut driver, "4");
    ask_to_close(&mut driver);
    driver.click(["Save and close"]);
    assert_eq!(
        fs::read_to_string(driver.path()).unwrap(),
        FILE.replace("0.20", "4")
    );
}
