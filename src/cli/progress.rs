//! A progress bar that shows on a terminal only, and only once the work has proved long.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner gets no bar, which would only flicker.
const DELAY: Duration = Duration::from_millis(400);

pub struct Bar {
    bar: ProgressBar,
    done: AtomicU64,
}

impl Bar {
    pub fn new(hidden: bool) -> Self {
        let target = if hidden {
            ProgressDrawTarget::hidden()
        } else {
            ProgressDrawTarget::stderr()
        };
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Self {
            bar: ProgressBar::with_draw_target(None, target).with_style(style),
            done: AtomicU64::new(0),
        }
    }

    /// One more of `total` is done.
    pub fn step(&self, total: usize) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        if self.bar.elapsed() > DELAY {
            self.bar.update(|state| {
                state.set_len(done.max(total as u64));
                state.set_pos(done);
            });
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        // A bar that never showed has nothing to clear.
        if self.bar.length().is_some() {
            self.bar.finish_and_clear();
        }
    }
}
