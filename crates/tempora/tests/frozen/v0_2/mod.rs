//! What came with version 2 of saved games.

mod saved_game;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
