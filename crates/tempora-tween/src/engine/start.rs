//! The two ways to start a tween.

use hecs::World;
use tempora_core::Clocks;

use super::Tweens;
use crate::error::TweenError;
use crate::event::TweenId;
use crate::field::Access;
use crate::page::{Launch, page_of};
use crate::tween::{Timing, Tween};

impl Tweens {
    /// Starts a plain tween that disturbs nothing, without taking the lanes out of the world.
    ///
    /// Returns `None` for any other, which has then not started.
    #[inline(always)]
    pub(super) fn start_plain(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        Tween { target, spec }: &Tween,
        timing: &Timing,
    ) -> Option<TweenId> {
        let (state, index) = (&mut self.state, page_of(*target) as usize);
        let page = state.pages.get_mut(index).filter(|_| state.layers.is_empty())?;
        let field = spec.parts.first()?.field;
        let found = field.read(&mut Access::World(world), *target)?;
        let tracks = &mut self.home.as_ref()?.lanes(world)?.as_mut()?[index].tweens;
        if !page.knows(*target) {
            page.has_nothing_at(*target).then(|| page.adopt(*target))?;
        }
        let launch = Launch { serial: state.last_serial + 1, target: *target, spec, timing, found };
        let (id, value) = page.start_packed(tracks, clocks, &mut state.output, launch)?;
        state.last_serial = launch.serial;
        state.note_component(field);
        launch.show(&mut Access::World(world), value);
        Some(id)
    }

    #[inline(never)]
    pub(super) fn start_in_full(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        Tween { target, spec }: &Tween,
    ) -> Result<TweenId, TweenError> {
        // Checking again lets the plain way keep its timing in registers.
        let timing = spec.check()?;
        self.open(world, clocks, |session| session.start(*target, spec, &timing))
    }
}
