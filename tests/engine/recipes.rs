//! The effect files in the README and in the rules page do what their text says.

use flak::glam::Vec3;
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use flak::scene::Stage;
use flak::{EffectId, Library, PlayOptions, Settings, Site, Surface};

use crate::rig::{Rig, degrees, floor, near, sheet};

const RULES_PAGE: &str = include_str!("../../docs/rules.md");
/// The effect that each recipe starts from, in the order of the page.
const RECIPES: [&str; 4] = ["shot", "spiral", "show", "field"];

fn files_in(page: &str) -> Vec<&str> {
    page.split("```ron")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().trim())
        .collect()
}

/// Loads a recipe, and plays it for the team "heroes" under gravity of 10 m/s².
fn play(effect: &str, at: Vec3) -> (Rig, EffectId) {
    let text = files_in(RULES_PAGE)[RECIPES.iter().position(|&it| it == effect).unwrap()];
    let mut rig = Rig::new(&text[1..text.len() - 1]).falling();
    let id = rig
        .play_with(effect, Site::at(at), PlayOptions::default().team("heroes"))
        .unwrap();
    (rig, id)
}

fn count(rig: &Rig, signal: &str) -> usize {
    rig.signals().into_iter().filter(|&it| it == signal).count()
}

#[test]
fn the_readmes_gun_throws_sparks_from_its_wall() {
    let library = Library::from_ron(files_in(include_str!("../../README.md"))[0]).unwrap();
    assert_eq!(library.warnings(), []);
    let mut stage = Stage::new(library, Settings::default()).unwrap();
    // Ten shots are fired in the first 0.95 s, and each takes 0.036 s to reach the wall.
    (0..57).for_each(|_| stage.step());
    let systems = stage.engine().stats().systems;
    let born = |name| {
        systems
            .iter()
            .find(|system| system.name == name)
            .unwrap()
            .born
    };
    assert_eq!(["bullet", "spark", "puff"].map(born), [10, 250, 0]);
}

#[test]
fn each_recipe_is_tested_here_and_loads_with_no_warning() {
    let files = files_in(RULES_PAGE);
    assert_eq!(files.len(), RECIPES.len());
    for text in files {
        assert_eq!(Library::from_ron(text).unwrap().warnings(), []);
    }
}

#[test]
fn the_shotguns_impacts_depend_on_the_surface() {
    for (layer, sparks, splinters) in [("metal", 9 * 12, 0), ("wood", 0, 9 * 6), ("stone", 0, 0)] {
        let (mut rig, _) = play("shot", Vec3::ZERO);
        rig.add_as(sheet(10.0), Surface::default().layer(layer));
        rig.run(10);
        assert_eq!(count(&rig, "damage"), 9, "{layer}");
        assert_eq!(rig.counts("spark").born, sparks, "{layer}");
        assert_eq!(rig.counts("splinter").born, splinters, "{layer}");
        assert_eq!(rig.counts("pellet").alive, 0, "{layer}");
    }
}

#[test]
fn the_shotguns_case_clinks_as_it_lands_and_is_then_quiet() {
    let (mut rig, _) = play("shot", Vec3::Y * 1.5);
    rig.add(floor());
    // It leaves after 0.3 s, rising at 1.41 m/s, and falls 1.48 m in another 0.70 s.
    rig.run(57);
    assert_eq!(count(&rig, "clink"), 0);
    rig.run(6);
    assert!(count(&rig, "clink") >= 1);
    rig.run(60).log.clear();
    assert_eq!(count(rig.run(180), "clink"), 0);
    near(rig.only("case").position.y, 0.01, 0.003);
}

#[test]
fn the_spiral_turns_spares_its_ally_and_hurts_all_round() {
    let (mut rig, spiral) = play("spiral", Vec3::ZERO);
    rig.add_as(sheet(1.0), Surface::tag(1).team("heroes"));
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let wall = ColliderBuilder::cuboid(3.0, 3.0, 3.0).translation(side * 6.0);
        rig.add_as(wall, Surface::tag(2).team("monsters"));
    }
    // There are fifteen volleys of five in the first 0.97 s.
    rig.run(58).stop(spiral);
    rig.run(90);
    assert_eq!(rig.tags_hit(), [2; 75]);
    assert_eq!(count(&rig, "damage"), 75);
    let births = rig.of("Birth");
    near(degrees(births[0].velocity, births[1].velocity), 72.0, 0.01);
    near(
        degrees(births[0].velocity, births[5].velocity),
        50.0 / 15.0,
        0.01,
    );
}

