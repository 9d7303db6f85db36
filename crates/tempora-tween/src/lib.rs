//! Tweens, springs and timelines for fields of any hecs component.
