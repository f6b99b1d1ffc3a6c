#pragma once

#include "model/error.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>

struct archive;

namespace tidemark {

/// Reads the members of a zip or tar archive as they are stored. Bytes that are only packed, with zstd, bzip2, xz or
/// lz4, or not at all, are one member without a name.
class Archive {
public:
    /// Gives the next bytes, which are empty at the end.
    using Supply = std::function<std::string_view()>;

    /// `OneStream` is never taken for an archive, whatever its bytes look like.
    enum class Content { Any, OneStream };

    explicit Archive(Supply supply, Content content = Content::Any);
    /// Reads a zip file by the directory at its end. Only that has the sizes of members that were written to a pipe,
    /// and shows that none is missing.
    explicit Archive(const std::string& zipPath);
    Archive(const Archive&) = delete;
    Archive& operator=(const Archive&) = delete;
    ~Archive();

    /// Its name, or none after the last. Folders and links end in a slash.
    Expected<std::optional<std::string>> nextMember();
    /// The member's next bytes, which are empty at its end.
    Expected<std::string_view> read();
    /// How far into its file or its supply it has come.
    std::int64_t position() const;

private:
    tl::unexpected<Error> damage() const;

    Supply m_supply;
    ::archive* m_archive;
    int m_status = 0;
};

} // namespace tidemark
