//! Fast, exact 2D animation for hecs.
