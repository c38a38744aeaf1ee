//! Whole effects, made from the template with the mouse alone.

use super::*;
use crate::assets::Memory;
use crate::defs::Trigger;
use crate::tools::document::Files;
use crate::tools::editor::TEMPLATE;
use crate::tools::editor::catalogue::Catalogue;

fn from_template() -> Driver {
    let mut driver = Driver::new(TEMPLATE);
    driver.click(["New effect", "Try Empty", "Keep it"]);
    driver
}

impl Driver {
    /// Adds a new thing to a list of actions, from the gallery.
    #[track_caller]
    fn add(&mut self, list: &str, kind: &str, card: &str) {
        self.click([
            &format!("Extend {list}"),
            &format!("New {kind}…"),
            &format!("Try {card}"),
            "Keep it",
        ]);
    }

    fn assert_all_is_well(&mut self) {
        let library = self.save();
        assert!(library.warnings().is_empty(), "{}", library.warnings()[0]);
        if let Some(folder) = std::env::var_os("FLAK_SCREENSHOTS") {
            let name = std::thread::current().name().unwrap().replace(':', "_");
            fs::copy(self.path(), PathBuf::from(folder).join(name + ".ron")).unwrap();
        }
    }
}

#[test]
fn a_fire() {
    let mut driver = from_template();
    driver.add("effects.effect", "sprite", "Empty");
    driver.click([
        "sprites.sprite.texture",
        "Pick textures/flame.png",
        "Range sprites.sprite.size",
    ]);
    driver.drag("sprites.sprite.size.0", [70.0, 0.0]);
    driver.drag("sprites.sprite.size.1", [30.0, 0.0]);
    driver.click(["sprites.sprite.color"]);
    driver.click_in("Shade", [0.75, 0.0]);
    driver.click_in("Hue", [0.04, 0.5]);
    driver.slide("Glow slider", 0.25);
    driver.click(["Key 1 of sprites.sprite.color", "sprites.sprite.color"]);
    driver.click_in("Shade", [0.95, 0.0]);
    driver.click(["Spawn sprite  20/s", "effects.effect.0.from", "Disc"]);
    driver.drag("effects.effect.0.from.radius", [-40.0, 0.0]);
    driver.drag("Handle effects.effect.0.offset Z", [0.0, 30.0]);
    driver.click([
        "effect",
        "Extend effects.effect",
        "New sprite…",
        "Try smoke of campfire",
    ]);
    driver.pause_at(2.0);
    driver.shoot("sprites");
    driver.click(["Try ember of campfire", "Keep it", "effect"]);
    driver.add("effects.effect", "sound", "fire of campfire");
    driver.click(["sprite"]);
    driver.pause_at(2.0);
    driver.shoot("fire");

    assert!(driver.alive("sprite") >= 19 && driver.alive("ember") > 10);
    assert!(!driver.defs().sprites.contains_key("smoke"));
    let flame = driver.defs().sprites["sprite"].system.color.keys[0].1;
    assert!(
        flame.x > 1.5 && flame.x > 2.0 * flame.y && flame.y > flame.z,
        "{flame}"
    );
    driver.assert_all_is_well();
    assert!(!driver.folder.path().join("textures/smoke.png").exists());
}

#[test]
fn a_homing_missile_with_its_explosion() {
    let mut driver = from_template();
    driver.click(["Fire forward"]);
    driver.add("effects.effect", "body", "Empty");
    driver.click([
        "bodies.body.model",
        "Pick models/missile.glb",
        "Use bodies.body.guidance",
    ]);
    driver.click(["bodies.body.guidance.goal", "Intercept"]);
    driver.drag("bodies.body.guidance.max_accel", [150.0, 0.0]);
    driver.click(["Add a rule", "On Birth"]);
    driver.add("rules.0.then", "sprite", "exhaust of missiles");
    driver.click([
        "body",
        "Add a rule",
        "On Collide",
        "Extend rules.1.then",
        "Destroy",
        "On Collide",
    ]);
    driver.add("rules.1.then", "effect", "airburst of blast");
    driver.click(["Spawn body"]);
    driver.drag("effects.effect.0.pitch", [100.0, 0.0]);
    driver.click(["Fit"]);
    driver.settle();

    // Fired well over the dummy, it comes down on its front or its top.
    assert!(driver.number("effects.effect.0.pitch") > 40.0);
    let key = ("body".to_owned(), Trigger::Collide.name());
    let (time, site) = driver.editor().preview.sightings.triggers[&key];
    assert!(
        site.position.distance(glam::vec3(0.0, 1.0, -10.0)) < 1.3,
        "{site:?}"
    );
    driver.click(["On Collide"]);
    driver.pause_at(time + 0.3);
    driver.shoot("missile");
    assert!(
        driver.alive("body") == 0 && driver.alive("fireball") > 0 && driver.alive("exhaust") > 20
    );
    driver.assert_all_is_well();
}

