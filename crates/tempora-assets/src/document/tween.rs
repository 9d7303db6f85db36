//! Tweens and timelines as files describe them.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tempora_core::{ColorSpace, Name, Plays, Time};

use super::record::record;
use super::{PlaysDoc, Value, Vary};

record! {
    /// A change of one field over time.
    ///
    /// It has one motion: `to`, `from`, both of those, `by`, `keyframes`, `path`, `shake` or `punch`.
    pub struct TweenDoc {
        /// In a timeline, its position. After everything so far by default.
        at: Option<Name> = None,
        /// In a timeline, the entry whose entities it moves. The one that plays it by default.
        target: Option<Name> = None,
        /// The registered name of what it changes.
        field: Name,
        /// Where it starts.
        from: Option<Vary<Value>> = None,
        /// Where it ends.
        to: Option<Vary<Value>> = None,
        /// How far it goes.
        by: Option<Vary<Value>> = None,
        /// The values that it goes through, which set its duration.
        keyframes: Vec<KeyframeDoc> = Vec::new(),
        /// The curve that it goes along.
        path: Option<PathDoc> = None,
        /// The size of a shake.
        shake: Option<Vary<Value>> = None,
        /// The size of a punch.
        punch: Option<Vary<Value>> = None,
        /// Goes to `to` on a spring, which sets its duration.
        spring: Option<SpringDoc> = None,
        /// With a path, the angle field that faces along it.
        facing: Option<Name> = None,
        /// Swings a second of a shake or a punch.
        frequency: Option<f32> = None,
        /// The length of one play. The timeline's default, if it has one.
        duration: Option<Vary<Time>> = None,
        /// A built-in, CSS or registered ease. Linear by default, or the timeline's.
        ease: Option<Vary<Name>> = None,
        /// How long it waits before it begins.
        delay: Vary<Time> = Vary::One(Time::ZERO),
        /// Whether it shows its `from` while it waits.
        hold_start: bool = false,
        /// How far in it begins. Not for use in a timeline.
        offset: Vary<Time> = Vary::One(Time::ZERO),
        /// Spreads the starts of an entry's copies over time.
        stagger: Option<StaggerDoc> = None,
        /// How many times it plays. Each leg of a yoyo is one play.
        plays: PlaysDoc = PlaysDoc(Plays::ONCE),
        /// Whether every second play runs backwards.
        yoyo: bool = false,
        /// Makes it a yoyo that returns with the ease that it went out with.
        yoyo_same_curve: bool = false,
        /// How long it holds between plays.
        repeat_delay: Vary<Time> = Vary::One(Time::ZERO),
        /// Whether each play of a `by` starts where the last ended.
        accumulate: bool = false,
        /// Whether its values are offsets that lie on top of the field.
        additive: bool = false,
        /// How fast its time runs.
        speed: Vary<f64> = Vary::One(1.0),
        /// Which way round an angle goes. As a plain number by default.
        turn: Option<TurnDoc> = None,
        /// Where a colour is mixed.
        color_space: ColorSpace = ColorSpace::Srgb,
    }
}

record! {
    /// A value on a tween's way, and how to get there.
    pub struct KeyframeDoc {
        /// The value.
        to: Vary<Value>,
        /// How long it takes from the key before. With none, it jumps.
        duration: Time = Time::ZERO,
        /// The ease of that stretch. Linear by default.
        ease: Option<Name> = None,
    }
}

/// A curve to move along at constant speed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PathDoc {
    /// Straight lines through points.
    Polyline(Vec<Vec2>),
    /// A start, then two control points and an end for each cubic curve.
    Bezier(Vec<Vec2>),
    /// A smooth curve through points.
    CatmullRom(Vec<Vec2>),
}

record! {
    /// A spring: `duration` and `bounce`, or else `stiffness` and `damping`.
    pub struct SpringDoc {
        /// About how long it takes.
        duration: Option<Time> = None,
        /// Between -1 and 1. At 0, the default, it does not overshoot.
        bounce: Option<f64> = None,
        /// The force per unit of distance.
        stiffness: Option<f64> = None,
        /// The force per unit of velocity.
        damping: Option<f64> = None,
    }
}

record! {
    /// How much later each copy starts than the one before.
    pub struct StaggerDoc or just each {
        /// The time between neighbours.
        each: Time,
        /// Which copy starts first.
        origin: OriginDoc = OriginDoc::First,
        /// Takes the copies as rows of this many, and goes by distance.
        columns: Option<u32> = None,
    }
}

