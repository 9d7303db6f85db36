//! The keyboard and the pointer, as one frame sees them.

use glam::{Vec2, vec2};
use winit::event::{ElementState, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::PhysicalKey;

use super::key::{Button, Key, Switch};

/// Touchpads scroll in pixels and wheels in notches; this many of the first count as one of the second.
const PIXELS_PER_NOTCH: f32 = 40.0;

/// The state of the keyboard and the pointer, and what changed since the frame before.
///
/// A tap shorter than a frame is both [`pressed`](Self::pressed) and [`released`](Self::released) in
/// that frame, so none is missed. A window that loses the focus releases everything. The first finger
/// on a touch screen is the pointer, with its left button down.
///
/// [`press`](Self::press), [`release`](Self::release), [`set_pointer`](Self::set_pointer) and
/// [`scroll`](Self::scroll) feed it by hand, which lets a headless run play a script:
///
/// ```
/// use tempora::window::{Input, Key};
///
/// let mut input = Input::default();
/// input.press(Key::Right);
/// assert!(input.pressed(Key::Right));
/// assert_eq!(input.axis(Key::Left, Key::Right), 1.0);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Input {
    held: Vec<Switch>,
    pressed: Vec<Switch>,
    released: Vec<Switch>,
    /// The keys that were found down as the focus came, in this frame.
    found_down: Vec<Switch>,
    /// Those that then had one real press. It was a tap just after the focus came, unless more follow.
    maybe_tapped: Vec<Switch>,
    pointer: Option<Vec2>,
    /// The touch that is the pointer.
    finger: Option<u64>,
    wheel: Vec2,
}

impl Input {
    /// Whether a key or button is down.
    pub fn held(&self, switch: impl Into<Switch>) -> bool {
        self.held.contains(&switch.into())
    }

    /// Whether a key or button went down since the frame before. Auto-repeat does not count, and
    /// neither does a key that was down already when the window got the focus.
    pub fn pressed(&self, switch: impl Into<Switch>) -> bool {
        self.pressed.contains(&switch.into())
    }

    /// Whether a key or button came up since the frame before.
    pub fn released(&self, switch: impl Into<Switch>) -> bool {
        self.released.contains(&switch.into())
    }

    /// −1 while only `negative` is held, 1 while only `positive` is, and otherwise 0.
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(self.held(positive)) - f32::from(self.held(negative))
    }

    /// Where the pointer is, in pixels from the window's top left corner, or `None` if it is elsewhere.
    ///
    /// [`Stage::pointer_in_world`](super::Stage::pointer_in_world) gives the same point in the world.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// How far the wheel turned since the frame before, in notches. Away from the user is positive y.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// Puts a key or button down, unless it is already.
    pub fn press(&mut self, switch: impl Into<Switch>) {
        let switch = switch.into();
        if insert(&mut self.held, switch) {
            insert(&mut self.pressed, switch);
        }
    }

    /// Lets a key or button up, if it is down.
    pub fn release(&mut self, switch: impl Into<Switch>) {
        let switch = switch.into();
        if remove(&mut self.held, switch) {
            insert(&mut self.released, switch);
        }
    }

    /// Moves the pointer to a position in the window, or out of it.
    pub fn set_pointer(&mut self, position: Option<Vec2>) {
        self.pointer = position;
    }

    /// Turns the wheel by a number of notches.
    pub fn scroll(&mut self, notches: Vec2) {
        self.wheel += notches;
    }

    pub(super) fn end_frame(&mut self) {
        self.pressed.clear();
        self.released.clear();
        self.found_down.clear();
        self.wheel = Vec2::ZERO;
    }

    pub(super) fn handle(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                if let PhysicalKey::Code(code) = event.physical_key
                    && let Some(key) = Key::from_winit(code)
                {
                    match event.state {
                        ElementState::Pressed if is_synthetic => self.find_down(key.into()),
                        ElementState::Pressed if event.repeat => self.repeat(key.into()),
                        state => self.set(key.into(), state),
                    }
                }
            }
            WindowEvent::MouseInput { button, state, .. } => {
                if let Some(button) = Button::from_winit(button) {
                    self.set(button.into(), state);
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.set_pointer(Some(vec2(position.x as f32, position.y as f32)));
            }
            WindowEvent::CursorLeft { .. } => self.set_pointer(None),
            WindowEvent::Touch(touch) => self.touch(touch),
            WindowEvent::MouseWheel { delta, .. } => self.scroll(match delta {
                MouseScrollDelta::LineDelta(x, y) => vec2(x, y),
                MouseScrollDelta::PixelDelta(by) => {
                    vec2(by.x as f32, by.y as f32) / PIXELS_PER_NOTCH
                }
            }),
            // The releases will go to another window, which would leave these held for ever.
            WindowEvent::Focused(false) => {
                self.released.append(&mut self.held);
                self.maybe_tapped.clear();
                self.finger = None;
            }
            _ => {}
        }
    }

    /// The pointer stays where the finger left, so that a tap shorter than a frame has a place.
    fn touch(&mut self, Touch { id, phase, location, .. }: Touch) {
        if phase == TouchPhase::Started && self.finger.is_none() {
            self.finger = Some(id);
            self.press(Button::Left);
        }
        if self.finger == Some(id) {
            self.set_pointer(Some(vec2(location.x as f32, location.y as f32)));
            if matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled) {
                self.finger = None;
                self.release(Button::Left);
            }
        }
    }

    /// X11 and Windows make a press up for a key that is down as the focus comes. It was most likely
    /// pressed for another window.
    fn find_down(&mut self, key: Switch) {
        insert(&mut self.held, key);
        insert(&mut self.found_down, key);
    }

    fn repeat(&mut self, key: Switch) {
        insert(&mut self.held, key);
        remove(&mut self.maybe_tapped, key);
    }

    fn set(&mut self, switch: Switch, state: ElementState) {
        match state {
            // winit cannot tell the first repeat that a window gets from a press.
            ElementState::Pressed if remove(&mut self.found_down, switch) => {
                insert(&mut self.maybe_tapped, switch);
            }
            ElementState::Pressed => self.press(switch),
            ElementState::Released => {
                if remove(&mut self.maybe_tapped, switch) {
                    insert(&mut self.pressed, switch);
                }
                self.release(switch);
            }
        }
    }
}

/// Takes `switch` out of a set, and says whether it was there.
fn remove(set: &mut Vec<Switch>, switch: Switch) -> bool {
    set.iter().position(|&it| it == switch).map(|index| set.swap_remove(index)).is_some()
}

/// Adds `switch` to a set, and says whether it is new there.
fn insert(set: &mut Vec<Switch>, switch: Switch) -> bool {
    let is_new = !set.contains(&switch);
    if is_new {
        set.push(switch);
    }
    is_new
}
