//! The teacher's page of the class, in a browser.
