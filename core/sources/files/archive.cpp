#include "sources/files/archive.h"

#include "formats/output/escaping.h"
#include "model/text.h"

#include <archive.h>
#include <archive_entry.h>

namespace tidemark {

Archive::Archive(Supply supply, Content content) : m_supply(std::move(supply)), m_archive(archive_read_new()) {
    // Each by name, since the library would start a program for some of the others.
    for (const auto support :
         {archive_read_support_filter_zstd, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
          archive_read_support_filter_lz4, archive_read_support_format_raw, archive_read_support_format_empty})
        support(m_archive);
    if (content == Content::Any) {
        archive_read_support_format_tar(m_archive);
        archive_read_support_format_zip_streamable(m_archive);
        // Otherwise a header that was wiped would pass for the end.
        archive_read_set_format_option(m_archive, "tar", "read_concatenated_archives", "1");
    }
    const auto supplyBytes = [](archive*, void* self, const void** buffer) -> la_ssize_t {
        const std::string_view bytes = static_cast<Archive*>(self)->m_supply();
        *buffer = bytes.data();
        return std::ssize(bytes);
    };
    m_status = archive_read_open(m_archive, this, nullptr, supplyBytes, nullptr);
}

Archive::Archive(const std::string& zipPath) : m_archive(archive_read_new()) {
    constexpr std::size_t kBlockBytes = std::size_t{64} << 10;
    archive_read_support_format_zip_seekable(m_archive);
    m_status = archive_read_open_filename(m_archive, zipPath.c_str(), kBlockBytes);
}

Archive::~Archive() {
    archive_read_free(m_archive);
}

Expected<std::optional<std::string>> Archive::nextMember() {
    archive_entry* entry = nullptr;
    if (m_status >= ARCHIVE_WARN)
        m_status = archive_read_next_header(m_archive, &entry);
    // A tar file ends in blocks of zeros, but the library also takes it for the end if nothing follows a member.
    if (m_status == ARCHIVE_EOF && (archive_format(m_archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
        archive_filter_bytes(m_archive, 0) == archive_read_header_position(m_archive))
        return failure("it is cut short: the mark that ends a tar archive is missing");
    if (m_status == ARCHIVE_EOF)
        return std::nullopt;
    // A retry would pass over a member whose header is damaged.
    if (m_status < ARCHIVE_WARN || m_status == ARCHIVE_RETRY || entry == nullptr)
        return damage();
    if (archive_format(m_archive) == ARCHIVE_FORMAT_RAW)
        return "";
    const char* name = archive_entry_pathname(entry);
    return spellBytes(name != nullptr ? name : "unnamed") + (archive_entry_filetype(entry) == AE_IFREG ? "" : "/");
}

Expected<std::string_view> Archive::read() {
    const void* bytes = nullptr;
    std::size_t size = 0;
    la_int64_t offset = 0;
    int status = ARCHIVE_OK;
    while (status == ARCHIVE_OK && size == 0)
        status = archive_read_data_block(m_archive, &bytes, &size, &offset);
    if (status < ARCHIVE_OK)
        return damage();
    return std::string_view(static_cast<const char*>(bytes), size);
}

std::int64_t Archive::position() const {
    return archive_filter_bytes(m_archive, -1);
}

tl::unexpected<Error> Archive::damage() const {
    const char* reason = archive_error_string(m_archive);
    // The library crashes on this question if it has found no format.
    if (archive_format(m_archive) != 0 && archive_read_has_encrypted_entries(m_archive) > 0)
        return failure("it is encrypted: unpack it first");
    return failure("it is damaged or cut short ({})",
                   reason != nullptr ? trimmed(reason) : "its packed bytes end too soon");
}

} // namespace tidemark
