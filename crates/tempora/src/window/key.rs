//! Keys and pointer buttons, and their translation from winit's.

use winit::event::MouseButton;
use winit::keyboard::KeyCode;

/// Declares [`Key`] and its translation from one table, so that the two cannot drift apart.
macro_rules! keys {
    ($($key:ident = $code:pat,)*) => {
        /// A key, by its place on a US keyboard: `W`, `A`, `S` and `D` form a cross on every layout.
        ///
        /// The left and right `Shift`, `Control`, `Alt` and `Super` count as one key each, and the
        /// number pad's keys as their twins on the main block.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The `", stringify!($key), "` key.")] $key,)*
        }

        impl Key {
            pub(super) fn from_winit(code: KeyCode) -> Option<Self> {
                use KeyCode::*;
                match code {
                    $($code => Some(Self::$key),)*
                    _ => None,
                }
            }
        }
    };
}

keys! {
    A = KeyA, B = KeyB, C = KeyC, D = KeyD, E = KeyE, F = KeyF, G = KeyG, H = KeyH, I = KeyI,
    J = KeyJ, K = KeyK, L = KeyL, M = KeyM, N = KeyN, O = KeyO, P = KeyP, Q = KeyQ, R = KeyR,
    S = KeyS, T = KeyT, U = KeyU, V = KeyV, W = KeyW, X = KeyX, Y = KeyY, Z = KeyZ,
    Digit0 = Digit0 | Numpad0, Digit1 = Digit1 | Numpad1, Digit2 = Digit2 | Numpad2,
    Digit3 = Digit3 | Numpad3, Digit4 = Digit4 | Numpad4, Digit5 = Digit5 | Numpad5,
    Digit6 = Digit6 | Numpad6, Digit7 = Digit7 | Numpad7, Digit8 = Digit8 | Numpad8,
    Digit9 = Digit9 | Numpad9,
    F1 = F1, F2 = F2, F3 = F3, F4 = F4, F5 = F5, F6 = F6,
    F7 = F7, F8 = F8, F9 = F9, F10 = F10, F11 = F11, F12 = F12,
    Left = ArrowLeft, Right = ArrowRight, Up = ArrowUp, Down = ArrowDown,
    Space = Space, Enter = Enter | NumpadEnter, Escape = Escape, Tab = Tab, Backspace = Backspace,
    Insert = Insert, Delete = Delete, Home = Home, End = End, PageUp = PageUp, PageDown = PageDown,
    Shift = ShiftLeft | ShiftRight, Control = ControlLeft | ControlRight,
    Alt = AltLeft | AltRight, Super = SuperLeft | SuperRight,
    Minus = Minus | NumpadSubtract, Equal = Equal | NumpadAdd, Comma = Comma,
    Period = Period | NumpadDecimal, Slash = Slash | NumpadDivide, Backslash = Backslash,
    Semicolon = Semicolon, Quote = Quote, Backquote = Backquote,
    BracketLeft = BracketLeft, BracketRight = BracketRight,
}

/// A button of the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Button {
    /// The primary button.
    Left,
    /// The secondary button.
    Right,
    /// The wheel's button.
    Middle,
    /// The side button that goes back in a browser.
    Back,
    /// The side button that goes forward in a browser.
    Forward,
}

impl Button {
    pub(super) fn from_winit(button: MouseButton) -> Option<Self> {
        match button {
            MouseButton::Left => Some(Self::Left),
            MouseButton::Right => Some(Self::Right),
            MouseButton::Middle => Some(Self::Middle),
            MouseButton::Back => Some(Self::Back),
            MouseButton::Forward => Some(Self::Forward),
            MouseButton::Other(_) => None,
        }
    }
}

/// Anything that is either up or down. [`Key`] and [`Button`] convert into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Switch {
    /// A key.
    Key(Key),
    /// A button of the pointer.
    Button(Button),
}

impl From<Key> for Switch {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<Button> for Switch {
    fn from(button: Button) -> Self {
        Self::Button(button)
    }
}
