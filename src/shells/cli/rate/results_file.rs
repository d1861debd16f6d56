//! The file of `rate --output`, and picking up where an interrupted run left it.

use super::row::{self, CSV_HEADER, Mark};
use crate::shells::cli::arguments::Format;
use crate::shells::cli::{Failure, files};
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use sudolog_formats::input::Record;

/// No line of output is longer: a line of input, with every character escaped.
const MAX_LINE_BYTES: u64 = 1 << 20;
const NO_FILE: &str = "is not an ordinary file; without --output, results go to standard output";

pub struct ResultsFile {
    name: String,
    format: Format,
    reader: BufReader<File>,
    /// How many lines and bytes have been found to be right.
    lines: u64,
    length: u64,
    is_empty: bool,
}

impl ResultsFile {
    pub fn open(path: &Path, format: Format, resumes: bool) -> Result<ResultsFile, Failure> {
        let name = path.display().to_string();
        let refuse = |reason: &str| Err(Failure::Message(format!("`{name}` {reason}")));
        if name == "-" {
            return refuse(NO_FILE);
        }
        let opened = OpenOptions::new().read(true).append(true).create(true).open(path);
        let file = opened.map_err(|error| files::cannot_write(&name, &error))?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return refuse(NO_FILE);
        } else if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return refuse("is being written by another run");
        } else if metadata.len() > 0 && !resumes {
            return refuse("exists already; add --resume to go on with it, or choose another name");
        }
        let (reader, is_empty) = (BufReader::new(file), metadata.len() == 0);
        Ok(ResultsFile { name, format, reader, lines: 0, length: 0, is_empty })
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    pub fn pass_header(&mut self) -> Result<(), Failure> {
        if self.format == Format::Csv {
            match self.next_line()? {
                line if line == CSV_HEADER => self.accept(&line),
                line if CSV_HEADER.starts_with(&line) => {}
                _ => return Err(self.mismatch("is not the header")),
            }
        }
        Ok(())
    }

    /// The mark that the file has for the next record; `None` where its whole lines end.
    pub fn recall(&mut self, record: &Record) -> Result<Option<Mark>, Failure> {
        let line = self.next_line()?;
        let mismatch =
            || self.mismatch(&format!("is not the result for line {} of the input", record.line));
        if line.ends_with('\n') {
            let mark =
                row::read(self.format, record, &line.replace("\r\n", "\n")).ok_or_else(mismatch)?;
            self.accept(&line);
            return Ok(Some(mark));
        }
        // What is dropped must be the start of this record's line, and not someone's other file.
        let expected = row::write(self.format, record, &Mark::Rating(0), None);
        let sure = if self.format == Format::Json { 8 } else { record.text.len().min(16) };
        let shared = line.bytes().zip(expected.bytes()).take(sure);
        shared.into_iter().all(|(a, b)| a == b).then_some(None).ok_or_else(mismatch)
    }

    /// For when the input ends first.
    pub fn expect_end(&mut self) -> Result<(), Failure> {
        match self.next_line()?.is_empty() {
            true => Ok(()),
            false => Err(self.mismatch("comes after the last puzzle of the input")),
        }
    }

    /// Drops any part of a line, and hands the file over for the lines to come.
    pub fn into_sink(self) -> Result<File, Failure> {
        let mut file = self.reader.into_inner();
        file.set_len(self.length)?;
        if self.format == Format::Csv && self.length == 0 {
            file.write_all(CSV_HEADER.as_bytes())?;
        }
        Ok(file)
    }

    fn next_line(&mut self) -> Result<String, Failure> {
        let mut line = Vec::new();
        let read = self.reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
        read.map_err(|error| Failure::Message(files::cannot_read(&self.name, &error)))?;
        match line.len() as u64 {
            MAX_LINE_BYTES => Err(self.mismatch("is too long to be a result")),
            _ => Ok(String::from_utf8_lossy(&line).into_owned()),
        }
    }

    fn accept(&mut self, line: &str) {
        (self.lines, self.length) = (self.lines + 1, self.length + line.len() as u64);
    }

    fn mismatch(&self, fault: &str) -> Failure {
        Failure::Message(format!(
            "cannot resume: line {} of `{}` {fault}. Give the same input, --shard and --format as \
             before; the file is unchanged",
            self.lines + 1,
            self.name
        ))
    }
}
