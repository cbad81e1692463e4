//! The core's exports to JavaScript, and its ports as the browser provides them.
