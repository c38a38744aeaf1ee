//! The effect that is playing: what the files give, with some parts muted, looping.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use glam::Vec3;

use super::outline::{Kind, Outline, Row, formula_words, lineage};
use crate::audio::Audio;
use crate::defs::Viewpoint;
use crate::engine::{Error, Settings};
use crate::library::Library;
use crate::tools::document::{Address, Document};
use crate::tools::scene::{Sightings, Solo, Stage, Survey};
use crate::tools::viewer::timeline::{Timeline, UserAction};

/// How long a frame may spend on the survey, and how long while the camera is waiting for it.
const SURVEY_BUDGET: Duration = Duration::from_millis(6);
const FRAMING_BUDGET: Duration = Duration::from_millis(80);
/// What a muted action is replaced by. Removing it would renumber the others.
const NO_ACTION: &str = "Signal(\"muted\")";

pub(super) struct Preview {
    pub timeline: Timeline,
    /// With none, the whole scene plays.
    pub solo: Option<Solo>,
    /// What stands in for the defaults of variables.
    pub vars: BTreeMap<String, f64>,
    /// The tree of what is playing.
    pub branch: Vec<Row>,
    /// The words in its formulas, which say what variables matter to it.
    pub words: BTreeSet<String>,
    /// Whether the scene's other plays run beside the effect.
    pub has_company: bool,
    pub camera: Viewpoint,
    /// The picture's width over its height.
    pub aspect: f32,
    /// Points that the camera must take in besides the effect.
    pub also_framed: &'static [Vec3],
    /// Whether the camera is to fit the effect once the survey is done.
    pub wants_framing: bool,
    survey: Option<Survey>,
    /// From the last survey that was finished.
    pub sightings: Sightings,
    /// The seconds that the timeline shows.
    pub length: f64,
    /// The part of that which loops, if not all of it.
    pub range: Option<[f64; 2]>,
    pub loops: bool,
    pub muted: BTreeSet<Address>,
    pub soloed: Option<Address>,
    /// The systems that are not drawn, and the sounds that are not heard.
    pub hidden: Vec<String>,
    silenced: Vec<String>,
    pub audio: Audio,
    pub is_audible: bool,
}

impl Preview {
    pub fn new(settings: Settings, vars: &[(String, f64)]) -> Result<Self, Error> {
        Ok(Self {
            timeline: Timeline::new(Stage::new(Library::default(), settings)?),
            solo: None,
            vars: vars.iter().cloned().collect(),
            branch: Vec::new(),
            words: BTreeSet::new(),
            has_company: false,
            camera: Viewpoint::default(),
            aspect: 1.0,
            also_framed: &[],
            wants_framing: true,
            survey: None,
            sightings: Sightings::default(),
            length: 1.0,
            range: None,
            loops: true,
            muted: BTreeSet::new(),
            soloed: None,
            hidden: Vec::new(),
            silenced: Vec::new(),
            audio: Audio::offline(),
            is_audible: false,
        })
    }

    /// The effect that is playing, or the scene.
    pub fn root(&self) -> Address {
        match &self.solo {
            Some(solo) => Address::new(["effects", &solo.effect]),
            None => Address::new(["scene"]),
        }
    }

    /// Changes to an effect or to the scene, from its start. It shows at the next [`run`](Self::run).
    pub fn show(&mut self, root: &Address) {
        self.solo = (root.section() == "effects").then(|| Solo::new(root.last()));
        self.muted.clear();
        self.soloed = None;
        self.range = None;
        self.sightings = Sightings::default();
        self.restart();
    }

    /// Goes back to the start, forgets what the user did, and has the camera fit what comes.
    pub fn restart(&mut self) {
        self.timeline.restart();
        self.timeline.paused = false;
        self.wants_framing = true;
        self.audio.stop();
    }

    /// Runs `library`, which is what the document last loaded as, up to the present moment.
    pub fn run(&mut self, document: &Document, library: &Library, is_current: bool) {
        let files = document.files();
        let mut outline = Outline::new(files);
        self.branch = files
            .slot(&self.root())
            .map_or(Vec::new(), |root| outline.branch(&root));
        let holders =
            (self.branch.iter()).filter(|row| matches!(row.kind, Kind::Effect | Kind::Rule));
        let holders = holders.filter_map(|row| files.slot(&row.address));
        self.words = holders.flat_map(|slot| formula_words(&slot)).collect();
        if let Some(solo) = &mut self.solo {
            solo.has_company = self.has_company;
        }
        self.soloed.take_if(|soloed| files.slot(soloed).is_none());
        let soloed = self.soloed.as_ref().and_then(|soloed| files.slot(soloed));
        let stilled = self.sort_out(soloed.map(|soloed| outline.branch(&soloed)));

        let mut quiet = files.clone();
        for row in &stilled {
            // This fails only inside something that has been muted already.
            drop(match row.kind {
                Kind::Action => quiet.set(&row.address, NO_ACTION),
                Kind::Rule => quiet.set(&row.address.join("then"), "[]"),
                _ => quiet.set(&row.address, "[]"),
            });
        }
        let quiet =
            (is_current && !stilled.is_empty()).then(|| document.load_with(&quiet, library).ok());
        let library = quiet.flatten().unwrap_or_else(|| library.clone());
        let settings = *self.timeline.stage.engine().settings();
        // This cannot fail, because the same settings have made a stage before.
        if let Ok(mut stage) = Stage::playing(library, settings, self.solo.clone()) {
            stage.keep_default_vars(self.vars.clone());
            stage.set_viewer(self.camera.at);
            self.survey = stage.restarted().ok().map(Survey::new);
            self.timeline.replace(stage);
        }
    }

