//! Tests of the importers, on files that the tests make.

mod art;
