//! Frozen at version 0.2. Do not edit: see `../README.md`.

mod assets;
mod clips;
mod documents;
mod drawing;
mod effects;
mod embedding;
mod labels;
mod rollback;
mod saved_game;
mod scheduler;
mod screen;
mod timelines;
mod tweens;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
