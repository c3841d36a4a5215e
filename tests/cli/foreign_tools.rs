//! Other tools' files are judged as those tools judge them.
