//! What a game calls: single shapes and masks, a hitbox file without its art, and a world in motion.

mod lookup;
mod motion;
mod shapes;
