//! What a person wrote is kept, and nothing is passed over in silence.
