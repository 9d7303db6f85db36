//! Snapshots, checksums, saved games, and the same bits everywhere.

mod damage;
mod determinism;
mod listeners;
mod rollback;
mod saving;
mod scene;
mod soak;
mod updates;
