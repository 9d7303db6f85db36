//! Sprite clips, markers and state machines as plain logic.
