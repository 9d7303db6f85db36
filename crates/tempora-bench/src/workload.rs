//! The list of workloads.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use tempora::hecs::World;
use tempora::schedule::Rayon;
use tempora::{Animations, Simd, Transform, UnknownName};

use crate::workloads::{
    Shuffler, clips, drawing, frames, horde, motions, numbers, schedule, snapshot,
    spawn_transforms, tweens,
};
use crate::{Motion, Result, Scenario, plain};

/// Builds a plain loop over a number of entities.
pub type PlainLoop = fn(usize) -> Box<dyn Scenario>;

/// How a workload is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The number of entities.
    pub entities: usize,
    /// The number of threads.
    pub threads: usize,
    /// The instruction set.
    pub simd: Simd,
}

macro_rules! workloads {
    ($($(#[doc = $doc:literal])+ $variant:ident $name:literal,)*) => {
        /// A kind of work to measure.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Workload {
            $($(#[doc = $doc])+ $variant,)*
        }

        impl Workload {
            /// Every workload.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name on the command line and in reports.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// What each entity has, in a sentence.
            pub fn description(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($($doc),+).trim_start(),)*
                }
            }
        }
    };
}

workloads! {
    /// An endless yoyo of its position, quad in-out, lasting 0.5 to 2 s.
    Uniform "uniform",
    /// The same, with one of the 31 eases at random.
    Mixed "mixed",
    /// As mixed, with each thousand neighbours sharing their ease.
    Grouped "grouped",
    /// As mixed, over 16 archetypes, with 1% moved or replaced between steps.
    Shuffled "shuffled",
    /// As mixed, spawned after as many entities were despawned in random order.
    Aged "aged",
    /// As mixed, begun after a short delay that is over.
    Delayed "delayed",
    /// One endless tween of its position, rotation and alpha.
    Fields "fields",
    /// An endless yoyo of 90 s.
    Long "long",
    /// An endless tween of its frame.
    Integers "integers",
    /// Four keys with their own eases and lengths, looping.
    Keyframes "keyframes",
    /// A spring under way, of any stiffness and all three damping regimes.
    Springs "springs",
    /// A spring whose goal the host moves at every step, through its handle.
    Follow "follow",
    /// As follow, with all the goals given in one call.
    Retarget "retarget",
    /// A spring, or one time in four a timed tween, that follows one of 1% that move as in mixed.
    Homing "homing",
    /// One of 16 curves, which it faces along.
    Paths "paths",
    /// A shake or a punch of its position.
    Shakes "shakes",
    /// An endless tween of its tint in Oklab.
    Colors "colors",
    /// An endless tween of its tint's RGB alone.
    Flashes "flashes",
    /// An endless tween of a quaternion in a component of the host's.
    Rotations "rotations",
    /// A one-shot tween of 0.25 to 0.75 s, each completion starting the next.
    Churn "churn",
    /// One tween started, through its first step.
    Start "start",
    /// A tween that is paused or in a long delay.
    Idle "idle",
    /// As uniform, on one entity in a thousand; reported per tween.
    Sparse "sparse",
    /// Its own instance of one shared, looping timeline of five tweens.
    Timelines "timelines",
    /// As timelines, with a second timeline on its rotation.
    Layered "layered",
    /// A loop of 8 frames at 12 fps, written to its sprite.
    Clips "clips",
    /// As clips, running backwards.
    Backwards "backwards",
    /// A machine of four states with markers, with 1% changing a parameter each step.
    Machines "machines",
    /// As machines, with each of four clip sets on a quarter of them.
    ClipSets "clip-sets",
    /// Per live particle: drag, spin, size and colour over life, through to instance data.
    Particles "particles",
    /// As particles, with a colour gradient and a size curve of four stops each.
    Gradients "gradients",
    /// As particles, joined into ribbons.
    Ribbons "ribbons",
    /// Per live particle: tinted one-shot bursts of ten, through to instance data.
    Bursts "bursts",
    /// An emitter: nine in ten idle, the rest with about five particles; through to instance data.
    Emitters "emitters",
    /// As mixed and clips, then culling, sorting by y and filling instances.
    Frame "frame",
    /// As frame, spawned after as many entities were despawned in random order.
    FrameAged "frame-aged",
    /// As clips, standing still with one in a hundred in view, through to instance data.
    FrameWide "frame-wide",
    /// A sprite that never changes, in view and sorted by y.
    FrameStill "frame-still",
    /// Per sprite: as frame, with two children each, spawned level by level.
    FrameTrees "frame-trees",
    /// As frame-trees, with the visual offset of each root shaking.
    FrameOffsets "frame-offsets",
    /// As frame, with a flash, an outline and a dissolve on every sprite.
    FrameEffects "frame-effects",
    /// As frame, with every sprite a nine-slice panel.
    FramePanels "frame-panels",
    /// As frame, recorded before the step and drawn halfway through it.
    FrameSmooth "frame-smooth",
    /// As frame, with a camera mask on every sprite that leaves half of them out.
    FrameMasks "frame-masks",
    /// As frame, with every sprite in screen space.
    FrameScreen "frame-screen",
    /// As frame, halfway through a solid cross-fade.
    FrameFades "frame-fades",
    /// As frame-trees, with the children inheriting everything.
    FrameInherit "frame-inherit",
    /// As clips, with every second entity in a socket of the one before.
    Sockets "sockets",
    /// A label of one to four digits that rises, fades and is replaced each second. Plain is a sprite a digit.
    Numbers "numbers",
    /// Per enemy: a game's whole frame, with machines, shadows, hit effects, deaths and pickups.
    Horde "horde",
    /// As horde, with clip sets, weapons in sockets, flashes, dissolves, bursts and outlined labels.
    HordeStyled "horde-styled",
    /// As frame, timing only the upload, submission and drawing of its list. Runs only when named.
    Gpu "gpu",
    /// As mixed, saved and restored in memory.
    Snapshot "snapshot",
    /// Per system: 100 nearly empty systems.
    Schedule "schedule",
}

impl Workload {
    /// Every workload that needs no GPU adapter.
    pub fn portable() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&workload| workload != Self::Gpu)
    }

    /// Sets the workload up, to run on `threads` threads.
    ///
    /// # Errors
    /// If the threads cannot be started, or the library refuses a call.
    pub fn build(self, entities: usize, threads: usize) -> Result<Box<dyn Scenario>> {
        self.build_for(Setup { entities, threads, simd: Simd::detect() })
    }

    /// Sets the workload up, with an instruction set of the caller's choice.
    ///
    /// # Errors
    /// If the threads cannot be started, or the library refuses a call.
    pub fn build_for(self, Setup { entities, threads, simd }: Setup) -> Result<Box<dyn Scenario>> {
        use motions::{Retargeting, bare, each, with_attitude, with_sprite};

        let executor = Rayon::with_threads(threads)?;
        let mut anim = Animations::with_executor(Arc::new(executor.clone()));
        anim.set_simd(simd);
        match self {
            Self::Uniform => Ok(Box::new(tweens::yoyos(anim, entities, 1, Motion::uniform)?)),
            Self::Mixed => Ok(Box::new(tweens::yoyos(anim, entities, 1, Motion::mixed)?)),
            Self::Grouped => Ok(Box::new(tweens::yoyos(anim, entities, 1, Motion::grouped)?)),
            Self::Shuffled => tweens::shuffled(anim, entities),
            Self::Aged => tweens::aged(anim, entities),
            Self::Delayed => each(anim, entities, bare, motions::delayed),
            Self::Fields => each(anim, entities, with_sprite, motions::fields),
            Self::Long => each(anim, entities, bare, motions::long),
            Self::Integers => each(anim, entities, with_sprite, motions::integers),
            Self::Keyframes => each(anim, entities, bare, motions::keyframes),
            Self::Springs => each(anim, entities, bare, motions::springs),
            Self::Follow => motions::follow(anim, entities, Retargeting::OneByOne),
            Self::Retarget => motions::follow(anim, entities, Retargeting::InOneCall),
            Self::Homing => motions::homing(anim, entities),
            Self::Paths => motions::paths(anim, entities),
            Self::Shakes => each(anim, entities, bare, motions::shakes),
            Self::Colors => each(anim, entities, with_sprite, motions::colors),
            Self::Rotations => each(anim, entities, with_attitude, motions::rotations),
            Self::Churn => tweens::churn(anim, entities),
            Self::Start => Ok(tweens::start(anim, entities)),
            Self::Idle => tweens::idle(anim, entities),
            Self::Sparse => {
                Ok(Box::new(tweens::yoyos(anim, entities, tweens::SPARSE_ONE_IN, Motion::uniform)?))
            }
            Self::Timelines => tweens::timelines(anim, entities),
            Self::Layered => tweens::layered(anim, entities),
            Self::Clips => clips::clips(anim, entities),
            Self::Machines => clips::machines(anim, entities),
            Self::Particles => drawing::particles(anim, entities),
            Self::Gradients => drawing::gradients(anim, entities),
            Self::Ribbons => drawing::ribbons(anim, entities),
            Self::Bursts => drawing::bursts(anim, entities),
            Self::Emitters => drawing::emitters(anim, entities),
            Self::Frame => frames::frame(anim, entities),
            Self::FrameAged => frames::aged(anim, entities),
            Self::FrameWide => frames::wide(anim, entities),
            Self::FrameStill => frames::still(anim, entities),
            Self::FrameTrees => frames::trees(anim, entities),
            Self::Flashes => each(anim, entities, with_sprite, motions::flashes),
            Self::ClipSets => clips::clip_sets(anim, entities),
            Self::Sockets => clips::sockets(anim, entities),
            Self::FrameInherit => frames::inheriting(anim, entities),
            Self::Backwards => clips::backwards(anim, entities),
            Self::FrameFades => frames::fades(anim, entities),
            Self::FrameOffsets => frames::offsets(anim, entities),
            Self::FrameEffects => frames::effects(anim, entities),
            Self::FramePanels => frames::panels(anim, entities),
            Self::FrameSmooth => frames::smooth(anim, entities),
            Self::FrameMasks => frames::masks(anim, entities),
            Self::FrameScreen => frames::on_screen(anim, entities),
            Self::Numbers => numbers::labels(anim, entities),
            Self::Horde => horde::basic(anim, entities),
            Self::HordeStyled => horde::styled(anim, entities),
            #[cfg(feature = "gpu")]
            Self::Gpu => crate::workloads::gpu::rendered(anim, entities),
            #[cfg(not(feature = "gpu"))]
            Self::Gpu => Err("this program was built without tempora-bench's feature `gpu`".into()),
            Self::Snapshot => snapshot::round_trip(anim, entities),
            Self::Schedule => Ok(schedule::systems(executor, entities)),
        }
    }

    /// The loop that a hecs user would write for the same work, where there is an obvious one.
    pub fn plain_loop(self) -> Option<PlainLoop> {
        match self {
            Self::Uniform => Some(plain::uniform),
            Self::Grouped => Some(|entities| plain::tweens(entities, Motion::grouped)),
            Self::Mixed => Some(|entities| plain::tweens(entities, Motion::mixed)),
            Self::Shuffled => Some(plain::shuffled),
            Self::Aged => Some(plain::aged),
            Self::Keyframes => Some(plain::keyframes),
            Self::Springs => Some(plain::springs),
            Self::Clips => Some(plain::clips),
            Self::Numbers => Some(numbers::sprites),
            Self::Horde => Some(horde::plain),
            _ => None,
        }
    }

    /// Whether it is another kind of tweening, whose cost is given as a multiple of `mixed`'s.
    pub fn is_compared_with_mixed(self) -> bool {
        (Self::Delayed..=Self::Rotations).contains(&self)
            || matches!(self, Self::Timelines | Self::Layered)
    }

    /// The number of entities that it is measured on unless another is asked for.
    pub fn usual_entities(self) -> usize {
        match self {
            Self::Numbers => 5_000,
            Self::Horde | Self::HordeStyled => 20_000,
            _ => 100_000,
        }
    }

    /// How many things a step's time is divided by.
    pub fn units(self, entities: usize) -> usize {
        match self {
            Self::Sparse => entities.div_ceil(tweens::SPARSE_ONE_IN),
            Self::Schedule => schedule::SYSTEMS,
            _ => entities,
        }
    }

    /// The workload's world as it would be with no animation, whose memory is not counted.
    pub(crate) fn bare_world(self, entities: usize) -> World {
        let mut world = World::new();
        match self {
            Self::Particles | Self::Gradients | Self::Ribbons | Self::Bursts => {}
            Self::Shuffled => {
                drop(Shuffler::spawn(&mut world, entities, |_| (Transform::IDENTITY,)));
            }
            Self::Fields
            | Self::Integers
            | Self::Colors
            | Self::Clips
            | Self::Machines
            | Self::Frame
            | Self::FrameAged
            | Self::FrameWide
            | Self::FrameStill
            | Self::FrameTrees
            | Self::Flashes
            | Self::ClipSets
            | Self::Sockets
            | Self::FrameInherit
            | Self::Backwards
            | Self::FrameFades
            | Self::FrameOffsets
            | Self::FrameMasks
            | Self::FrameScreen
            | Self::FrameSmooth
            | Self::FramePanels
            | Self::FrameEffects
            | Self::Numbers
            | Self::Horde
            | Self::HordeStyled
            | Self::Gpu => {
                drop(world.spawn_batch((0..entities).map(|_| motions::with_sprite())));
            }
            Self::Rotations => {
                drop(world.spawn_batch((0..entities).map(|_| motions::with_attitude())));
            }
            _ => drop(spawn_transforms(&mut world, entities)),
        }
        world
    }
}

impl FromStr for Workload {
    type Err = UnknownName;

    fn from_str(name: &str) -> std::result::Result<Self, UnknownName> {
        let found = Self::ALL.iter().copied().find(|workload| workload.name() == name);
        found.ok_or_else(|| {
            UnknownName::new("workload", name, Self::ALL.iter().map(|workload| workload.name()))
        })
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Workload {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
