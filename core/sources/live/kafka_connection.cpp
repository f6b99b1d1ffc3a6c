#include "model/text.h"
#include "sources/batch_size.h"
#include "sources/live/connections.h"
#include "sources/live/kafka_client.h"
#include "sources/live/kafka_cursor.h"
#include "sources/live/kafka_stretch.h"
#include "sources/live/login.h"
#include "sources/live/messages.h"
#include "sources/live/reconnect.h"

#include <fmt/ranges.h>

namespace tidemark {
namespace {

using SteadyTime = std::chrono::steady_clock::time_point;

Duration timeSince(SteadyTime then) {
    return std::chrono::floor<Duration>(std::chrono::steady_clock::now() - then);
}

struct KafkaPartition {
    std::string name;
    KafkaCursor cursor;
    int leader = -1;
    /// The broker has it, and it is being fetched.
    bool isPresent = false;
    /// Fetching has stopped, since the broker did not know it.
    bool isStopped = false;
    bool hasBeenRead = false;
    /// Its topic may have been deleted and made again since its last record.
    bool isInDoubt = false;
    /// The broker's last complaint, until something comes from it again.
    std::string complaint;
    SteadyTime lastHeard;
    /// What the last mark said: that it is behind, and why it cannot be read if it cannot.
    bool isBehind = false;
    std::string trouble;
};

struct KafkaTopic {
    std::vector<KafkaPartition> partitions;
    /// Why the broker does not describe it. Empty if it does.
    std::string trouble;
    bool wasMissing = false;
};

/// Reads every partition of some topics, and tells the engine which of them it has not read to their end.
class KafkaReader {
public:
    /// A partition that is among `starts` is read from there, and not from where `from` says.
    KafkaReader(Channel& channel, ConvertingFramer& framer, KafkaOffsets starts)
        : m_channel(channel), m_network(channel.input().source.network), m_framer(framer), m_starts(std::move(starts)),
          m_client([this](rd_kafka_resp_err_t code, const std::string& reason) { hear(code, reason); }) {
        for (const std::string& name : m_network.topics)
            m_topics[name];
    }

    Expected<void> run(const std::string& password) {
        m_outcome = m_client.open(m_network, password);
        while (m_outcome && !m_channel.isStopping()) {
            m_client.poll();
            consume();
            // Records wait for this look, so that none can move the watermark past a partition that is not known yet.
            const Duration interval =
                m_held.empty() && m_isReachable && m_hasStarted ? kIdleLookInterval : kLookInterval;
            if (timeSince(m_lastLook) >= interval || m_held.size() >= kMostHeldBatches) {
                lookForPartitions();
                deliver();
            }
        }
        deliver();
        return m_outcome.and_then([&] { return checkAllWereRead(); });
    }

private:
    static constexpr Duration kLookInterval = 100 * kMillisecond;
    static constexpr Duration kIdleLookInterval = 400 * kMillisecond;
    static constexpr std::size_t kMostHeldBatches = 64;
    /// A partition or a broker that gives nothing for this long, though it should, is more than slow.
    static constexpr Duration kLongPause = kSecond;

    template <typename Visitor>
    void forEachPartition(Visitor visit) {
        for (auto& [name, topic] : m_topics) {
            for (int number = 0; KafkaPartition & partition : topic.partitions) {
                if (partition.isPresent)
                    visit(name, number, partition);
                ++number;
            }
        }
    }

    void hear(rd_kafka_resp_err_t code, const std::string& reason) {
        if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) {
            m_isReachable = false;
            doubtAll();
            return;
        }
        m_lastComplaint = reason.substr(0, reason.find(" (after "));
        if (const std::optional<Breakdown> trouble = m_outcome ? lastingTroubleIn(code, reason) : std::nullopt)
            m_outcome = reportBreakdown(m_channel, *trouble);
    }

    void doubtAll() {
        forEachPartition([](const std::string&, int, KafkaPartition& partition) { partition.isInDoubt = true; });
    }

    /// A topic can be made anew unseen only while fetching from it is interrupted, or while Tidemark is held up.
    void noticeInterruptions() {
        const SteadyTime now = std::chrono::steady_clock::now();
        if (now - std::exchange(m_lastAwake, now) > 2 * kLongPause)
            doubtAll();
        for (const auto& [name, number] : m_client.takeInterrupted()) {
            const auto topic = m_topics.find(name);
            if (topic != m_topics.end() && static_cast<std::size_t>(number) < topic->second.partitions.size())
                topic->second.partitions[static_cast<std::size_t>(number)].isInDoubt = true;
        }
    }

