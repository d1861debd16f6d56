fn main() -> std::process::ExitCode {
    sudolog::main()
}
