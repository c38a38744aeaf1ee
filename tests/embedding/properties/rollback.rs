//! A peer that guesses wrong in each frame, and rolls back, plays the same game as one that knew.

use super::*;

const WINDOW: usize = 6;

/// Calls that a game would make again in a replay.
fn input() -> impl Strategy<Value = Call> {
    call().prop_filter("one step", |call| {
        use Call::{Reload, Restore, Snapshot, Steps, Update};
        !matches!(call, Steps(_) | Update(_) | Reload(_) | Snapshot | Restore)
    })
}

impl Session {
    fn frame(&mut self, calls: &[Call]) {
        // A replay gives out the ids of an abandoned future again.
        self.ledger.playing.clear();
        calls.iter().for_each(|call| _ = self.make(call));
        self.fx.step();
        for event in self.fx.events() {
            if let EventKind::Birth { particle, .. } = event.kind
                && BODIES.contains(&self.fx.name(particle.system()))
            {
                self.particles.push(particle);
            }
        }
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn wrong_guesses_leave_no_trace_in_gameplay_and_hold_nothing_for_good(
        file in files::file(),
        frames in vec((vec(input(), 0..3), vec(input(), 0..3), 1..=WINDOW), 8..40),
    ) {
        let files = [file];
        let mut knowing = Session::new(&files, 1);
        let mut guessing = Session::with(&files, Settings::default().with_threads(1).with_max_rollback(WINDOW as u32));
        let mut past = Vec::new();
        let save = |it: &Session| (it.fx.gameplay_snapshot(), it.effects.clone(), it.particles.clone());
        for (frame, (truth, guess, depth)) in frames.iter().enumerate() {
            knowing.frame(truth);
            past.push(save(&guessing));
            guessing.frame(guess);

            let first = (frame + 1).saturating_sub(*depth);
            past.truncate(first + 1);
            let snapshot;
            (snapshot, guessing.effects, guessing.particles) = past.pop().unwrap();
            guessing.fx.roll_back(&snapshot).unwrap();
            for (truth, ..) in &frames[first..=frame] {
                past.push(save(&guessing));
                guessing.frame(truth);
            }
            prop_assert_eq!(guessing.fx.gameplay_hash(), knowing.fx.gameplay_hash());
            guessing.audit_drawing();
            guessing.fx.state_hash();
        }
        for _ in 0..3 {
            let systems = guessing.fx.stats().systems;
            let particles = systems.iter().flat_map(|it| guessing.fx.particles(&it.name));
            guessing.effects.extend(particles.map(|it| it.effect).collect::<BTreeSet<_>>());
            guessing.effects.iter().for_each(|&effect| guessing.fx.kill(effect));
            (0..60).for_each(|_| guessing.fx.step());
        }
        let stats = guessing.fx.stats();
        prop_assert_eq!((stats.effects_alive, stats.emitters), (0, 0));
    }
}
