#include "model/text.h"
#include "sources/live/byte_stream.h"
#include "sources/live/connections.h"
#include "sources/live/system_extras.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>

namespace tidemark {
namespace {

/// Reads a file as it grows. It polls, because file watchers lose a file that is rotated.
class Follower {
public:
    explicit Follower(Channel& channel)
        : m_channel(channel), m_path(channel.input().source.path), m_successors(m_path), m_stream(channel) {}

    Expected<void> run() {
        constexpr Duration kPollInterval = 25 * kMillisecond;
        Expected<void> outcome = open();
        // One more round after the request to stop takes in what was written before it.
        for (bool isLast = false; outcome && !isLast; isLast = isLast || m_channel.isOutOfTime()) {
            isLast = m_channel.isStopping();
            outcome = catchUp();
            m_channel.pause(kPollInterval);
        }
        return outcome.and_then([&] { return m_stream.finish(); });
    }

private:
    Expected<void> open() {
        m_file = Descriptor(::open(m_path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
        m_offset = 0;
        m_tail.clear();
        if (!m_file)
            return failure("{}", systemError());
        m_channel.setState(InputState::Live, "following " + m_path);
        return {};
    }

    Expected<void> catchUp() {
        if (wasTruncated()) {
            m_channel.warn("the file was truncated, and is read again from its start");
            lseek(m_file.get(), 0, SEEK_SET);
            m_offset = 0;
            m_tail.clear();
            if (Expected<void> finished = m_stream.finish(); !finished)
                return finished;
        }
        // Asked first, so that the old file is read to an end that it had after its writer had moved on.
        const bool isReplaced = wasReplaced();
        Expected<void> outcome = drain();
        const std::int64_t successors = m_successors.count();
        if (!outcome || !isReplaced)
            return outcome;
        if (const std::int64_t missed = successors - ++m_successorsSeen; missed > 0) {
            m_successorsSeen = successors;
            m_channel.warn(fmt::format("the file was rotated again before it could be read, so the records of {} "
                                       "are missing after rotation {}",
                                       countOf(missed, "file"), successors - missed));
        }
        return m_stream.finish().and_then([&] { return open(); }).and_then([&] { return drain(); });
    }

    Expected<void> drain() {
        constexpr std::size_t kTailBytes = 256;
        Expected<ByteStream::Flow> flow;
        while (!m_channel.isOutOfTime() && (flow = m_stream.read(m_file.get())) == ByteStream::Flow::More) {
            const std::string_view bytes = m_stream.lastRead();
            m_offset += std::ssize(bytes);
            m_tail.append(bytes.substr(bytes.size() - std::min(bytes.size(), kTailBytes)));
            m_tail.erase(0, m_tail.size() - std::min(m_tail.size(), kTailBytes));
        }
        return flow.map([](ByteStream::Flow) {});
    }

    /// The size alone would miss a file that has already grown back.
    bool wasTruncated() const {
        std::string now(m_tail.size(), '\0');
        const ssize_t count = pread(m_file.get(), now.data(), now.size(), m_offset - std::ssize(now));
        return count >= 0 && (count != std::ssize(now) || now != m_tail);
    }

    /// An empty new file does not count: the writer may still be on the old one.
    bool wasReplaced() const {
        struct stat named {};
        struct stat held {};
        return stat(m_path.c_str(), &named) == 0 && fstat(m_file.get(), &held) == 0 && named.st_size > 0 &&
               (named.st_ino != held.st_ino || named.st_dev != held.st_dev);
    }

    Channel& m_channel;
    std::string m_path;
    Successors m_successors;
    /// How many of them have been opened, or reported as missed.
    std::int64_t m_successorsSeen = 0;
    ByteStream m_stream;
    Descriptor m_file;
    off_t m_offset = 0;
    /// The bytes just before the offset.
    std::string m_tail;
};

Expected<void> asReadOf(const std::string& name, const Expected<void>& outcome) {
    return outcome ? outcome : failure("cannot read {}: {}", name, outcome.error().message);
}

} // namespace

Expected<void> readPipe(Channel& channel) {
    const SourceSettings& source = channel.input().source;
    const std::string name = source.isStandardInput() ? "standard input" : source.path;
    // A blocking open would wait for a writer, and could not be stopped.
    const Descriptor pipe(source.isStandardInput() ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                   : open(source.path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!pipe)
        return failure("cannot open {}: {}", name, systemError());
    // While it has this writer too, a named pipe does not end when another leaves.
    std::error_code error;
    const bool staysOpen = source.follow && !source.isStandardInput() && std::filesystem::is_fifo(source.path, error);
    const Descriptor writer(staysOpen ? open(source.path.c_str(), O_WRONLY | O_CLOEXEC | O_NONBLOCK) : -1);
    channel.setState(source.isLive() ? InputState::Live : InputState::Reading, "");
    return asReadOf(name, ByteStream(channel).readToEnd(pipe.get()));
}

Expected<void> followFile(Channel& channel) {
    return asReadOf(channel.input().source.path, Follower(channel).run());
}

} // namespace tidemark
