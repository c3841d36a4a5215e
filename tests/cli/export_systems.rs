//! An export, called as the systems that import it call it.
