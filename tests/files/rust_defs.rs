//! Definitions built in Rust are checked like files.

use flak::Library;
use flak::assets::Memory;
use flak::defs::{Action, Curve, Defs, Rule, Spawn, Sprite, Trigger};

use crate::fails;
use crate::fixtures::{fixtures, frozen};

fn with_spark(edit: impl FnOnce(&mut Sprite)) -> Defs {
    let mut defs = Defs::default();
    edit(defs.sprites.entry("spark".into()).or_default());
    defs
}

#[test]
fn a_librarys_definitions_load_again_unchanged() {
    let library = frozen();
    assert_eq!(
        Library::from_defs(library.defs().clone(), &fixtures())
            .unwrap()
            .defs(),
        library.defs()
    );
}

#[test]
fn a_problem_names_the_field() {
    let problem = fails(
        Library::from_defs(
            with_spark(|spark| spark.system.drag = f32::NAN),
            &Memory::new(),
        ),
        "finite",
    );
    assert_eq!(problem.location(), None);
    assert!(
        problem.to_string().contains(r#"sprites["spark"].drag"#),
        "{problem}"
    );
}

#[test]
fn what_no_file_could_spell_is_refused_too() {
    let load = |edit: fn(&mut Sprite)| Library::from_defs(with_spark(edit), &Memory::new());
    fails(
        load(|spark| spark.system.grow = Curve::new([(f32::NAN, 1.0)])),
        "outside the life",
    );
    fails(load(|spark| spark.size.max = f32::INFINITY), "finite");

    let mut defs = Defs::default();
    defs.effects.insert(
        "deep".into(),
        (0..500).fold(vec![Action::Destroy], |inner, _| vec![Action::OneOf(inner)]),
    );
    fails(Library::from_defs(defs, &Memory::new()), "limit is 64");
}

#[test]
fn names_and_chains_are_checked() {
    let load = |system: &str| {
        let mut defs = with_spark(|_| ());
        defs.rules.push(Rule::new(
            Trigger::Birth,
            "spark",
            vec![Action::Spawn(Spawn::new(system))],
        ));
        Library::from_defs(defs, &Memory::new())
    };
    assert!(
        fails(load("sprak"), "did you mean")
            .to_string()
            .contains("rules[0].then[0].system")
    );
    fails(load("spark"), "never end");
}

#[test]
fn assets_come_from_the_source() {
    let defs = with_spark(|spark| spark.texture = Some(".\\dot.png".into()));
    let library = Library::from_defs(defs.clone(), &fixtures()).unwrap();
    assert_eq!(
        library.defs().sprites["spark"].texture.as_deref(),
        Some("dot.png")
    );
    fails(Library::from_defs(defs, &Memory::new()), "not found");
}