#[test]
fn a_firework_bursts_high_up_in_one_tint_and_crackles() {
    let (mut rig, show) = play("show", Vec3::Y);
    rig.add(floor());
    rig.run(30).stop(show);
    rig.run(95);
    // 1 + 25 t - 5 t² is from 28.2 to 31 m over its lifetimes, less 1% for the spread.
    near(rig.of("Timeout")[0].position.y, 29.4, 1.65);
    let stars = rig.all("star");
    assert_eq!(stars.len(), 150);
    assert!(stars.iter().all(|star| star.color == stars[0].color));
    assert!(
        stars[0].color.min_element() < 0.1,
        "{} is not a tint",
        stars[0].color
    );
    let trail = rig.counts("ember").born;
    near(trail as f64, 4.0 * 29.0, 4.0 * 2.5);
    // 45 stars crackle on average, with a standard deviation of 5.6.
    let crackle = rig.run(120).counts("ember").born - trail;
    assert_eq!(crackle % 6, 0);
    near(crackle as f64 / 6.0, 45.0, 4.0 * 5.6);
}

#[test]
fn a_firework_that_hits_a_roof_falls_back_before_it_bursts() {
    let (mut rig, show) = play("show", Vec3::ZERO);
    rig.add(floor().translation(Vec3::Y * 11.0));
    rig.run(30).stop(show);
    rig.run(95);
    assert_eq!(rig.hits().len(), 1);
    // It stops at 9.9 m after 0.435 s.
    let burst = rig.of("Timeout")[0];
    near(
        burst.position.y,
        9.9 - 5.0 * (burst.time - 0.435).powi(2),
        0.2,
    );
    assert_eq!(rig.counts("star").born, 150);
}

#[test]
fn a_struck_mine_sets_off_its_neighbours_in_a_ripple_and_hurts_an_enemy() {
    let (mut rig, _) = play("field", Vec3::Y * 0.26);
    rig.add(floor());
    let enemy = Vec3::Y * 1.5;
    rig.add_as(
        ColliderBuilder::ball(0.5).translation(enemy),
        Surface::tag(1).team("monsters"),
    );
    let mines = rig.run(60).all("mine");
    assert_eq!(mines.len(), 30, "settling must set none off");

    let struck = *mines
        .iter()
        .min_by(|a, b| a.position.length().total_cmp(&b.position.length()))
        .unwrap();
    let mut chain = vec![struck];
    let stone = RigidBodyBuilder::dynamic()
        .translation(struck.position + Vec3::Y * 0.6)
        .linvel(Vec3::NEG_Y * 15.0);
    rig.add_body(stone, ColliderBuilder::ball(0.1));
    rig.run(180);
    // Blasts move the mines a little, so only those within 2.5 m of each other are sure to go.
    while let Some(next) = mines.iter().find(|mine| {
        !chain.contains(mine)
            && chain
                .iter()
                .any(|it| it.position.distance(mine.position) < 2.5)
    }) {
        chain.push(*next);
    }
    assert!(
        chain.len() > 5,
        "only {} mines are in the chain",
        chain.len()
    );
    for mine in chain {
        assert_eq!(rig.particle(mine.id.unwrap()), None);
    }

    let blasts = rig.of("Destroy");
    let waves: Vec<f64> = blasts
        .iter()
        .map(|blast| (blast.time - blasts[0].time) / 0.15)
        .collect();
    waves
        .iter()
        .for_each(|&wave| near(wave, wave.round(), 0.01));
    assert!(
        waves[1] > 0.99 && waves[waves.len() - 1] > 1.99,
        "{waves:?}"
    );
    let in_reach = blasts
        .iter()
        .filter(|blast| blast.position.distance(enemy) < 3.5)
        .count();
    assert!(in_reach > 0);
    assert_eq!(count(&rig, "damage"), in_reach);
}