    void lookForPartitions() {
        std::map<std::string, KafkaTopicInfo> found;
        for (auto& [name, topic] : m_topics) {
            const std::optional<KafkaTopicInfo> info = m_client.describe(name);
            m_isReachable = info.has_value();
            if (!info)
                break;
            const bool isMissing = info->error == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
            topic.trouble = info->error == RD_KAFKA_RESP_ERR_NO_ERROR ? "" : rd_kafka_err2str(info->error);
            topic.wasMissing = topic.wasMissing || isMissing;
            if (topic.trouble.empty() || (isMissing && m_hasStarted))
                found[name] = *info;
        }
        m_lastLook = std::chrono::steady_clock::now();
        // All are announced before any is read, so that no topic runs ahead of one that is not yet known.
        if (!m_hasStarted && found.size() < m_topics.size())
            return;
        for (const auto& [name, info] : found)
            follow(name, info.leaders);
        m_hasStarted = true;
    }

    /// Brings the partitions that are being read in line with those that the topic has.
    void follow(const std::string& name, const std::vector<int>& leaders) {
        KafkaTopic& topic = m_topics[name];
        topic.partitions.resize(std::max(topic.partitions.size(), leaders.size()));
        for (std::size_t index = 0; index < topic.partitions.size(); ++index) {
            KafkaPartition& partition = topic.partitions[index];
            const int number = static_cast<int>(index);
            if (index >= leaders.size()) {
                drop(name, number, partition);
                continue;
            }
            partition.leader = leaders[index];
            if (!partition.isPresent)
                add(name, number, partition);
            else if (partition.isInDoubt)
                check(name, number, partition);
            partition.isInDoubt = false;
        }
    }

    void add(const std::string& topic, int number, KafkaPartition& partition) {
        partition.name = brokerPartitionName(topic, number);
        partition.isPresent = true;
        partition.isStopped = false;
        partition.lastHeard = std::chrono::steady_clock::now();
        mark(MarkKind::PartitionAnnounced, partition);
        if (const auto given = m_starts.extract({topic, number})) {
            partition.cursor = given.mapped();
            start(topic, number, partition.cursor.beginCheck().value_or(partition.cursor.position()));
            return;
        }
        const bool skipsPast =
            m_network.from.kind == TopicPlace::Kind::End && !m_hasStarted && !m_topics[topic].wasMissing;
        const std::optional<std::int64_t> landmark = partition.cursor.beginCheck();
        if (!landmark && !skipsPast)
            partition.cursor.startOver();
        start(topic, number, landmark.value_or(skipsPast ? RD_KAFKA_OFFSET_END : RD_KAFKA_OFFSET_BEGINNING));
    }

    void drop(const std::string& topic, int number, KafkaPartition& partition) {
        if (!std::exchange(partition.isPresent, false))
            return;
        m_client.stop(topic, number);
        partition.isBehind = false;
        partition.trouble.clear();
        // Its records that are waiting go first, since a record makes a partition count again.
        if (m_held.empty())
            m_held.emplace_back();
        m_held.back().addMark({{.kind = MarkKind::PartitionGone, .input = m_channel.id()}, partition.name});
        m_channel.warn(m_topics[topic].trouble.empty()
                           ? partition.name + " no longer exists, and no longer holds the watermark back"
                           : fmt::format("topic \"{}\" was deleted, and no longer holds the watermark back", topic));
    }

    void check(const std::string& topic, int number, KafkaPartition& partition) {
        const bool wasStopped = std::exchange(partition.isStopped, false);
        if (const std::optional<std::int64_t> landmark = partition.cursor.beginCheck()) {
            start(topic, number, *landmark);
        } else if (wasStopped) {
            partition.cursor.startOver();
            start(topic, number, RD_KAFKA_OFFSET_BEGINNING);
        }
    }

    void start(const std::string& topic, int number, std::int64_t offset) {
        m_outcome = m_outcome.and_then([&] { return m_client.start(topic, number, offset); });
    }

    void mark(MarkKind kind, const KafkaPartition& partition) {
        m_marks.addMark({{.kind = kind, .input = m_channel.id(), .note = partition.trouble}, partition.name});
    }

    void consume() {
        for (Duration wait = 25 * kMillisecond; m_held.size() < kMostHeldBatches; wait = kZeroDuration) {
            const KafkaMessage message = m_client.next(wait);
            noticeInterruptions();
            if (!message) {
                m_lastDry = std::chrono::steady_clock::now();
                break;
            }
            if (message->rkt != nullptr)
                take(rd_kafka_topic_name(message->rkt), *message);
        }
        m_channel.warnAll(m_framer.takeWarnings());
    }

