//! Runs jobs in parallel, and returns their results in the order in which they were started.

use std::collections::VecDeque;
use std::thread::{self, JoinHandle};

/// A bounded queue of jobs, so that memory use does not grow with the input.
pub struct Jobs<T> {
    running: VecDeque<JoinHandle<T>>,
    limit: usize,
}

impl<T: Send + 'static> Jobs<T> {
    pub fn new(cores: usize) -> Self {
        // More jobs than cores keep the cores busy while a slow job blocks the head of the queue.
        Self { running: VecDeque::new(), limit: cores * 3 }
    }

    /// Starts a job. When the queue is full, waits for the oldest result and returns it.
    pub fn start(&mut self, job: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        self.running.push_back(thread::spawn(job));
        if self.running.len() > self.limit { self.finish_oldest() } else { None }
    }

    pub fn finish_oldest(&mut self) -> Option<T> {
        let oldest = self.running.pop_front()?;
        Some(oldest.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}
