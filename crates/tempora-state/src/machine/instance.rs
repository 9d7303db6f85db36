//! One entity's share of a state machine: its state and its parameters.

use std::fmt;
use std::num::NonZeroU32;

use super::{MachineId, Param, ParamValue, StateId, Trigger};
use crate::AnimatorError;

/// One running copy of a shared [`Machine`](crate::Machine), which steers an
/// [`Animator`](crate::Animator).
///
/// It takes 40 bytes, and no heap for up to eight parameters and functions. Setting a parameter
/// to the value that it has costs nothing later, so a crowd can be set every step.
///
/// ```
/// # use tempora_core::FrameId;
/// # use tempora_state::{ClipDef, Clips, MachineDef, Machines, StateMachine};
/// # let (mut clips, mut machines) = (Clips::new(), Machines::new());
/// # clips.insert(ClipDef::new("idle", [FrameId(0)]))?;
/// let def = MachineDef::new("hero").number("speed").state("idle", "idle", []);
/// let hero = machines.insert(def, &clips)?;
/// let speed = machines.param::<f32>(hero, "speed")?;
///
/// let mut machine = StateMachine::new(hero);
/// machine.set(speed, 2.5)?;
/// assert_eq!(machine.get(speed)?, 2.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StateMachine {
    values: ParamStore,
    machine: MachineId,
    /// [`Self::NOT_BEGUN`] until first driven.
    state: u16,
    /// Whether anything that transitions depend on has changed since they were last tried.
    pub(crate) dirty: bool,
    /// Whether its state's clip takes over again when one that was played by hand completes.
    pub(crate) resumes: bool,
}

impl StateMachine {
    pub(super) const NOT_BEGUN: u16 = u16::MAX;

    /// A copy of `machine` with nothing set. It enters the initial state when first driven.
    pub const fn new(machine: MachineId) -> Self {
        Self {
            values: ParamStore::UNSET,
            machine,
            state: Self::NOT_BEGUN,
            dirty: true,
            resumes: false,
        }
    }

    /// The machine that this is a copy of.
    #[inline]
    pub const fn machine(&self) -> MachineId {
        self.machine
    }

    /// The state that it is in, or `None` before it is first driven.
    #[inline]
    pub fn state(&self) -> Option<StateId> {
        (self.state != Self::NOT_BEGUN).then_some(StateId::new(self.machine, self.state))
    }

    /// Sets a bool, number or direction. A direction of zero leaves the last one in place.
    ///
    /// # Errors
    /// If `param` is another machine's, or `value` is NaN or infinite.
    #[inline]
    pub fn set<T: ParamValue>(&mut self, param: Param<T>, value: T) -> Result<(), AnimatorError> {
        let index = self.index_of(param)?;
        let Some(bits) = value.encode(self.bits(index)) else {
            return Err(AnimatorError::NotFinite);
        };
        self.set_bits(index, bits);
        Ok(())
    }

    /// Reads a bool, number or direction. Unset is false or zero; a direction has length 1.
    ///
    /// # Errors
    /// If `param` is another machine's.
    #[inline]
    pub fn get<T: ParamValue>(&self, param: Param<T>) -> Result<T, AnimatorError> {
        Ok(T::decode(self.bits(self.index_of(param)?)))
    }

    /// Sets a trigger, until a transition takes it or it is reset.
    ///
    /// # Errors
    /// If `trigger` is another machine's.
    #[inline]
    pub fn trigger(&mut self, trigger: Param<Trigger>) -> Result<(), AnimatorError> {
        self.index_of(trigger).map(|index| self.set_bits(index, 1))
    }

    /// Withdraws a trigger.
    ///
    /// # Errors
    /// If `trigger` is another machine's.
    #[inline]
    pub fn reset_trigger(&mut self, trigger: Param<Trigger>) -> Result<(), AnimatorError> {
        self.index_of(trigger).map(|index| self.set_bits(index, 0))
    }

    /// Whether a trigger is set.
    ///
    /// # Errors
    /// If `trigger` is another machine's.
    #[inline]
    pub fn is_triggered(&self, trigger: Param<Trigger>) -> Result<bool, AnimatorError> {
        Ok(self.bits(self.index_of(trigger)?) != 0)
    }

    pub(crate) fn set_state(&mut self, state: StateId) {
        self.state = state.index;
        self.resumes = false;
        self.dirty = true;
    }

    #[inline]
    pub(super) fn bits(&self, index: u16) -> u32 {
        self.values.as_slice().get(usize::from(index)).map_or(0, |value| value.bits())
    }

    #[inline]
    pub(super) fn set_bits(&mut self, index: u16, bits: u32) {
        if self.bits(index) != bits {
            *self.values.make_room(usize::from(index)) = ParamBits::new(bits);
            self.dirty = true;
        }
    }

    #[inline]
    fn index_of<T>(&self, param: Param<T>) -> Result<u16, AnimatorError> {
        if param.machine == self.machine {
            Ok(param.index)
        } else {
            Err(AnimatorError::UnknownParam)
        }
    }
}

/// A parameter's bits, inverted. That leaves zero free to tell the forms of [`ParamStore`] apart,
/// which saves it a word.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ParamBits(NonZeroU32);

impl ParamBits {
    const UNSET: Self = Self(NonZeroU32::MAX);

    #[inline]
    fn new(bits: u32) -> Self {
        NonZeroU32::new(!bits).map_or(Self::UNSET, Self)
    }

    #[inline]
    fn bits(self) -> u32 {
        !self.0.get()
    }
}

impl fmt::Debug for ParamBits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.bits())
    }
}

/// An instance's values, by their index in the machine's layout. Any past the end are unset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum ParamStore {
    Inline([ParamBits; 8]),
    Spilled(Box<[ParamBits]>),
}

impl ParamStore {
    const UNSET: Self = Self::Inline([ParamBits::UNSET; 8]);

    #[inline]
    fn as_slice(&self) -> &[ParamBits] {
        match self {
            Self::Inline(values) => values,
            Self::Spilled(values) => values,
        }
    }

    #[inline]
    fn make_room(&mut self, index: usize) -> &mut ParamBits {
        if index >= self.as_slice().len() {
            self.spill(index + 1);
        }
        match self {
            Self::Inline(values) => &mut values[index],
            Self::Spilled(values) => &mut values[index],
        }
    }

    #[cold]
    fn spill(&mut self, at_least: usize) {
        let values = self.as_slice().iter().copied().chain(std::iter::repeat(ParamBits::UNSET));
        *self = Self::Spilled(values.take(at_least.next_power_of_two()).collect());
    }
}
