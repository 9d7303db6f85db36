//! Clips and state machines as files describe them.

use glam::Vec2;
use tempora_core::{Name, Plays, Time};
use tempora_state::{ClipDirection, ParamKind};

use super::record::record;
use super::{Named, PlaysDoc, Value};

record! {
    /// A clip of any sheets' frames.
    pub struct ClipDoc {
        /// What it shows, before the direction is applied.
        frames: Vec<ClipFrameDoc>,
        /// The rate of frames that have no duration.
        fps: f64 = 12.0,
        /// The order that it plays in.
        direction: ClipDirection = ClipDirection::Forward,
        /// How many times it plays. Each leg of a ping-pong is one play.
        plays: PlaysDoc = PlaysDoc(Plays::Forever),
    }
}

record! {
    /// One frame of a clip, or a run of them that are treated alike.
    pub struct ClipFrameDoc or just frame {
        /// `walk_0`, `hero/walk_0`, `hero#3`, `hero#0-7`, or the name of a sheet of one frame.
        frame: Name,
        /// How long it is shown, in place of the clip's rate.
        duration: Option<Time> = None,
        /// How far from its usual place it is drawn.
        offset: Vec2 = Vec2::ZERO,
        /// The markers that fire each time it is entered.
        markers: Vec<Name> = Vec::new(),
    }
}

record! {
    /// A state machine.
    pub struct MachineDoc {
        /// The values that the host sets and conditions read.
        params: Named<ParamKind> = Named::new(),
        /// The state to begin in. The first by default.
        initial: Option<Name> = None,
        /// The sheet in which its clips' names are looked up first. An entity with a `clip_set` of
        /// its own plays that sheet's clips of the same names.
        clip_set: Option<Name> = None,
        /// The states.
        states: Named<StateDoc>,
        /// Transitions out of every state, tried before the state's own.
        any_state: Vec<TransitionDoc> = Vec::new(),
        /// Where an editor draws its graph. It has no effect on how the machine runs.
        graph: GraphDoc = GraphDoc::default(),
    }
}

record! {
    /// The places of a machine's nodes in a drawing of it. One that has none is placed for it.
    pub struct GraphDoc {
        /// The middle of each state, by its name.
        states: Named<Vec2> = Named::new(),
        /// The middle of the node that any-state transitions leave.
        any_state: Option<Vec2> = None,
    }
}

record! {
    /// A state of a machine.
    pub struct StateDoc or just clip {
        /// What it plays. With neither this nor `by`, the clip that has the state's name.
        clip: Option<Name> = None,
        /// The number or direction parameter that chooses among `clips`.
        by: Option<Name> = None,
        /// Each clip, after its threshold or the way that it faces.
        clips: Vec<(Value, Name)> = Vec::new(),
        /// Its ways out, in the order that they are tried.
        transitions: Vec<TransitionDoc> = Vec::new(),
    }
}

record! {
    /// A way into a state.
    pub struct TransitionDoc {
        /// The state that it leads to.
        to: Name,
        /// What must all hold: `grounded`, `not grounded`, `speed > 0.1`, or the host's `alert()`.
        when: Vec<String> = Vec::new(),
        /// Whether it is tried only as the clip finishes.
        on_finish: bool = false,
        /// The time in the clip at which it is tried.
        at: Option<Time> = None,
        /// How long the old frame takes to fade out.
        fade: Time = Time::ZERO,
        /// Whether the new clip starts at the old one's phase.
        keep_phase: bool = false,
        /// For an any-state transition, whether it is also tried in its own target.
        reenter: bool = false,
    }
}