    void take(const std::string& topicName, const rd_kafka_message_t& message) {
        KafkaTopic& topic = m_topics[topicName];
        if (static_cast<std::size_t>(message.partition) >= topic.partitions.size())
            return;
        KafkaPartition& partition = topic.partitions[static_cast<std::size_t>(message.partition)];
        bool startsOver = message.err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET;
        if (message.err == RD_KAFKA_RESP_ERR_NO_ERROR || message.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
            // The next look fetches it again, if it is of the same topic.
            if (partition.isInDoubt && partition.cursor.canCheck())
                return;
            partition.hasBeenRead = true;
            partition.complaint.clear();
            partition.lastHeard = m_lastLook;
            if (message.err == RD_KAFKA_RESP_ERR__PARTITION_EOF)
                partition.cursor.reachEnd(message.offset);
            else
                startsOver = !takeRecord(message, partition.cursor);
        } else if (message.err == RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION ||
                   message.err == RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC ||
                   message.err == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART) {
            // Whatever comes next may be of a new topic of that name, so nothing is fetched until the next look.
            topic.wasMissing = partition.isInDoubt = true;
            m_client.stop(topicName, message.partition);
            partition.isStopped = true;
        } else if (!startsOver) {
            partition.complaint = rd_kafka_err2str(message.err);
        }
        if (startsOver && partition.isPresent)
            startOver(topicName, message, partition);
        if (const std::string warning = partition.cursor.takeWarning(); !warning.empty())
            m_channel.warn(partition.name + ": " + warning);
    }

    void startOver(const std::string& topic, const rd_kafka_message_t& message, KafkaPartition& partition) {
        // The same error comes if the broker would not say where "latest" is.
        const bool seeksLatest = partition.cursor.position() < 0 && !partition.cursor.hasStartedOver();
        if (!partition.hasBeenRead)
            partition.complaint = rd_kafka_message_errstr(&message);
        if (!seeksLatest)
            partition.cursor.startOver();
        start(topic, message.partition, seeksLatest ? RD_KAFKA_OFFSET_END : RD_KAFKA_OFFSET_BEGINNING);
    }

    /// False if the partition has to be read from its start.
    bool takeRecord(const rd_kafka_message_t& message, KafkaCursor& cursor) {
        const KafkaCursor::Verdict verdict = cursor.meet(message.offset, fingerprintOf(message));
        if (verdict != KafkaCursor::Verdict::Take)
            return verdict == KafkaCursor::Verdict::Skip;
        if (m_held.empty() || isFull(m_held.back()))
            m_held.emplace_back();
        frameMessage(message, m_framer, m_held.back());
        return true;
    }

    /// Empty if, as far as is known, it can be read.
    std::string troubleOf(const KafkaTopic& topic, const KafkaPartition& partition) const {
        if (!topic.trouble.empty() || !partition.complaint.empty())
            return topic.trouble.empty() ? partition.complaint : topic.trouble;
        if (timeSince(partition.lastHeard) < kLongPause)
            return "";
        if (partition.leader < 0)
            return "it has no leader";
        const auto broker = m_client.brokers().find(partition.leader);
        if (broker == m_client.brokers().end() || broker->second.isUp)
            return "";
        return fmt::format("its leader, broker {} at {}, cannot be reached", partition.leader, broker->second.address);
    }

    /// Whether it may have records that have not been taken. One that is delivering is not silent in any case.
    bool isBehind(const std::string& topic, int number, const KafkaPartition& partition) const {
        const auto broker = m_client.brokers().find(partition.leader);
        const bool isUnanswered = broker != m_client.brokers().end() && broker->second.silence > kLongPause;
        const bool hasUnread = m_client.endOf(topic, number) > partition.cursor.position();
        return !partition.hasBeenRead || partition.isInDoubt || isUnanswered || timeSince(m_lastDry) > kLongPause ||
               (hasUnread && (partition.isBehind || timeSince(partition.lastHeard) > kLongPause / 2));
    }

    void markPartitions() {
        forEachPartition([&](const std::string& topic, int number, KafkaPartition& partition) {
            const std::string trouble = m_isReachable ? troubleOf(m_topics[topic], partition) : "";
            const bool behind = !m_isReachable || !trouble.empty() || isBehind(topic, number, partition);
            const bool isNews = std::exchange(partition.trouble, trouble) != trouble;
            if (std::exchange(partition.isBehind, behind) != behind || isNews)
                mark(behind ? MarkKind::PartitionBehind : MarkKind::PartitionCaughtUp, partition);
        });
    }

