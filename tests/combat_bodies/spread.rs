//! `pick: Spread`.

use flak::Site;
use flak::glam::Vec3;

use crate::rig::Rig;

/// Targets at every 10 m along X, from 10 m on.
fn battery(targets: u32, range: f32) -> Rig {
    let mut rig = Rig::new(&format!(
        r#"bodies: {{
            "foe": (physics: Swept),
            "gun": (physics: Swept, guidance: (goal: Face, target: "foe", pick: Spread, range: {range})),
        }},
        effects: {{"foe": [Spawn("foe")], "go": [Spawn("gun")]}}"#
    ));
    for index in 1..=targets {
        rig.play("foe", Site::at(Vec3::X * 10.0 * index as f32))
            .unwrap();
    }
    rig
}

fn add_guns(rig: &mut Rig, count: u32) {
    (0..count).for_each(|_| _ = rig.go());
    rig.run(1);
}

/// How many have each of the first `targets`.
fn loads(rig: &Rig, targets: usize) -> Vec<u32> {
    let mut loads = vec![0; targets];
    rig.particles("gun")
        .for_each(|gun| loads[gun.target.unwrap().x as usize / 10 - 1] += 1);
    loads
}

#[test]
fn each_takes_the_nearest_of_the_least_taken_whenever_it_is_born() {
    let mut rig = battery(40, 1e4);
    add_guns(&mut rig, 25);
    assert_eq!(loads(&rig, 40), [vec![1; 25], vec![0; 15]].concat());
    add_guns(&mut rig, 62);
    assert_eq!(loads(&rig, 40), [vec![3; 7], vec![2; 33]].concat());
}

#[test]
fn only_targets_in_range_are_shared_and_a_lost_one_is_shared_out_again() {
    let mut rig = battery(20, 45.0);
    add_guns(&mut rig, 8);
    assert_eq!(loads(&rig, 4), [2, 2, 2, 2]);
    let nearest = rig
        .particles("foe")
        .find(|foe| foe.position.x == 10.0)
        .unwrap();
    rig.destroy(nearest.id.unwrap());
    assert_eq!(loads(rig.run(1), 4), [0, 3, 3, 2]);
}
