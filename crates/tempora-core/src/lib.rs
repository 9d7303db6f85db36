//! Integer time, clocks, eases and colour for Tempora.
