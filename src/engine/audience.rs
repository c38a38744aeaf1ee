//! Saying who sees the effects, and how much decoration they want.

use glam::Vec3;

use super::{Error, Simulation, check_range, check_vector};
use crate::sim::decoration::MAX_VIEWERS;

/// Nothing here changes what bodies do, so the players of one match may each choose their own.
impl Simulation {
    /// Names the places that the game is seen and heard from, in metres, in place of those named
    /// before. Call it in each frame with the cameras, in the same order, and with the listener if
    /// that is elsewhere.
    ///
    /// A sprite is then not born further than its `cull` from all of them, and a sound that is out
    /// of its `range` of all of them is not asked for. An effect that comes back into range looks
    /// as if it had been running. With no viewers, which is the default, nothing is left out.
    ///
    /// # Errors
    /// If a number is not finite, or there are more than 256.
    pub fn set_viewers(&mut self, viewers: &[Vec3]) -> Result<(), Error> {
        check_range(
            "viewers.len()",
            viewers.len() as f64,
            0.0..=MAX_VIEWERS as f64,
        )?;
        viewers
            .iter()
            .try_for_each(|&viewer| check_vector("viewers", viewer))?;
        self.state.decoration.audience.set_viewers(viewers);
        Ok(())
    }

    /// Changes [`Settings::decoration`](crate::Settings::decoration), for the sprites that are born
    /// from now on.
    ///
    /// # Errors
    /// If the share is not from 0 to 1.
    pub fn set_decoration(&mut self, share: f32) -> Result<(), Error> {
        check_range("decoration", share, 0.0..=1.0)?;
        self.settings.decoration = share;
        self.state.decoration.audience.set_share(share);
        Ok(())
    }
}
