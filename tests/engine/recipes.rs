//! The effect files in the README and in the rules page do what their text says.

use flak::scene::Stage;
use flak::{Library, Settings};

fn files_in(page: &str) -> Vec<Library> {
    let blocks = page.split("```ron").skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks.map(|text| Library::from_ron(text).unwrap_or_else(|error| panic!("{error}"))).collect()
}

/// The systems that have had a birth after five seconds.
fn systems_used(library: Library) -> Vec<String> {
    assert!(library.warnings().is_empty(), "{}", library.warnings()[0]);
    let mut stage = Stage::new(library, Settings::default()).unwrap();
    (0..300).for_each(|_| stage.step());
    stage.engine().stats().systems.into_iter().filter(|system| system.born > 0).map(|system| system.name).collect()
}

#[test]
fn the_readmes_gun_throws_sparks_from_its_wall() {
    assert_eq!(systems_used(files_in(include_str!("../../README.md")).remove(0)), ["bullet", "spark"]);
}

#[test]
fn each_recipe_runs() {
    let used: Vec<_> = files_in(include_str!("../../docs/rules.md"))
        .into_iter()
        .map(|library| systems_used(library).join(" "))
        .collect();
    assert_eq!(used, ["case pellet", "orb", "ember shell star", "mine"]);
}