#[test]
fn a_laser() {
    let mut driver = from_template();
    driver.click(["Fire forward"]);
    driver.add("effects.effect", "sprite", "Empty");
    driver.drag("sprites.sprite.size", [-45.0, 0.0]);
    driver.click(["sprites.sprite.color"]);
    driver.click_in("Shade", [0.9, 0.0]);
    driver.slide("Glow slider", 0.6);
    driver.click(["Use sprites.sprite.beam", "Spawn sprite  20/s"]);
    driver.click([
        "Reset effects.effect.0.rate",
        "Reset effects.effect.0.speed",
        "Reset effects.effect.0.spread",
    ]);
    driver.click([
        "effect",
        "Extend effects.effect",
        "Ray",
        "Extend effects.effect.1.then",
        "Damage",
        "Ray 30",
    ]);
    driver.click([
        "Extend effects.effect.1.then",
        "Spawn",
        "effects.effect.1.then.1.system",
        "Pick spark",
    ]);
    driver.drag("effects.effect.1.then.1.count", [200.0, 0.0]);
    driver.drag("effects.effect.1.then.1.speed", [100.0, 0.0]);
    driver.drag("effects.effect.1.then.1.spread", [100.0, 0.0]);
    driver.click(["Fit"]);
    driver.pause_at(0.2);
    driver.shoot("laser");

    assert_eq!(driver.alive("sprite"), 1);
    // The dummy's face is 9.5 m away.
    let engine = driver.editor().preview.timeline.stage.engine();
    let sparks: Vec<_> = engine
        .particles("spark")
        .map(|spark| spark.position.z)
        .collect();
    assert!(
        sparks.len() > 10 && sparks.iter().all(|z| (-9.6..-8.0).contains(z)),
        "{sparks:?}"
    );
    driver.assert_all_is_well();
}

#[test]
fn every_bundled_effect_can_be_copied_into_the_template_and_loads_there() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("fx.ron");
    fs::write(&file, TEMPLATE).unwrap();
    let catalogue: std::sync::Arc<Catalogue> = editor(&file, &[]).catalogue;
    let disk = Memory::new().with("fx.ron", TEMPLATE);
    let document = Document::open(&file);
    let mut library = Library::default();
    let list = Address::parse("effects.sparks");
    for entry in catalogue.entries() {
        let section = entry.address.section();
        let mut files = Files::open(&disk, "fx.ron");
        catalogue
            .add(
                &mut files,
                &disk,
                section,
                Some(entry),
                Some(&list).filter(|_| section != "effects"),
            )
            .unwrap();
        let loaded = document.load_with(&files, &library);
        library =
            loaded.unwrap_or_else(|error| panic!("{} of {}: {error}", entry.address, entry.origin));
    }
}

#[test]
fn a_copy_from_the_library_is_the_same_but_brings_none_of_its_bases() {
    let mut driver = Driver::new(TEMPLATE);
    driver.click(["New effect"]);
    driver.shoot("gallery");
    driver.click([
        "Try fire of fire",
        "Keep it",
        "New effect",
        "Try portal of magic",
        "Keep it",
    ]);
    driver.assert_all_is_well();
    assert!(!driver.text().contains("base_"), "{}", driver.text());
    // The portal's middle is as high as in its own scene.
    assert_eq!(driver.defs().scene.as_ref().unwrap().play[1].at.y, 1.65);
    let original = Library::load(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/data/library/fire.ron"
    ));
    let original = original.unwrap();
    for name in ["fire_ember", "fire_light", "fire_haze"] {
        assert_eq!(driver.defs().sprites[name], original.defs().sprites[name]);
    }
}
