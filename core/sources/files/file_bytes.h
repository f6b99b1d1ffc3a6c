#pragma once

#include "model/error.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace tidemark {

/// The content of one file on disk, as streams of bytes: the members of an archive, or else one stream without a name.
class FileBytes {
public:
    /// A Parquet file gives its rows as JSON lines.
    static Expected<std::unique_ptr<FileBytes>> open(const std::string& path, bool mayBePackedBinary);
    virtual ~FileBytes() = default;

    /// The name of the next stream, or none after the last.
    virtual Expected<std::optional<std::string>> nextStream() {
        return std::exchange(m_hasBegun, true) ? std::nullopt : std::optional<std::string>("");
    }
    /// The stream's next bytes, which are valid until the next call, and empty at its end.
    virtual Expected<std::string_view> read() = 0;
    /// How much of the file has been read.
    virtual std::int64_t position() const = 0;

private:
    bool m_hasBegun = false;
};

/// Runs duckdb on the file.
Expected<std::unique_ptr<FileBytes>> openParquet(const std::string& path);

/// Fills the start of `buffer`. Empty at the end.
Expected<std::string_view> readSome(int descriptor, std::string& buffer);

} // namespace tidemark
