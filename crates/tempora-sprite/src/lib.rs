//! Sprites, animators, particles, parallax and draw lists for hecs, with no GPU.
