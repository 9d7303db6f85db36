//! Sprite sheet importers, RON files and hot reload for Tempora.
