#include "sources/files/archive.h"

#include "formats/output/escaping.h"
#include "model/text.h"

#include <archive.h>
#include <archive_entry.h>

namespace tidemark {

Archive::Archive(Supply supply) : m_supply(std::move(supply)), m_archive(archive_read_new()) {
    // Each by name, since the library would start a program for some of the others.
    for (const auto support :
         {archive_read_support_filter_zstd, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
          archive_read_support_filter_lz4, archive_read_support_format_tar, archive_read_support_format_zip_streamable,
          archive_read_support_format_raw, archive_read_support_format_empty})
        support(m_archive);
    const auto supplyBytes = [](archive*, void* self, const void** buffer) -> la_ssize_t {
        const std::string_view bytes = static_cast<Archive*>(self)->m_supply();
        *buffer = bytes.data();
        return std::ssize(bytes);
    };
    m_status = archive_read_open(m_archive, this, nullptr, supplyBytes, nullptr);
}

Archive::~Archive() {
    archive_read_free(m_archive);
}

Expected<std::optional<std::string>> Archive::nextMember() {
    archive_entry* entry = nullptr;
    if (m_status >= ARCHIVE_WARN)
        m_status = archive_read_next_header(m_archive, &entry);
    if (m_status == ARCHIVE_EOF)
        return std::nullopt;
    if (m_status < ARCHIVE_WARN || entry == nullptr)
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

tl::unexpected<Error> Archive::damage() const {
    const char* reason = archive_error_string(m_archive);
    if (archive_read_has_encrypted_entries(m_archive) > 0)
        return failure("it is encrypted: unpack it first");
    return failure("it is damaged or cut short ({})",
                   reason != nullptr ? trimmed(reason) : "its packed bytes end too soon");
}

} // namespace tidemark
