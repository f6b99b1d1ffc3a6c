#include "sources/files/file_bytes.h"

#include "formats/descriptor.h"
#include "formats/records/framing/format_sniffer.h"
#include "model/text.h"
#include "sources/binary/binary_framer.h"
#include "sources/files/archive.h"
#include "sources/files/file_list.h"

#include <fcntl.h>
#include <zlib.h>

namespace tidemark {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{128} << 10;

class PlainBytes : public FileBytes {
public:
    explicit PlainBytes(Descriptor file) : m_file(std::move(file)) {}

    Expected<std::string_view> read() override { return readSome(m_file.get(), m_buffer); }
    std::int64_t position() const override { return lseek(m_file.get(), 0, SEEK_CUR); }

private:
    Descriptor m_file;
    std::string m_buffer = std::string(kBufferBytes, '\0');
};

/// zlib takes off any gzip first, since libarchive does not check its sum, and drops what came just before a cut.
class PackedBytes : public FileBytes {
public:
    explicit PackedBytes(const std::string& path) : m_path(path), m_file(gzopen(path.c_str(), "rbe"), gzclose) {
        m_start = readPiece();
    }

    /// The first bytes, without any gzip.
    std::string_view start() const { return m_start; }

    Expected<std::optional<std::string>> nextStream() override {
        for (;;) {
            Expected<std::optional<std::string>> name = m_archive ? m_archive->nextMember() : firstMember();
            if (!name || !*name)
                return (name ? checkEnd() : tl::unexpected(name.error()))
                    .map([] { return std::optional<std::string>(); })
                    .map_error([&](const Error& error) {
                        return m_last.empty() ? error
                                              : Error{fmt::format("after its member {}, {}", m_last, error.message)};
                    });
            m_last = **name;
            if (++m_memberCount > kMostFiles)
                return failure("it has over {} members", formatCount(kMostFiles));
            if (m_last == "[Content_Types].xml" || m_last.starts_with("xl/") || m_last == "mimetype")
                return failure("this is a spreadsheet or another office document: save it as CSV");
            if (!m_last.ends_with('/') && !isSkippedName(m_last))
                return name;
        }
    }

    Expected<std::string_view> read() override { return m_archive->read(); }
    std::int64_t position() const override {
        return m_zip == Zip::ByDirectory ? m_archive->position() : gzoffset(m_file.get());
    }

private:
    enum class Zip { No, ByDirectory, WithoutDirectory };

    /// A zip file whose directory is lost is read from its start, as far as that goes.
    Expected<std::optional<std::string>> firstMember() {
        if (m_start.starts_with("PK\x03\x04") && gzdirect(m_file.get()) != 0) {
            Expected<std::optional<std::string>> name = m_archive.emplace(m_path).nextMember();
            m_zip = name && *name ? Zip::ByDirectory : Zip::WithoutDirectory;
            if (m_zip == Zip::ByDirectory)
                return name;
        }
        return m_archive.emplace([this] { return supply(); }).nextMember();
    }

    /// The library looks 24 bytes ahead for the 16 that end a streamed zip member. If the file is cut right after
    /// those, zeros let it give that member.
    std::string_view supply() {
        constexpr std::size_t kEndBytes = 16;
        constexpr std::size_t kLookAhead = 24;
        static constexpr std::array<char, kLookAhead - kEndBytes> kZeros{};
        const std::string_view piece = m_start.empty() ? readPiece() : std::exchange(m_start, {});
        if (piece.empty()) {
            const std::size_t end = std::exchange(m_lastBytes, {}).find("PK\x07\x08");
            return {kZeros.data(), m_zip == Zip::WithoutDirectory && end < kZeros.size() ? kZeros.size() : 0};
        }
        m_lastBytes += piece.substr(piece.size() - std::min(piece.size(), kLookAhead - 1));
        m_lastBytes.erase(0, m_lastBytes.size() - std::min(m_lastBytes.size(), kLookAhead - 1));
        return piece;
    }

    std::string_view readPiece() {
        const int count = gzread(m_file.get(), m_buffer.data(), static_cast<unsigned>(m_buffer.size()));
        return {m_buffer.data(), static_cast<std::size_t>(std::max(count, 0))};
    }

    Expected<void> checkEnd() {
        if (m_zip == Zip::WithoutDirectory)
            return failure("it is damaged or cut short: the directory that ends a zip archive cannot be read");
        // The sum of gzip comes last, after where an archive ends.
        constexpr int kMostPieces = 64;
        for (int count = 0; count < kMostPieces && !readPiece().empty();)
            ++count;
        int code = Z_OK;
        gzerror(m_file.get(), &code);
        return code == Z_OK ? Expected<void>() : failure("it is {}", code == Z_BUF_ERROR ? "cut short" : "damaged");
    }

    std::string m_path;
    std::unique_ptr<gzFile_s, decltype(&gzclose)> m_file;
    std::string m_buffer = std::string(kBufferBytes / 8, '\0');
    std::string_view m_start;
    std::optional<Archive> m_archive;
    Zip m_zip = Zip::No;
    /// The name of the last member that was reached.
    std::string m_last;
    std::string m_lastBytes;
    std::size_t m_memberCount = 0;
};

} // namespace

Expected<std::string_view> readSome(int descriptor, std::string& buffer) {
    ssize_t count = 0;
    do {
        count = ::read(descriptor, buffer.data(), buffer.size());
    } while (count < 0 && errno == EINTR);
    if (count < 0)
        return failure("{}", systemError());
    return std::string_view(buffer.data(), static_cast<std::size_t>(count));
}

Expected<std::unique_ptr<FileBytes>> FileBytes::open(const std::string& path, bool mayBePackedBinary) {
    Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file)
        return failure("{}", systemError());
    if (isParquetFile(path))
        return openParquet(path);
    // The framer of text takes off gzip by itself.
    auto packed = std::make_unique<PackedBytes>(path);
    if (isPacked(packed->start()) || packed->start().starts_with(kAvroMagic) || mayBePackedBinary)
        return packed;
    return std::make_unique<PlainBytes>(std::move(file));
}

} // namespace tidemark
