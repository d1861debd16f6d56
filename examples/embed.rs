//! Uses sudolog as a library. Run it as `cargo run --release --example embed`.

use sudolog::{Error, Rules, Status};

fn main() -> Result<(), Error> {
    let loader = Rules::loader().text("wing.rules", include_str!("wing.rules"));

    let wing = loader.clone().load()?;
    for proof in wing.prove()? {
        println!("{}", proof.summary);
    }
    for step in wing.matches(include_str!("wing.txt"))? {
        println!("{}", step.text);
    }
    println!("{}", wing.solve(include_str!("wing.txt"))?.message);

    let puzzles: Vec<&str> =
        include_str!("collection.txt").lines().filter(|line| !line.starts_with('#')).collect();
    for theory in ["basics", "basics, my-wing"] {
        let ratings = loader.clone().theory(theory).load()?.rate(&puzzles)?;
        let solved = ratings.iter().flatten().filter(|rating| rating.status == Status::Solved);
        println!("{theory}: {} of {} solved", solved.count(), puzzles.len());
    }
    Ok(())
}
