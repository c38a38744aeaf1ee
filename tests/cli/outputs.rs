//! What `run` reports.

use serde_json::json;

use super::*;

#[track_caller]
fn assert_near(got: &Value, want: &[f64]) {
    let numbers: Vec<f64> = got
        .as_array()
        .map_or_else(|| vec![got], |list| list.iter().collect())
        .into_iter()
        .filter_map(Value::as_f64)
        .collect();
    let is_near =
        numbers.len() == want.len() && numbers.iter().zip(want).all(|(a, b)| (a - b).abs() < 0.005);
    assert!(is_near, "got {got}, want {want:?}");
}

#[test]
fn the_json_summary_counts_particles_and_sounds() {
    let summary = Folder::new().summary("--steps 10");
    assert_eq!(
        summary["systems"]["spark"],
        json!({"born": 4, "alive": 4, "dropped": 2})
    );
    assert_eq!(
        summary["systems"]["smoke"],
        json!({"born": 0, "alive": 0, "dropped": 0})
    );
    assert_eq!(
        summary["sounds"],
        json!({"hit": {"requested": 2, "played": 1}})
    );
    assert_eq!(
        [
            &summary["steps"],
            &summary["effects_alive"],
            &summary["rapier_bodies"]
        ],
        [10, 1, 0]
    );
    let warnings = summary["warnings"].as_array().unwrap();
    assert!(
        warnings.len() == 1
            && warnings[0]
                .as_str()
                .unwrap()
                .contains(r#""spark" was full"#)
    );
    let times = ["median", "p99", "max"].map(|key| summary["step_ms"][key].as_f64().unwrap());
    assert!(times.is_sorted() && times[2] > 0.0);
}

#[test]
fn the_table_names_the_limit_to_raise() {
    let table = Folder::new().succeed("run range.ron");
    let row = |name| table.lines().find(|line| line.starts_with(name)).unwrap();
    assert!(
        row("spark")
            .split_whitespace()
            .take(4)
            .eq(["spark", "4", "0", "2"]),
        "{table}"
    );
    assert!(
        row("spark").contains("`capacity`")
            && row("hit").contains("`voices`")
            && !row("bullet").contains('`')
    );
    assert!(
        table.contains("300 steps") && table.contains("1 system not used"),
        "{table}"
    );
}

#[test]
fn seconds_become_whole_steps() {
    let folder = Folder::new();
    for (flags, steps) in [
        ("--seconds 0.1 --hz 30", 3),
        ("--seconds 0.11 --hz 30", 4),
        ("--seconds 0", 0),
    ] {
        assert_eq!(folder.summary(flags)["steps"], steps);
    }
}

#[test]
fn the_hash_follows_the_seed_and_not_the_threads() {
    let folder = Folder::new();
    let hash = |flags| folder.summary(&format!("--steps 10 {flags}"))["hash"].clone();
    assert_eq!(hash("--seed 1 --threads 1"), hash("--seed 1 --threads 3"));
    assert_ne!(hash("--seed 1"), hash("--seed 2"));
}

#[test]
fn events_come_in_order_with_their_names() {
    let folder = Folder::new();
    folder.summary("--steps 30 --events events.jsonl");
    let events = folder.lines("events.jsonl");
    let kinds: Vec<_> = events
        .iter()
        .map(|event| event["event"].as_str().unwrap())
        .collect();
    assert_eq!(
        kinds,
        [
            "birth", "collide", "signal", "sound", "sound", "destroy", "finished"
        ]
    );
    let hit = &events[1];
    let signal = &events[2];
    assert_eq!([&hit["system"], &hit["other"]], ["bullet", "crate"]);
    assert_eq!([&hit["step"], &hit["id"]], [&json!(7), &events[0]["id"]]);
    assert_near(&hit["time"], &[0.105]);
    assert_near(&hit["position"], &[0.0, 0.0, -10.6]);
    assert_near(&hit["velocity"], &[0.0, 0.0, -100.0]);
    assert_near(&hit["normal"], &[0.0, 0.0, 1.0]);
    assert_eq!(
        [&signal["name"], &signal["owner"], &signal["other"]],
        ["damage", "hero", "crate"]
    );
    assert_eq!(
        (signal["value"].as_f64(), signal.get("distance")),
        (Some(7.0), None)
    );
    assert_eq!(
        [&events[3]["name"], &events[5]["cause"], &events[6]["name"]],
        ["hit", "rule", "gun"]
    );
}

#[test]
fn the_trace_has_bodies_sprites_and_the_props_that_move() {
    let folder = Folder::new();
    folder.summary("--steps 9 --trace trace.jsonl");
    let trace = folder.lines("trace.jsonl");
    let of = |name: &str, step: u64| -> Vec<_> {
        trace
            .iter()
            .filter(|l| l["name"] == name && l["step"] == step)
            .collect()
    };
    let bullet = of("bullet", 3)[0];
    assert_near(&bullet["position"], &[0.0, 0.0, -5.0]);
    assert_near(&bullet["forward"], &[0.0, 0.0, -1.0]);
    assert_near(&bullet["spin"], &[0.0; 3]);
    assert!(bullet["id"].is_u64());
    assert_eq!(
        [
            of("spark", 9).len(),
            of("bullet", 9).len(),
            of("hero", 9).len()
        ],
        [4, 0, 0]
    );
    assert_near(&of("spark", 9)[0]["size"], &[0.25]);
    assert_near(&of("spark", 9)[0]["color"], &[2.0, 1.0, 0.0, 1.0]);
    assert_near(&of("crate", 9)[0]["velocity"], &[0.0, 0.0, -1.0 / 1.01]);
}

#[test]
fn the_wav_is_as_long_as_the_run_with_the_hit_at_its_time() {
    let folder = Folder::new();
    folder.summary("--seconds 1 --hz 144 --wav mix.wav");
    let mut wav = hound::WavReader::open(folder.path("mix.wav")).unwrap();
    assert_eq!(wav.duration(), 48_000);
    let first = wav
        .samples::<i16>()
        .position(|sample| sample.unwrap() != 0)
        .unwrap()
        / 2;
    assert!(first.abs_diff(5040) <= 3, "it starts at frame {first}");
}