    /// Lists the systems and sounds that mute and solo hide, and gives the rows that they stop.
    fn sort_out(&mut self, soloed: Option<Vec<Row>>) -> Vec<Row> {
        let wanted: BTreeSet<_> = soloed.iter().flatten().map(|row| &row.address).collect();
        let is_off = |row: &&Row| {
            self.muted.contains(&row.address)
                || (soloed.is_some() && !wanted.contains(&row.address))
        };
        let names = |is_kind: fn(Kind) -> bool| {
            let rows = self
                .branch
                .iter()
                .filter(is_off)
                .filter(|row| is_kind(row.kind));
            rows.map(|row| row.address.last().to_owned()).collect()
        };
        self.hidden = names(Kind::is_system);
        self.silenced = names(|kind| kind == Kind::Sound);

        let can_stop = |row: &&Row| matches!(row.kind, Kind::Action | Kind::Rule | Kind::Effect);
        let muted = self
            .branch
            .iter()
            .filter(can_stop)
            .filter(|row| self.muted.contains(&row.address));
        // Other spawns of a soloed action's sprites would be seen, so they are stopped, unless they
        // lead to it. All else runs unseen, so that what is soloed happens just as it would.
        let first = soloed
            .iter()
            .flatten()
            .next()
            .filter(|row| !row.kind.is_system());
        let index = first.and_then(|first| {
            self.branch
                .iter()
                .position(|row| row.address == first.address)
        });
        let sprites = self
            .branch
            .iter()
            .filter(|row| row.kind == Kind::Sprite && wanted.contains(&row.address));
        let rivals = sprites
            .filter_map(|sprite| self.branch.get(sprite.parent?))
            .filter(|spawn| {
                let is_needed =
                    |index| lineage(&self.branch, index).any(|row| row.address == spawn.address);
                spawn.kind == Kind::Action
                    && !wanted.contains(&spawn.address)
                    && index.is_some_and(|index| !is_needed(index))
            });
        muted.chain(rivals).cloned().collect()
    }

    pub fn hz(&self) -> f64 {
        self.timeline.stage.engine().settings().hz
    }

    pub fn time(&self) -> f64 {
        self.timeline.position() as f64 / self.hz()
    }

    pub fn is_surveying(&self) -> bool {
        self.survey.is_some()
    }

    /// Lets a frame's time pass. While `is_held`, it does not loop.
    pub fn advance(&mut self, real_seconds: f32, is_held: bool) {
        self.survey();
        self.timeline.stage.set_viewer(self.camera.at);
        let Some(seconds) = self.timeline.due(real_seconds) else {
            return self.audio.play(&[]);
        };
        self.timeline.advance(seconds);
        let engine = self.timeline.stage.engine();
        let mut sounds = engine.sounds().to_vec();
        sounds.retain(|sound| {
            self.is_audible
                && !self
                    .silenced
                    .iter()
                    .any(|name| name == engine.name(sound.name))
        });
        // A camera that is not finite is refused, and the ears stay where they were.
        self.audio.set_listener(self.camera.into()).ok();
        self.audio.play(&sounds);
        if self.loops && !is_held && self.time() >= self.range.map_or(self.length, |[_, end]| end) {
            self.rewind();
        }
    }

    /// Goes back to the start of the loop. What was fired or stopped is so again, but the emitter is
    /// not dragged again.
    pub fn rewind(&mut self) {
        self.seek(self.range.map_or(0.0, |[start, _]| start));
        let swings = self.timeline.swings();
        self.timeline.rewrite(swings, |action| {
            !matches!(action, UserAction::MoveEmitter(_))
        });
    }

    pub fn seek(&mut self, seconds: f64) {
        self.timeline.seek((seconds * self.hz()).round() as u64);
        self.audio.stop();
    }

    /// Has the camera fit the effect again.
    pub fn frame(&mut self) {
        self.survey = self
            .survey
            .take()
            .or_else(|| self.timeline.stage.restarted().ok().map(Survey::new));
        self.wants_framing = true;
    }

    fn survey(&mut self) {
        let Some(survey) = &mut self.survey else {
            return;
        };
        let began = Instant::now();
        let budget = if self.wants_framing {
            FRAMING_BUDGET
        } else {
            SURVEY_BUDGET
        };
        while !survey.is_done() && began.elapsed() < budget {
            survey.step();
        }
        if self.wants_framing {
            self.camera = match self.solo {
                Some(_) => survey.frame(survey.camera(), self.aspect, self.also_framed),
                None => survey.camera(),
            };
        }
        if let Some(survey) = self.survey.take_if(|survey| survey.is_done()) {
            self.wants_framing = false;
            self.sightings = survey.sightings;
        }
    }
}
