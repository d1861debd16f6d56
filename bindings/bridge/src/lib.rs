//! What the Python and the JavaScript package share: the library's calls by name, with their
//! arguments and results as JSON. So both take the same options, and refuse the same mistakes.

mod arguments;
mod calls;
mod failure;
mod loading;
mod rating;
mod reply;

pub use arguments::Arguments;
pub use calls::{call, call_without_rules};
pub use failure::{Failure, reworded};
pub use loading::load;
pub use rating::{Puzzles, rate};
pub use reply::Reply;

/// Takes the results of a call, as they come.
pub type Each<'a, T> = &'a mut (dyn FnMut(T) -> Result<(), Failure> + Send);

/// The text of a file, in whatever encoding it was saved.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Failure> {
    Ok(sudolog::Input::read(name, bytes)?.text)
}
