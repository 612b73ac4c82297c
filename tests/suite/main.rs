//! Every integration test, in one program so that it links once.

mod bounds;
mod collisions;
mod corpus;
mod grid_search;
mod play;
mod shapes;
mod support;
mod validity;
