//! `--save` and `--load`.

use super::*;

#[test]
fn a_run_carries_on_from_a_save_with_its_steps_times_and_seed() {
    let folder = Folder::new();
    folder.write("range.ron", &RANGE.replace(", mass: 1)", ")"));
    let whole = folder.summary("--steps 12 --seed 5 --events whole.jsonl");
    folder.summary("--steps 2 --seed 5 --save game.sav");
    folder.summary("--steps 2 --load game.sav --save game.sav");
    let rest = folder.summary("--steps 8 --load game.sav --events rest.jsonl --wav rest.wav");
    assert_eq!(rest["hash"], whole["hash"]);
    let mut events = folder.lines("whole.jsonl");
    events.retain(|event| event["step"].as_u64() > Some(4));
    assert!(!events.is_empty());
    assert_eq!(folder.lines("rest.jsonl"), events);
    // The mix is of the 8 steps that were taken, at 800 frames each.
    let wav = hound::WavReader::open(folder.path("rest.wav")).unwrap();
    assert_eq!(wav.duration(), 8 * 800);
}

#[test]
fn a_bad_save_is_named_and_no_file_is_lost() {
    let folder = Folder::new();
    folder.summary("--steps 2 --save game.sav");
    let good = fs::read(folder.path("game.sav")).unwrap();
    fs::write(folder.path("cut.sav"), &good[..good.len() - 1]).unwrap();
    for (flags, status, message) in [
        (
            "--load cut.sav --save game.sav",
            1,
            "cut.sav: the save is damaged",
        ),
        ("--load hit.wav", 1, "hit.wav: it is not a flak save"),
        ("--load absent.sav", 1, "cannot load absent.sav"),
        ("--load game.sav --hz 30", 1, "60 steps a second"),
        ("--load game.sav --events game.sav", 2, "game.sav"),
        ("--save range.ron", 2, "would be overwritten"),
        (
            "--save absent/game.sav",
            1,
            "cannot write to absent/game.sav",
        ),
    ] {
        let outcome = folder.flak(&format!("run range.ron --steps 1 {flags}"));
        assert_eq!(outcome.status, Some(status), "{flags}");
        assert!(outcome.err.contains(message), "{}", outcome.err);
    }
    assert_eq!(fs::read(folder.path("game.sav")).unwrap(), good);
}
