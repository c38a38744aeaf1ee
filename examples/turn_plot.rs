//! Plots a quarter turn under three control laws, as `docs/images/turn.svg`:
//! `cargo run --example turn_plot`.

use std::fmt::Write;

use flak::guidance::stopping_speed;

const GOAL: f32 = 90.0;
const ACCEL: f32 = 360.0;
const DT: f32 = 1.0 / 60.0;
const STEPS: usize = 180;

/// A name, a colour, and the speed that the law asks for with an angle still to go.
type Law = (&'static str, &'static str, fn(f32) -> f32);

const LAWS: [Law; 3] = [
    ("linear ramp", "#8a8f98", |left| 2.0 * left),
    ("square root", "#d9480f", |left| (2.0 * ACCEL * left).sqrt()),
    ("exact (flak)", "#1864ab", |left| {
        stopping_speed(left, ACCEL, DT)
    }),
];

/// The angle after each step.
fn turn(law: fn(f32) -> f32, steps: usize) -> Vec<f32> {
    let mut angle = 0.0;
    let mut speed = 0.0;
    let mut step = || {
        let left: f32 = GOAL - angle;
        speed += (law(left.abs()).copysign(left) - speed).clamp(-ACCEL * DT, ACCEL * DT);
        angle += speed * DT;
        angle
    };
    std::iter::once(0.0)
        .chain((0..steps).map(|_| step()))
        .collect()
}

/// One panel, 300 by 220, that shows angles from `low` to `high`.
fn panel(
    svg: &mut String,
    left: f32,
    title: &str,
    [low, high]: [f32; 2],
    ticks: &[f32],
) -> std::fmt::Result {
    let x = |step: usize| 300.0 * step as f32 / STEPS as f32;
    let y = |angle: f32| 220.0 * (high - angle) / (high - low);
    write!(
        svg,
        r#"<g transform="translate({left} 36)"><text y="-14" font-weight="bold">{title}</text>"#
    )?;
    for &tick in ticks {
        write!(
            svg,
            r##"<path d="M0 {0}H300" stroke="#ddd"/><text x="-6" y="{0}" dy="4" text-anchor="end">{tick}°</text>"##,
            y(tick)
        )?;
    }
    for second in 0..=STEPS / 60 {
        write!(
            svg,
            r#"<text x="{}" y="238" text-anchor="middle">{second} s</text>"#,
            x(second * 60)
        )?;
    }
    svg.push_str(r#"<svg width="300" height="221">"#);
    for (_, color, law) in LAWS {
        let points: String = turn(law, STEPS)
            .iter()
            .enumerate()
            .map(|(step, &angle)| format!("{:.1},{:.1} ", x(step), y(angle)))
            .collect();
        write!(
            svg,
            r#"<polyline points="{points}" fill="none" stroke="{color}" stroke-width="2"/>"#
        )?;
    }
    writeln!(svg, "</svg></g>")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut svg = String::from(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="740" height="316" font-family="sans-serif" font-size="13">"#,
    );
    svg.push_str(r#"<rect width="740" height="316" fill="white"/>"#);
    panel(
        &mut svg,
        50.0,
        "90° from rest, at 360°/s² and 60 Hz",
        [0.0, 95.0],
        &[0.0, 30.0, 60.0, 90.0],
    )?;
    panel(
        &mut svg,
        420.0,
        "The last two degrees",
        [88.0, 92.0],
        &[88.0, 89.0, 90.0, 91.0, 92.0],
    )?;
    for (place, (name, color, law)) in LAWS.into_iter().rev().enumerate() {
        write!(
            svg,
            r#"<text x="{}" y="302" fill="{color}" font-weight="bold">— {name}</text>"#,
            190 + 130 * place
        )?;
        let angles = turn(law, 1200);
        let moving = angles
            .windows(2)
            .rposition(|pair| (pair[1] - GOAL).abs() > 1e-3 || (pair[1] - pair[0]).abs() > 1e-3);
        let settled = moving
            .filter(|&last| last < 1100)
            .map_or("never".to_owned(), |last| format!("in {} steps", last + 2));
        println!(
            "{name}: settles {settled}, overshoots by {:.2}°",
            angles.iter().fold(GOAL, |most, angle| angle.max(most)) - GOAL
        );
    }
    std::fs::create_dir_all("docs/images")?;
    Ok(std::fs::write("docs/images/turn.svg", svg + "</svg>\n")?)
}
