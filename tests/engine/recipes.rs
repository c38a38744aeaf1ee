//! The effect files in the README and in the rules page do what their text says.

use flak::glam::Vec3;
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use flak::scene::Stage;
use flak::{EffectId, Library, PlayOptions, Settings, Site, Surface};

use crate::rig::{Rig, all_near, degrees, floor, near, sheet};

const RULES_PAGE: &str = include_str!("../../docs/rules.md");
/// The effect that each recipe starts from, in the order of the page.
const RECIPES: &[&str] = &[
    "shot", "spiral", "show", "field", "rifle", "bow", "zap", "place", "cast", "flower",
];

fn files_in(page: &str) -> Vec<&str> {
    page.split("```ron")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().trim())
        .collect()
}

/// Loads a recipe, and plays it for the team "heroes" under gravity of 10 m/s².
fn play(effect: &str, at: Vec3) -> (Rig, EffectId) {
    let mut rig = recipe(effect).falling();
    let id = rig
        .play_with(effect, Site::at(at), PlayOptions::default().team("heroes"))
        .unwrap();
    (rig, id)
}

/// Loads the recipe that starts from this effect, with no gravity.
fn recipe(effect: &str) -> Rig {
    let text = files_in(RULES_PAGE)[RECIPES.iter().position(|&it| it == effect).unwrap()];
    Rig::new(&text[1..text.len() - 1])
}

/// Plays an effect at the origin with some variables set.
fn play_with_vars(rig: &mut Rig, effect: &str, vars: &[(&str, f64)]) {
    let set =
        |options: PlayOptions, &(name, value)| options.var(rig.variable(name).unwrap(), value);
    let options = vars.iter().fold(PlayOptions::default(), set);
    rig.play_with(effect, Site::default(), options).unwrap();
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

#[test]
fn the_rifle_falls_off_and_an_upgrade_adds_pellets_and_power() {
    let mut rig = recipe("rifle");
    for (tag, z) in [(1, -8.5), (1, -9.0), (2, -40.5), (3, -60.0)] {
        rig.add_foe(tag, [0.0, 0.0, z]);
    }
    rig.add(sheet(50.0));
    play_with_vars(&mut rig, "rifle", &[("power", 2.0)]);
    assert_eq!(rig.run(1).victims(), [1, 2]);
    all_near(&rig.values(), &[2.0 * 37.0, 2.0 * 25.0], 1e-3);

    let mut rig = recipe("rifle");
    rig.add(sheet(10.0));
    play_with_vars(&mut rig, "scatter", &[("level", 2.0)]);
    // The middle pellet goes 10 m, and those at 4° go 10.024 m.
    all_near(&rig.run(10).values(), &[7.0, 6.988, 6.988], 0.003);
}

#[test]
fn a_charged_arrow_is_faster_larger_and_hurts_more() {
    for (charge, speed, arrows) in [(0.0, 30.0, 1), (0.5, 75.0, 1), (1.0, 120.0, 3)] {
        let mut rig = recipe("bow");
        rig.add(sheet(10.0));
        play_with_vars(&mut rig, "bow", &[("charge", charge)]);
        all_near(
            &rig.run(30).values(),
            &vec![10.0 + 40.0 * charge; arrows],
            1e-4,
        );
        near(
            rig.hits()[0].event.time,
            (10.0 - 0.02 * (1.0 + charge)) / speed,
            2e-5,
        );
    }
}

#[test]
fn lightning_jumps_to_four_foes_and_weakens() {
    let mut rig = recipe("zap");
    for tag in [5, 2, 4, 1, 3] {
        rig.add_foe(tag, [6.0 * tag as f32, 0.0, 0.0]);
    }
    play_with_vars(&mut rig, "zap", &[]);
    assert_eq!(rig.run(60).victims(), [1, 2, 3, 4]);
    all_near(&rig.values(), &[30.0, 21.0, 14.7, 10.29], 1e-4);
    assert_eq!(rig.stats().effects_alive, 0);
}

#[test]
fn a_player_sets_off_only_their_own_charge_and_a_wall_stops_its_splash() {
    let mut rig = recipe("place");
    rig.add_as(sheet(1.0), Surface::default().layer("wall"));
    rig.add_foe(10, [0.0, 0.0, -2.0]);
    rig.add_foe(11, [0.0, 0.0, 3.5]);
    rig.add_foe(11, [0.0, 0.0, 4.0]);
    let mut play = |effect, owner, x| {
        let options = PlayOptions::default().owner(owner);
        rig.play_with(effect, Site::at(Vec3::X * x), options)
            .unwrap();
        rig.run(2);
    };
    play("place", 1, 0.0);
    play("place", 2, 20.0);
    play("detonate", 1, 50.0);
    assert_eq!(rig.signalled(), [(11, 50.0)]);
    assert_eq!(rig.only("charge").position.x, 20.0);
}

#[test]
fn a_parried_bolt_hurts_its_caster() {
    let mut rig = recipe("cast");
    rig.add_as(ColliderBuilder::ball(0.5), Surface::tag(1).team("ogres"));
    rig.add_as(sheet(8.05), Surface::tag(2).team("heroes").layer("sword"));
    rig.play_with(
        "cast",
        Site::default(),
        PlayOptions::default().owner(1).team("ogres"),
    )
    .unwrap();
    assert_eq!(rig.run(60).signalled(), [(1, 5.0)]);
    let damage = rig.of("Signal")[0];
    assert_eq!(damage.owner, Some(2));
    near(damage.time, 8.0 / 20.0 + 7.45 / 30.0, 1e-3);
}

#[test]
fn the_flower_thickens_with_the_rank() {
    for (rank, orbs) in [(0.0, 2 * 4), (0.5, 6 * 8), (1.0, 10 * 12)] {
        let mut rig = recipe("flower");
        let variable = rig.variable("rank").unwrap();
        rig.set_default_var(variable, rank).unwrap();
        play_with_vars(&mut rig, "flower", &[]);
        assert_eq!(rig.run(60).counts("orb").born, orbs);
    }
}
