//! The three programs that people use. Each is a thin shell over the public interface.

#[cfg(feature = "shells")]
pub mod cli;
pub mod jobs;
#[cfg(feature = "shells")]
mod lsp;
#[cfg(feature = "shells")]
mod studio;
