//! Timestamped signals to wait, ready or timed out.
