//! Bullets whose speed and damage are formulas, against the same with numbers.

use crate::Outcome;
use crate::bullets::Bullets;
use crate::race::{race, report};

fn bullets(speed: &str, damage: &str) -> Outcome<Bullets> {
    let file = format!(
        r#"(
            vars: {{"charge": 0.5, "power": 1}},
            bodies: {{"bullet": (physics: Swept, shape: Ball(radius: 0.05), mass: 0.01, lifetime: 2)}},
            effects: {{"fire": [Spawn(system: "bullet", count: 195, rate: 60, speed: {speed}, spread: 8,
                                      pattern: Fan(angle: 360), from: Box(size: (180, 5, 180)))]}},
            rules: [(on: Collide("bullet"), then: [Damage({damage}), Destroy])],
        )"#
    );
    Bullets::firing(&file, 1)
}

/// The speed is worked out for each bullet, and the damage makes each remember its birthplace.
pub fn against_numbers() -> Outcome {
    let mut numbers = bullets("(55, 65)", "25")?;
    let mut formulas = bullets(
        r#""30 + 50 * charge + 10 * rand""#,
        r#""power * lerp(40, 10, travelled / 80)""#,
    )?;
    let [numbers, formulas] = race(
        [
            ("10,000 bullets, with numbers", &mut numbers),
            ("with formulas", &mut formulas),
        ],
        150,
        600,
    );
    report("formulas over numbers", formulas / numbers);
    Ok(())
}
