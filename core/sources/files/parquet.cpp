#include "formats/descriptor.h"
#include "model/text.h"
#include "sources/files/file_bytes.h"

#include <absl/strings/str_replace.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>

namespace tidemark {
namespace {

/// The program gets the open file as this descriptor, so that no name has to be quoted.
constexpr int kFileDescriptor = 9;
constexpr const char* kQuery = "SET autoinstall_known_extensions = false; SET threads = 1; "
                               "COPY (SELECT * FROM read_parquet('/dev/fd/9')) TO '/dev/stdout' (FORMAT json)";

/// DuckDB writes `NaN`, `Infinity` and `-Infinity`, which JSON lacks. As in Avro and Protobuf, they become null.
class FiniteJson {
public:
    /// The text may be cut anywhere. The result is valid until the next call.
    std::string_view convert(std::string_view text) {
        m_json.clear();
        for (const char c : text) {
            if (m_isInString) {
                m_isInString = m_isEscaped || c != '"';
                m_isEscaped = !m_isEscaped && c == '\\';
                m_json += c;
            } else if (c == ',' || c == ':' || c == '"' || c == '[' || c == ']' || c == '}' || c == '\n') {
                m_json += m_word.ends_with("NaN") || m_word.ends_with("Infinity") ? "null" : m_word;
                m_word.clear();
                m_isInString = c == '"';
                m_json += c;
            } else {
                m_word += c;
            }
        }
        return m_json;
    }

private:
    std::string m_json;
    /// What has come since the last punctuation outside of a string.
    std::string m_word;
    bool m_isInString = false;
    bool m_isEscaped = false;
};

class DuckDbOutput : public FileBytes {
public:
    DuckDbOutput() = default;
    DuckDbOutput(const DuckDbOutput&) = delete;
    DuckDbOutput& operator=(const DuckDbOutput&) = delete;
    ~DuckDbOutput() override {
        if (m_process > 0 && kill(m_process, SIGKILL) == 0)
            waitpid(m_process, nullptr, 0);
    }

    Expected<void> start(const std::string& path) {
        const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
        Pipe output;
        if (!file || !m_complaints || !output.reader)
            return failure("{}", systemError());
        m_output = std::move(output.reader);
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, output.writer.get(), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, fileno(m_complaints.get()), STDERR_FILENO);
        posix_spawn_file_actions_adddup2(&actions, file.get(), kFileDescriptor);
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        const std::array<const char*, 7> arguments{"duckdb", "-batch", "-init", "/dev/null", "-c", kQuery, nullptr};
        const int error =
            posix_spawnp(&m_process, "duckdb", &actions, nullptr, const_cast<char* const*>(arguments.data()), environ);
        posix_spawn_file_actions_destroy(&actions);
        if (error == 0)
            return {};
        m_process = 0;
        return failure(
            "this is a Parquet file, which Tidemark reads through the program duckdb: {}. Get it from duckdb.org, "
            "and put it on the PATH",
            std::strerror(error));
    }

    Expected<std::string_view> read() override {
        Expected<std::string_view> bytes = readSome(m_output.get(), m_buffer);
        for (; bytes && !bytes->empty(); bytes = readSome(m_output.get(), m_buffer)) {
            if (const std::string_view json = m_finite.convert(*bytes); !json.empty())
                return json;
        }
        int status = 0;
        if (!bytes || m_process == 0 || waitpid(std::exchange(m_process, 0), &status, 0) < 0 || status == 0)
            return bytes;
        lseek(fileno(m_complaints.get()), 0, SEEK_SET);
        const std::string_view complaint = readSome(fileno(m_complaints.get()), m_buffer).value_or("");
        // The later lines repeat the query.
        const std::string reason =
            absl::StrReplaceAll(std::string(complaint.substr(0, complaint.find('\n'))), {{" '/dev/fd/9'", ""}});
        return failure("duckdb could not read it: {}", abridged(trimmed(reason), 300));
    }

    std::int64_t position() const override { return 0; }

private:
    FiniteJson m_finite;
    pid_t m_process = 0;
    Descriptor m_output;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> m_complaints{std::tmpfile(), std::fclose};
    std::string m_buffer = std::string(std::size_t{64} << 10, '\0');
};

} // namespace

Expected<std::unique_ptr<FileBytes>> openParquet(const std::string& path) {
    auto output = std::make_unique<DuckDbOutput>();
    return output->start(path).map([&]() -> std::unique_ptr<FileBytes> { return std::move(output); });
}

} // namespace tidemark
