#pragma once

#include "exchange/export/notes.h"
#include "model/raw_batch.h"
#include "model/scenario.h"
#include "values/field_value.h"

namespace tidemark::exporting {

/// What the start of an input shows of the things that Tidemark guesses and other engines must be told.
struct InputSample {
    struct FirstValue {
        FieldKind kind = FieldKind::Missing;
        std::string text;
    };

    /// Empty for an input that cannot be read twice.
    RawBatch records;
    bool isComplete = false;
    /// Never `Guess`.
    RecordFormat format = RecordFormat::JsonLines;
    std::string recordsPath;
    CsvLayout csv;
    bool isWindows1252 = false;

    /// The first value of the field that is not null.
    FirstValue firstValue(const std::string& field) const;
    /// Whether a record has a field of exactly this name, so that it is no path.
    bool hasMember(const std::string& name) const;
    /// As set, or else as the first number shows; `Guess` if there is none.
    TimeUnit unitOf(const std::string& field, TimeUnit set) const;
};

/// Never connects. It notes a file that cannot be read.
InputSample sampleOf(const InputSettings& input, std::size_t index, Notes& notes);

/// The absolute path of a file input, or else that of a file to save the input's records in.
std::string fileOrStandIn(const InputSettings& input);

/// Notes that the file of `fileOrStandIn` is read instead of the input.
void noteStandIn(const InputSettings& input, std::size_t index, Notes& notes);

} // namespace tidemark::exporting
