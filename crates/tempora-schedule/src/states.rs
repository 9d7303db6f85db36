//! The mode that a program is in, with systems that run as it changes.
//!
//! Each type of state has two stages, which lead the schedule. The first makes the change and runs
//! the systems for the old state's exit, and the second runs those for the new state's entry.

use std::any::type_name;
use std::mem;

use crate::resources::Resource;
use crate::system::{Condition, IntoSystem, Stage, StageKind, System, if_present};

/// A resource that holds one of a few modes, such as a menu, a level and a pause.
///
/// [`add_state`](crate::Schedule::add_state) has a schedule change it at the start of a run, so all
/// systems of one run see one state.
///
/// ```
/// use tempora_schedule::{IntoSystem, Resources, Schedule, Serial, State, hecs::World, in_state};
///
/// #[derive(Debug, PartialEq)]
/// enum Screen { Menu, Level }
///
/// let mut schedule = Schedule::new();
/// schedule.add_state::<Screen>();
/// let start = |screen: &mut State<Screen>| screen.set(Screen::Level);
/// schedule.add(start.run_if(in_state(Screen::Menu)));
/// schedule.add((|world: &mut World| _ = world.spawn(())).on_enter(Screen::Level));
///
/// let (mut world, mut screen) = (World::new(), State::new(Screen::Menu));
/// for _ in 0..3 {
///     schedule.run(&mut world, Resources::new().lend_mut(&mut screen), &Serial)?;
/// }
/// assert_eq!((screen.get(), world.len()), (&Screen::Level, 1));
/// # Ok::<(), tempora_schedule::RunError>(())
/// ```
#[derive(Clone, Debug)]
pub struct State<S> {
    current: S,
    previous: Option<S>,
    next: Option<S>,
    phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    /// No run has entered the first state yet.
    New,
    /// This run began by entering the current state.
    Entered,
    Steady,
}

impl<S: Resource + PartialEq> State<S> {
    /// Starts in `first`, which the first run enters.
    pub fn new(first: S) -> Self {
        Self { current: first, previous: None, next: None, phase: Phase::New }
    }

    /// The current state.
    pub fn get(&self) -> &S {
        &self.current
    }

    /// The state before the current one, if there was one.
    pub fn previous(&self) -> Option<&S> {
        self.previous.as_ref()
    }

    /// Changes to `next` at the start of the next run, or of the second if there has been none. The
    /// last call wins, and a change to the current state does nothing.
    pub fn set(&mut self, next: S) {
        self.next = Some(next);
    }

    /// The system that makes the change.
    pub(crate) fn change(&mut self) {
        if self.phase == Phase::New {
            self.phase = Phase::Entered;
        } else if let Some(next) = self.next.take().filter(|next| *next != self.current) {
            self.previous = Some(mem::replace(&mut self.current, next));
            self.phase = Phase::Entered;
        } else {
            self.phase = Phase::Steady;
        }
    }

    fn has_changed(&self) -> bool {
        self.phase == Phase::Entered
    }

    // The type's whole path keeps the stages of two plug-ins' `Mode`s apart.
    pub(crate) fn exit_stage() -> String {
        format!("exit {}", type_name::<S>())
    }

    fn enter_stage() -> String {
        format!("enter {}", type_name::<S>())
    }

    pub(crate) fn stages() -> [Stage; 2] {
        let enter = Stage::new(Self::enter_stage()).run_if_send(Self::has_changed);
        [Stage::new(Self::exit_stage()), enter].map(|it| Stage { kind: StageKind::Leading, ..it })
    }
}

/// A condition that holds while the [`State`] of its type is `state`.
pub fn in_state<S: Resource + PartialEq>(
    state: S,
) -> impl Condition<fn(&'static State<S>) -> bool> + Send {
    move |now: &State<S>| now.current == state
}

pub(crate) fn on_enter<S: Resource + PartialEq>(system: System, state: S) -> System {
    system.in_stage_of_state::<S>(State::<S>::enter_stage()).run_if_send(in_state(state))
}

pub(crate) fn on_exit<S: Resource + PartialEq>(system: System, state: S) -> System {
    let has_left = move |now: &State<S>| now.has_changed() && now.previous() == Some(&state);
    // A state that was never added has an error of its own.
    let change = if_present(State::<S>::change);
    system.in_stage_of_state::<S>(State::<S>::exit_stage()).after(change).run_if_send(has_left)
}