/// Which copy a stagger starts from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum OriginDoc {
    /// The first.
    First,
    /// The last.
    Last,
    /// Those nearest the middle.
    Center,
    /// The one with this index.
    Index(usize),
    /// They start in an order shuffled with this seed.
    Random(u64),
}

/// Which way round an angle goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TurnDoc {
    /// The shorter way.
    Shortest,
    /// Growing, by less than a turn.
    Clockwise,
    /// Shrinking, by less than a turn.
    Anticlockwise,
}

record! {
    /// A timeline, or a group of steps within one.
    pub struct TimelineDoc {
        /// For a group, its position in its parent.
        at: Option<Name> = None,
        /// The target of the steps inside that name none.
        target: Option<Name> = None,
        /// The duration of the tweens inside that have none.
        default_duration: Option<Time> = None,
        /// The ease of the tweens inside that have none.
        default_ease: Option<Name> = None,
        /// How many times it plays.
        plays: PlaysDoc = PlaysDoc(Plays::ONCE),
        /// Whether every second play runs backwards.
        yoyo: bool = false,
        /// How long it holds between plays.
        repeat_delay: Time = Time::ZERO,
        /// What happens.
        steps: Vec<Step>,
    }
}

/// One thing in a timeline. Its `at` is a position such as `1.5s`, `<`, `+=200ms` or `hit-=1s`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Step {
    /// Changes a field.
    Tween(Box<TweenDoc>),
    /// Takes time and does nothing.
    Wait(WaitStep),
    /// Raises an event with a name.
    Call(NameStep),
    /// Names its position, for later steps and for seeking.
    Label(NameStep),
    /// Plays a clip on an animator.
    Play(PlayStep),
    /// Bursts particles from an emitter.
    Burst(BurstStep),
    /// Steps that follow each other.
    Sequence(TimelineDoc),
    /// Steps that start together.
    Together(TimelineDoc),
    /// Another of the document's timelines, by name.
    Timeline(NameStep),
    /// Sets a state machine's parameter.
    SetParam(SetParamStep),
    /// Fires a state machine's trigger.
    Trigger(TriggerStep),
    /// Puts a state machine in a state.
    Enter(EnterStep),
}

record! {
    /// A [`Step::Wait`].
    pub struct WaitStep or just duration {
        /// Its position.
        at: Option<Name> = None,
        /// How long it takes.
        duration: Time,
    }
}

record! {
    /// A [`Step::Call`], [`Step::Label`] or [`Step::Timeline`].
    pub struct NameStep or just name {
        /// Its position.
        at: Option<Name> = None,
        /// The name of the event, label or timeline.
        name: Name,
    }
}

record! {
    /// A [`Step::Play`].
    pub struct PlayStep or just clip {
        /// Its position.
        at: Option<Name> = None,
        /// The entry that has the animator.
        target: Option<Name> = None,
        /// The clip to play.
        clip: Name,
        /// Whether it runs from its end to its start.
        backwards: bool = false,
        /// Whether a state machine plays its own clip again once this one completes.
        then_resume: bool = false,
    }
}

record! {
    /// A [`Step::Burst`].
    pub struct BurstStep {
        /// Its position.
        at: Option<Name> = None,
        /// The entry that has the emitter.
        target: Option<Name> = None,
        /// The emitter's name.
        emitter: Name,
        /// How many particles.
        count: u32,
    }
}

record! {
    /// Starts a timeline.
    pub struct PlaybackDoc or just timeline {
        /// Its name.
        timeline: Name,
        /// How far in it begins.
        offset: Vary<Time> = Vary::One(Time::ZERO),
        /// How fast its time runs.
        speed: Vary<f64> = Vary::One(1.0),
        /// The clock that it follows. Its entity's by default.
        group: Option<Name> = None,
        /// Whether it begins paused.
        paused: bool = false,
    }
}

record! {
    /// A [`Step::SetParam`].
    pub struct SetParamStep {
        /// Its position.
        at: Option<Name> = None,
        /// The entry that has the state machine.
        target: Option<Name> = None,
        /// The parameter's name.
        param: Name,
        /// A bool, a number or a direction.
        value: Value,
    }
}

record! {
    /// A [`Step::Trigger`].
    pub struct TriggerStep or just param {
        /// Its position.
        at: Option<Name> = None,
        /// The entry that has the state machine.
        target: Option<Name> = None,
        /// The trigger's name.
        param: Name,
    }
}

record! {
    /// A [`Step::Enter`].
    pub struct EnterStep or just state {
        /// Its position.
        at: Option<Name> = None,
        /// The entry that has the state machine.
        target: Option<Name> = None,
        /// The state's name.
        state: Name,
    }
}
