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

    explicit Archive(Supply supply);
    Archive(const Archive&) = delete;
    Archive& operator=(const Archive&) = delete;
    ~Archive();

    /// Its name, or none after the last. Folders and links end in a slash.
    Expected<std::optional<std::string>> nextMember();
    /// The member's next bytes, which are empty at its end.
    Expected<std::string_view> read();

private:
    tl::unexpected<Error> damage() const;

    Supply m_supply;
    ::archive* m_archive;
    int m_status = 0;
};

} // namespace tidemark