    /// The partitions that cannot be read, and why the first of them cannot. Empty if there is none.
    std::string describeUnreadable(bool onlyIfNeverRead) {
        constexpr std::size_t kMostNames = 6;
        std::vector<std::string> names;
        std::string reason;
        forEachPartition([&](const std::string&, int, const KafkaPartition& partition) {
            if (partition.trouble.empty() || (onlyIfNeverRead && partition.hasBeenRead))
                return;
            reason = names.empty() ? partition.trouble : reason;
            names.push_back(partition.name);
        });
        if (names.size() > kMostNames) {
            names[kMostNames - 1] = fmt::format("and {} more", names.size() - kMostNames + 1);
            names.resize(kMostNames);
        }
        return names.empty() ? "" : fmt::format("cannot read {}: {}", fmt::join(names, ", "), reason);
    }

    void reportState() {
        std::int64_t present = 0;
        std::int64_t readable = 0;
        bool isSettled = true;
        forEachPartition([&](const std::string&, int, const KafkaPartition& partition) {
            ++present;
            readable += partition.trouble.empty() ? 1 : 0;
            isSettled = isSettled && (partition.hasBeenRead || !partition.trouble.empty());
        });
        std::string trouble = m_isReachable ? describeUnreadable(false) : m_lastComplaint;
        for (const auto& [name, topic] : m_topics) {
            if (m_isReachable && trouble.empty() && !topic.trouble.empty())
                trouble = fmt::format("topic \"{}\": {}", name, topic.trouble);
        }
        if (!m_isReachable || readable == 0) {
            m_channel.setState(InputState::Connecting, trouble);
        } else if (isSettled) {
            const std::string share = readable < present ? formatCount(readable) + " of " : "";
            m_channel.setState(InputState::Live, fmt::format("reading {}{}{}{}", share, countOf(present, "partition"),
                                                             trouble.empty() ? "" : "; ", trouble));
        }
    }

    void deliver() {
        markPartitions();
        m_channel.deliver(m_marks);
        for (RawBatch& batch : std::exchange(m_held, {}))
            m_channel.deliver(batch);
        reportState();
    }

    /// A run that could read only some of the partitions must not pass for a whole one.
    Expected<void> checkAllWereRead() {
        const std::string unread = describeUnreadable(true);
        return unread.empty() ? Expected<void>() : failure("{}", unread);
    }

    Channel& m_channel;
    const NetworkSettings& m_network;
    ConvertingFramer& m_framer;
    KafkaOffsets m_starts;
    std::map<std::string, KafkaTopic> m_topics;
    /// The records since the last look for partitions, and the marks that go before them.
    std::vector<RawBatch> m_held;
    RawBatch m_marks;
    Expected<void> m_outcome;
    std::string m_lastComplaint;
    bool m_isReachable = false;
    bool m_hasStarted = false;
    SteadyTime m_lastLook;
    SteadyTime m_lastAwake;
    /// When the library last had nothing more to hand over.
    SteadyTime m_lastDry;
    KafkaClient m_client;
};

} // namespace

Expected<void> connectKafka(Channel& channel) {
    const SourceSettings& source = channel.input().source;
    const Expected<std::string> password = prepareLogin(channel, source.network.tls);
    Expected<ConvertingFramer> framer =
        password.and_then([&](const std::string&) { return openMessageFramer(channel); });
    if (!framer)
        return tl::unexpected(framer.error());
    const TopicPlace::Kind from = source.network.from.kind;
    const bool hasStretch = source.network.until || from == TopicPlace::Kind::Time || from == TopicPlace::Kind::Ago ||
                            (source.mergesPartitions && from == TopicPlace::Kind::Earliest);
    Expected<KafkaOffsets> starts = hasStretch ? readKafkaStretch(channel, *framer, *password) : KafkaOffsets();
    if (!starts || source.network.until || channel.isStopping())
        return starts.map([](const KafkaOffsets&) {});
    if (channel.input().playsBacklogFirst()) {
        // More may have come while the backlog was read. The feed goes over to the wall clock at this mark.
        RawBatch turn;
        turn.addMark({{.kind = MarkKind::InputBehind, .input = channel.id()}});
        channel.deliver(turn);
    }
    return KafkaReader(channel, *framer, std::move(*starts)).run(*password);
}

} // namespace tidemark
