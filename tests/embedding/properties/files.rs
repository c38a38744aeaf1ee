//! Random effect files that are valid by construction.
//!
//! All use the same few names, so that a reload from one to another finds some systems changed and
//! some gone.

use proptest::prelude::*;
use proptest::{collection::vec, option, sample::select};

/// Always defined, and has rules that report every birth and end.
pub const WATCHED_SPRITE: &str = "s0";
pub const BODIES: [&str; 3] = ["b0", "b1", "b2"];
pub const EFFECTS: [&str; 3] = ["decor", "burst", "main"];

type Text = BoxedStrategy<String>;

fn one_of(choices: &[&str]) -> Text {
    select(
        choices
            .iter()
            .map(|&choice| choice.to_owned())
            .collect::<Vec<_>>(),
    )
    .boxed()
}

/// Each of these fields with a chance of 40%, and with one of its values.
fn fields(table: &[(&'static str, &[&str])]) -> Text {
    let field = |&(name, values): &(&'static str, &[&str])| {
        option::weighted(0.4, one_of(values)).prop_map(move |value| {
            value
                .map(|it| format!("{name}: {it}, "))
                .unwrap_or_default()
        })
    };
    table
        .iter()
        .map(field)
        .collect::<Vec<_>>()
        .prop_map(|parts| parts.concat())
        .boxed()
}

fn list(item: Text, most: usize) -> Text {
    vec(item, 1..=most)
        .prop_map(|items| format!("[{}]", items.join(", ")))
        .boxed()
}

const FILTERS: &[&str] = &[r#""stone""#, r#""ally""#, r#""enemy""#, r#"["b0", "b1"]"#];

fn system() -> Text {
    let shared = fields(&[
        ("lifetime", &["0.001", "(0.02, 0.3)", "2"]),
        ("gravity", &["0", "-3", "40"]),
        ("drag", &["0.5", "1000"]),
        ("spin", &["(-90, 90)", "20000"]),
        ("spin_drag", &["3"]),
        (
            "forces",
            &[
                "[Attract(strength: 50), Vortex(strength: -9)]",
                "[Turbulence(strength: 20, scale: 0.01), Accelerate(by: (0, 0, -500))]",
            ],
        ),
        ("grow", &["0", "[0, 3, 0]"]),
        ("trail", &["(seconds: 0.1, width: [0.2, 0])"]),
        ("restitution", &["0.5", "1"]),
        ("friction", &["0", "3"]),
        ("ignore", FILTERS),
        ("overflow", &["ReplaceOldest"]),
    ]);
    (shared, 1..25)
        .prop_map(|(shared, capacity)| format!("{shared}capacity: {capacity}, "))
        .boxed()
}

fn sprite() -> Text {
    let own = fields(&[
        ("size", &["(0.01, 5)"]),
        ("facing", &["Fixed", "Velocity(stretch: 0.1)"]),
        ("space", &["Local"]),
        ("collide", &["true"]),
        ("blend", &["Additive"]),
    ]);
    (system(), own)
        .prop_map(|(system, own)| format!("({system}{own})"))
        .boxed()
}

fn body() -> Text {
    let own = fields(&[
        (
            "shape",
            &[
                "Ball(radius: 0.002)",
                "Box(size: (0.05, 1, 3))",
                "Capsule(radius: 0.2, length: 1)",
            ],
        ),
        ("mass", &["0.001", "5000"]),
        ("pierce", FILTERS),
        ("hits_own", &["true"]),
        ("sprite", &[r#""s0""#]),
    ]);
    let steering = fields(&[
        ("target", &[r#""home""#, r#""b0""#, r#"["stone", "b1"]"#]),
        ("range", &["2"]),
        ("max_accel", &["0.01", "5000"]),
        ("max_speed", &["0.1", "300"]),
        ("max_turn_rate", &["1", "5000"]),
        ("thrust", &["Forward"]),
        ("reach", &["5"]),
        ("aligned", &["90"]),
        ("on_lost", &["Coast", "Destroy"]),
        ("flock", &["(radius: 0.01)", "(radius: 30, separation: 0)"]),
        ("avoid", &["4"]),
    ]);
    let goal = one_of(&[
        "Face",
        "Face, lead: 50",
        "Arrive",
        "Intercept",
        "Orbit(radius: 2, speed: 9)",
    ]);
    let guidance = option::of(
        (goal, steering).prop_map(|(goal, rest)| format!("guidance: (goal: {goal}, {rest})")),
    );
    (one_of(&crate::KINDS), system(), own, guidance)
        .prop_map(|(physics, system, own, guidance)| {
            format!(
                "(physics: {physics}, {system}{own}{})",
                guidance.unwrap_or_default()
            )
        })
        .boxed()
}

const ENDING: &[&str] = &[
    "",
    "",
    "delay: 0.03",
    "rate: 200, times: 3",
    "rate: 30, duration: 0.1",
    "per_meter: 2, duration: 0.1",
];
const ENDLESS: &[&str] = &["", "rate: 40", "per_meter: 3", "delay: 0.05, rate: 500"];

fn spawn(systems: &[&str], timings: &[&str]) -> Text {
    let volley = fields(&[
        ("count", &["0", "(1, 4)", "30"]),
        (
            "from",
            &[
                "Ball(radius: 2)",
                "Shell(radius: 0.1)",
                "Box(size: (9, 0.1, 9))",
                "Disc(radius: 1)",
                "Ring(radius: 3)",
            ],
        ),
        ("offset", &["(0, -2, 0)"]),
        (
            "aim",
            &[
                "Back",
                "Reflect",
                "Outward",
                "Target",
                "Local(direction: (0, 1, 0))",
                "World(direction: (0, -1, 0))",
            ],
        ),
        (
            "pattern",
            &[
                "Fan(angle: 360), twist: 900",
                "Cone(half_angle: 90)",
                "Sphere",
            ],
        ),
        ("spread", &["5", "180"]),
        ("speed", &["(0, 10)", "60", "1500"]),
        ("inherit", &["0.5", "1"]),
        ("tint", &[r##"["#f00", "#0f08"]"##]),
    ]);
    (one_of(systems), volley, one_of(timings))
        .prop_map(|(system, volley, timing)| format!("Spawn(system: {system:?}, {volley}{timing})"))
        .boxed()
}

/// What a sprite's rule may do.
fn decoration() -> Text {
    prop_oneof![3 => spawn(&["s0", "s1"], ENDING), 1 => one_of(&["Destroy", r#"Signal("ping")"#, r#"Sound("beep")"#])]
        .boxed()
}

fn action(bodies: &[&str], timings: &[&str]) -> Text {
    let others = one_of(&[
        "Destroy",
        r#"Effect("decor")"#,
        r#"Effect(name: "decor", rate: 20, times: 2)"#,
        "Blast(radius: 6, impulse: 900)",
    ]);
    let simple = prop_oneof![3 => spawn(bodies, timings), 2 => decoration(), 1 => others].boxed();
    prop_oneof![
        8 => simple.clone(),
        1 => list(simple.clone(), 2).prop_map(|actions| format!("OneOf({actions})")),
        1 => list(prop_oneof![spawn(bodies, &[""]), one_of(&["Destroy"])].boxed(), 2).prop_map(|actions| format!("Within(radius: 3, then: {actions})")),
    ]
    .boxed()
}

fn rule(systems: &[&str], triggers: &[&str], actions: Text) -> Text {
    let filters = fields(&[("chance", &["0.5"]), ("skip", &["1"])]);
    (one_of(triggers), one_of(systems), filters, list(actions, 2))
        .prop_map(|(trigger, system, filters, actions)| {
            // This is what lets a chain of births lead back to its own system.
            let limit = if matches!(trigger.as_str(), "Birth" | "Destroy") {
                "max_generation: 1, "
            } else {
                ""
            };
            format!("(on: {trigger}({system:?}), {filters}{limit}then: {actions})")
        })
        .boxed()
}

/// The text of a file that needs `beep.wav` beside it.
pub fn file() -> impl Strategy<Value = String> {
    let with_bodies = |bodies: &'static [&'static str]| {
        let rules = prop_oneof![
            3 => rule(bodies, &["Birth", "Collide", "Collide", "Timeout", "Destroy", "Reach", "Aligned"], action(bodies, ENDING)),
            1 => rule(&["s0", "s1"], &["Birth", "Collide", "Timeout", "Destroy"], decoration()),
        ];
        let effects = (
            list(decoration(), 2),
            list(action(bodies, ENDING), 3),
            list(action(bodies, ENDLESS), 3),
        );
        (sprite(), sprite(), vec(body(), bodies.len()), effects, vec(rules, 0..6)).prop_map(move |(s0, s1, defs, (decor, burst, main), rules)| {
            let bodies: String = bodies.iter().zip(defs).map(|(name, def)| format!("{name:?}: {def},\n")).collect();
            format!(
                r#"(host: ["home", "stone"],
sprites: {{"s0": {s0}, "s1": {s1}}},
bodies: {{{bodies}}},
sounds: {{"beep": (file: "beep.wav")}},
effects: {{"decor": {decor}, "burst": {burst}, "main": {main}}},
rules: [(on: Birth("s0"), then: []), (on: Destroy("s0"), cause: [Rule, Timeout, Host, Lost, Replaced, Bounds], then: []),
{}])"#,
                rules.join(",\n")
            )
        })
    };
    prop_oneof![with_bodies(&BODIES), with_bodies(&BODIES[..2])]
}
