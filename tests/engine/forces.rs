//! Wind, swirls and sinks, on sprites and on both kinds of body.

use flak::glam::{Vec3, Vec3Swizzles};
use flak::{Cause, Library, PlayOptions, Settings, Site};

use crate::rig::{Rig, close, near};

const KINDS: [&str; 3] = [
    r#"sprites: {"p": ("#,
    r#"bodies: {"p": (physics: Swept, shape: Ball(0.01), "#,
    r#"bodies: {"p": (physics: Rigid, shape: Ball(0.01), "#,
];

fn rig(kind: &str, fields: &str, spawn: &str, hz: f64) -> Rig {
    let file = format!(
        r#"{kind} {fields})}}, effects: {{"go": [Spawn(system: "p", {spawn})]}},
        rules: [(on: Destroy("p"), then: [])]"#
    );
    Rig::with(&file, Settings::default().with_hz(hz))
}

#[test]
fn wind_brings_a_particle_to_its_own_velocity_through_drag() {
    for kind in KINDS {
        let fields = "lifetime: 9, drag: 2, forces: [Wind(velocity: (6, 0, 0))]";
        let mut rig = rig(kind, fields, "", 60.0);
        rig.go();
        let speed = 6.0 * (1.0 - (-2_f32).exp());
        close(rig.run(60).only("p").velocity, Vec3::X * speed, 1e-3);
    }
}

#[test]
fn gusts_vary_the_wind_by_their_share_once_a_period() {
    for kind in KINDS {
        let wind = "Wind(velocity: (10, 0, 0), gust: 0.5, period: 0.5)";
        let mut rig = rig(
            kind,
            &format!("lifetime: 9, drag: 120, forces: [{wind}]"),
            "",
            60.0,
        );
        rig.go();
        let path = rig.run(7).follow("p", 241);
        let speed = |pair: &[flak::Particle]| 60.0 * (pair[1].position.x - pair[0].position.x);
        let speeds: Vec<f32> = path.windows(2).map(speed).collect();
        near(speeds.iter().sum::<f32>() / 240.0, 10.0, 0.05);
        near(speeds.iter().copied().fold(0.0, f32::max), 14.7, 0.31);
        near(speeds.iter().copied().fold(99.0, f32::min), 5.3, 0.31);
        let rises = speeds
            .windows(2)
            .filter(|pair| pair[0] < 12.0 && pair[1] >= 12.0);
        assert!((8..=10).contains(&rises.count()));
    }
}

#[test]
fn a_swirl_keeps_its_rate_and_radius_at_any_step_rate_and_leaves_the_climb_alone() {
    for (kind, hz) in KINDS
        .into_iter()
        .flat_map(|kind| [(kind, 20.0), (kind, 120.0)])
    {
        let fields = "lifetime: 4, gravity: 0, forces: [Swirl(speed: 90, radius: [1, 3])]";
        let mut rig = rig(kind, fields, "offset: (2, 0, 0), speed: 5", hz);
        rig.go_at(Site::at(Vec3::Y * 10.0));
        // Clockwise when looking along -Z takes +X to -Y.
        close(
            rig.run(hz as u32).only("p").position,
            (0.0, 7.0, -5.0),
            0.01,
        );
        let mote = rig.run(hz as u32).only("p");
        close(mote.position, (-4.0, 10.0, -10.0), 0.01);
        close(mote.velocity, (-1.0, 4.0 * 90_f32.to_radians(), -5.0), 0.4);
    }
}

#[test]
fn a_swirl_can_open_from_its_line_and_holds_against_gravity() {
    let fields = "lifetime: 2, gravity: 1, drag: 1, forces: [Swirl(speed: 300, radius: [0, 2])]";
    let mut rig = rig(KINDS[0], fields, "count: 50, from: Ring(3)", 60.0).falling();
    rig.go();
    let motes = rig.run(30).all("p");
    motes
        .iter()
        .for_each(|mote| near(mote.position.xy().length(), 1.5, 1e-3));
    assert!(
        motes
            .iter()
            .map(|mote| mote.position)
            .sum::<Vec3>()
            .length()
            < 30.0
    );
}

#[test]
fn a_swirl_says_when_its_curve_has_too_many_keys() {
    let file =
        r#"(sprites: {"p": (forces: [Swirl(speed: 9, radius: [1, 2, 1, 2, 1, 2, 1, 2, 1])])})"#;
    let error = Library::from_ron(file).unwrap_err().to_string();
    assert!(
        error.contains("`radius` has 9 keys: it takes at most 8"),
        "{error}"
    );
}

#[test]
fn a_sink_ends_what_crosses_it_within_a_step_and_spares_what_misses() {
    for kind in KINDS {
        for (aside, ends) in [(0.09, true), (0.11, false)] {
            let fields = "lifetime: 9, forces: [Sink(strength: 0, radius: 0.1)]";
            let spawn = format!("offset: ({aside}, 0, 12), speed: 300");
            let mut rig = rig(kind, fields, &spawn, 60.0);
            rig.go_with(PlayOptions::default().scale(2.0));
            assert_eq!(rig.run(6).causes(), &[Cause::Timeout][..usize::from(ends)]);
            for end in rig.of("Destroy") {
                near(end.position.length(), 0.2, 0.01);
                near(end.time, 0.04, 2e-4);
            }
        }
    }
}

#[test]
fn a_sink_pulls_endless_particles_in() {
    for kind in KINDS {
        let fields = "lifetime: None, forces: [Sink(strength: 8, radius: 0.05)]";
        let mut rig = rig(kind, fields, "count: 30, from: Shell(4)", 60.0);
        let effect = rig.go();
        assert_eq!(rig.run(57).counts("p").alive, 30);
        assert!(!rig.run(4).is_playing(effect));
    }
}
