//! Two peers play a duel through ggrs, over a link with delay and loss. Both must agree, in every
//! frame, with a server that knew each input in time.
//!
//! `cargo run --manifest-path examples/two_peers/Cargo.toml`

mod game;
mod link;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use flak::{GameplaySnapshot, Settings};
use ggrs::{GgrsRequest, P2PSession, PlayerType, PredictRepeatLast, SessionBuilder, SessionState};

use game::{FIRE, Game, LEFT, Player, RIGHT};
use link::{Link, Socket, scramble};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const FRAMES: u64 = 900;
const MAX_ROLLBACK: u32 = 8;

struct Duel;

impl ggrs::Config for Duel {
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = (GameplaySnapshot, [Player; 2]);
    type Address = usize;
}

struct Peer {
    player: usize,
    session: P2PSession<Duel>,
    game: Game,
    /// After each step, as it was last run.
    hashes: BTreeMap<u64, (u64, [Player; 2])>,
    rollbacks: u32,
}

impl Peer {
    fn new(player: usize, settings: Settings, link: &Rc<RefCell<Link>>) -> Outcome<Self> {
        let session = SessionBuilder::<Duel>::new()
            .with_max_prediction_window(MAX_ROLLBACK as usize)
            .with_disconnect_timeout(Duration::from_secs(120))
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(1 - player), 1 - player)?
            .start_p2p_session(Socket(player, link.clone()))?;
        Ok(Self {
            player,
            session,
            game: Game::new(settings.with_max_rollback(MAX_ROLLBACK))?,
            hashes: BTreeMap::new(),
            rollbacks: 0,
        })
    }

    fn frame(&mut self) -> Outcome {
        self.session.poll_remote_clients();
        if self.session.current_state() != SessionState::Running {
            // ggrs sends its greetings again by the wall clock.
            std::thread::sleep(Duration::from_millis(5));
            return Ok(());
        }
        let game = &mut self.game;
        let input = buttons(self.player, game.fx.steps());
        self.session.add_local_input(self.player, input)?;
        for request in self.session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(
                        frame,
                        Some((game.fx.gameplay_snapshot(), game.players)),
                        None,
                    );
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    let (snapshot, players) = cell.load().ok_or("the frame was never saved")?;
                    game.fx.roll_back(&snapshot)?;
                    game.players = players;
                    self.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    game.advance([inputs[0].0, inputs[1].0])?;
                    self.hashes
                        .insert(game.fx.steps(), (game.fx.gameplay_hash(), game.players));
                }
            }
        }
        // A game draws here, and after each step it passes `sounds()` to its audio.
        Ok(())
    }
}

/// What a player holds in a frame. They change their mind several times a second, and then rest.
fn buttons(player: usize, frame: u64) -> u8 {
    let whim = scramble(frame / (11 + 6 * player as u64) * 2 + player as u64) as u8;
    if frame + 60 < FRAMES {
        whim & (LEFT | RIGHT | FIRE)
    } else {
        0
    }
}

fn main() -> Outcome {
    let link = Rc::default();
    // Each has its own quality setting.
    let mut peers = [
        Peer::new(0, Settings::default(), &link)?,
        Peer::new(1, Settings::default().with_decoration(0.3), &link)?,
    ];
    let start = Instant::now();
    while peers
        .iter()
        .any(|peer| peer.session.confirmed_frame() <= FRAMES as i32)
    {
        link.borrow_mut().frame += 1;
        peers.iter_mut().try_for_each(Peer::frame)?;
        assert!(start.elapsed().as_secs() < 600, "the peers have stalled");
    }

    let mut server = Game::new(Settings::default().with_decoration(0.0))?;
    for frame in 0..FRAMES {
        server.advance([0, 1].map(|player| buttons(player, frame)))?;
        let truth = (server.fx.gameplay_hash(), server.players);
        for peer in &peers {
            assert_eq!(peer.hashes[&(frame + 1)], truth, "in frame {frame}");
        }
    }
    let Link { sent, lost, .. } = *link.borrow();
    let shots: u64 = server.players.iter().map(|player| player.shots).sum();
    let wounds = server.players.map(|player| player.wounds);
    println!(
        "{FRAMES} frames agree: {shots} shots and {wounds:?} wounds, with {lost} of {sent} packets lost"
    );
    assert!(lost > 0 && wounds.iter().all(|&wounds| wounds > 0));
    for Peer {
        player,
        game,
        rollbacks,
        ..
    } in &peers
    {
        let flashes = game.born("flash");
        println!("player {player} rolled back {rollbacks} times, and saw {flashes} muzzle flashes");
        // A shot that was wrongly foreseen has a flash too.
        assert!(*rollbacks > 20 && (shots..shots * 5 / 4).contains(&flashes));
    }
    Ok(())
}
