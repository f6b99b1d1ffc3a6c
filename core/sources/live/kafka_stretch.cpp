#include "sources/live/kafka_stretch.h"

#include "model/address.h"
#include "model/text.h"
#include "sources/batch_size.h"

#include <deque>
#include <queue>

namespace tidemark {
namespace {

/// One partition's part of the stretch.
struct Leg {
    KafkaPartitionId id;
    /// The offset after the last record that was fetched, and after the last that is wanted.
    std::int64_t fetched = 0;
    std::int64_t end = 0;
    /// Fetching goes on to here, to see whether records of the stretch's time lie after its end.
    std::int64_t horizon = 0;
    std::int64_t leftOut = 0;
    std::deque<KafkaMessage> waiting;
    std::size_t waitingBytes = 0;
    bool isFetching = false;
    KafkaCursor cursor;

    bool isDone() const { return waiting.empty() && fetched >= horizon; }
    std::string name() const { return brokerPartitionName(id.first, id.second); }
};

/// Merging needs the next record of every partition. So all are fetched at once, and one that runs far ahead is stopped
/// until its turn comes near.
class StretchReader {
public:
    StretchReader(Channel& channel, ConvertingFramer& framer)
        : m_channel(channel), m_source(channel.input().source), m_framer(framer),
          m_client([this](rd_kafka_resp_err_t code, const std::string& reason) { hear(code, reason); }) {}

    Expected<KafkaOffsets> run(const std::string& password) {
        const Expected<void> outcome = m_client.open(m_source.network, password)
                                           .and_then([&] { return findPartitions(); })
                                           .and_then([&] { return m_legs.empty() ? Expected<void>() : findOffsets(); })
                                           .and_then([&] { return readAll(); });
        m_channel.deliver(m_batch);
        m_channel.warnAll(m_framer.takeWarnings());
        KafkaOffsets ends;
        for (Leg& leg : m_legs) {
            leg.cursor.reachEnd(leg.end);
            ends[leg.id] = leg.cursor;
        }
        warnOfLeftOut();
        return outcome.map([&] { return ends; });
    }

private:
    using Clock = std::chrono::steady_clock;

    void hear(rd_kafka_resp_err_t code, const std::string& reason) {
        if (const std::optional<Breakdown> trouble = lastingTroubleIn(code, reason))
            m_channel.fail({fmt::format("cannot {}: {}", describeEndpoint(m_source), trouble->reason)});
        else if (code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN)
            m_complaint = reason.substr(0, reason.find(" (after "));
    }

    void warnOfLeftOut() {
        const auto worst = std::ranges::max_element(m_legs, {}, &Leg::leftOut);
        if (worst != m_legs.end() && worst->leftOut > 0)
            m_channel.warn(fmt::format(
                "the timestamps of {} are out of order: its stretch ends at offset {}, which leaves out at least {} "
                "stamped between from and until. Set a later until to read them",
                worst->name(), worst->end, countOf(worst->leftOut, "record")));
    }

    Timestamp timeOf(const TopicPlace& place) const {
        using Kind = TopicPlace::Kind;
        return place.kind == Kind::Earliest ? kMinusInfinity
               : place.kind == Kind::End    ? kPlusInfinity
               : place.kind == Kind::Ago    ? minus(m_start, place.ago)
                                            : place.time;
    }

    /// What cannot be read now can then still be read later, from its start.
    bool watchesWholeTopics() const {
        return !m_source.network.until && m_source.network.from.kind == TopicPlace::Kind::Earliest;
    }

    static std::string describeFault(const std::string& topic, const KafkaTopicInfo& info) {
        return fmt::format("topic \"{}\": {}", topic, rd_kafka_err2str(info.error));
    }

    /// The partition holds the watermark back meanwhile, so its events do not become late.
    void leaveToWatching(const std::string& partition) {
        for (const MarkKind kind : {MarkKind::PartitionAnnounced, MarkKind::PartitionBehind})
            m_batch.addMark({{.kind = kind, .input = m_channel.id()}, partition});
    }

    Expected<void> findPartitions() {
        for (const std::string& topic : std::set(m_source.network.topics.begin(), m_source.network.topics.end())) {
            std::optional<KafkaTopicInfo> info;
            for (; !m_channel.isStopping(); info.reset()) {
                info = m_client.describe(topic);
                const bool isFaulty = info && info->error != RD_KAFKA_RESP_ERR_NO_ERROR;
                if (info && !(isFaulty && watchesWholeTopics()))
                    break;
                m_client.poll();
                m_channel.setState(InputState::Connecting, isFaulty ? describeFault(topic, *info) : m_complaint);
                m_channel.pause(isFaulty ? 100 * kMillisecond : kZeroDuration);
            }
            if (!info) {
                m_legs.clear();
                return {};
            }
            if (info->error != RD_KAFKA_RESP_ERR_NO_ERROR)
                return failure("{}", describeFault(topic, *info));
            for (int number = 0; const int leader : info->leaders) {
                if (leader >= 0 || !watchesWholeTopics())
                    m_legs.emplace_back().id = {topic, number};
                else
                    leaveToWatching(brokerPartitionName(topic, number));
                ++number;
            }
        }
        return {};
    }

    Expected<std::vector<std::int64_t>> offsetsOf(const TopicPlace& place) {
        using Kind = TopicPlace::Kind;
        std::vector<KafkaPartitionId> ids;
        std::ranges::transform(m_legs, std::back_inserter(ids), &Leg::id);
        const Timestamp time = timeOf(place);
        return m_client.offsetsAt(ids, place.kind == Kind::Earliest ? RD_KAFKA_OFFSET_BEGINNING
                                       : place.kind == Kind::End    ? RD_KAFKA_OFFSET_END
                                                                    : std::max<std::int64_t>(toMicros(time) / 1000, 0));
    }

    Expected<void> findOffsets() {
        constexpr std::int64_t kLookAhead = 1000;
        const NetworkSettings& network = m_source.network;
        const auto ends = offsetsOf({});
        const auto firsts = ends ? offsetsOf(network.from) : ends;
        const auto lasts = !firsts || (!network.until && !m_source.mergesPartitions)       ? firsts
                           : network.until && network.until->kind != TopicPlace::Kind::End ? offsetsOf(*network.until)
                                                                                           : ends;
        if (!lasts)
            return tl::unexpected(lasts.error());
        for (std::size_t index = 0; Leg & leg : m_legs) {
            const auto orEnd = [&](std::int64_t offset) { return offset < 0 ? (*ends)[index] : offset; };
            leg.fetched = orEnd((*firsts)[index]);
            leg.end = std::max(leg.fetched, orEnd((*lasts)[index]));
            leg.horizon = network.until ? std::max(leg.end, std::min(leg.end + kLookAhead, (*ends)[index])) : leg.end;
            m_total += leg.end - leg.fetched;
            m_indexes[leg.id] = index++;
            m_batch.addMark({{.kind = MarkKind::PartitionAnnounced, .input = m_channel.id()}, leg.name()});
        }
        if (m_total == 0 && network.until)
            m_channel.warn("the topics have no record between from and until");
        if (m_total > 0 || network.until)
            m_channel.setState(InputState::Reading, countOf(std::ssize(m_legs), "partition"));
        return {};
    }

    Expected<void> readAll() {
        // Of equal times the lowest partition goes first. Without merging, all times count as equal.
        using Turn = std::pair<Timestamp, std::size_t>;
        std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
        const auto queueUp = [&](std::size_t index) {
            Leg& leg = m_legs[index];
            return fill(leg).map([&] {
                if (!leg.waiting.empty())
                    turns.emplace(m_source.mergesPartitions ? timestampOf(*leg.waiting.front()) : Timestamp(), index);
            });
        };
        Expected<void> outcome;
        for (Leg& leg : m_legs)
            outcome = outcome.and_then([&] { return resume(leg); });
        for (std::size_t index = 0; outcome && index < m_legs.size(); ++index)
            outcome = queueUp(index);
        while (outcome && !turns.empty() && !m_channel.isStopping()) {
            const std::size_t index = turns.top().second;
            turns.pop();
            passOn(m_legs[index]);
            outcome = queueUp(index);
        }
        return outcome;
    }

    void passOn(Leg& leg) {
        frameMessage(*leg.waiting.front(), m_framer, m_batch);
        if (leg.waiting.size() == 1)
            leg.cursor.meet(leg.waiting.front()->offset, fingerprintOf(*leg.waiting.front()));
        leg.waitingBytes -= weightOf(*leg.waiting.front());
        leg.waiting.pop_front();
        ++m_passed;
        if (!isFull(m_batch))
            return;
        m_channel.setProgress(static_cast<double>(m_passed) / static_cast<double>(m_total));
        m_channel.deliver(m_batch);
    }

    static std::size_t weightOf(const rd_kafka_message_t& message) {
        constexpr std::size_t kOverhead = 400;
        return message.len + message.key_len + kOverhead;
    }

    std::size_t roomOfEach() const {
        constexpr std::size_t kRoom = std::size_t{192} << 20;
        return kRoom / m_legs.size();
    }

    Expected<void> resume(Leg& leg) {
        if (leg.fetched >= leg.horizon || std::exchange(leg.isFetching, true))
            return {};
        return m_client.start(leg.id.first, leg.id.second, leg.fetched);
    }

    /// Waits until the partition has a record, or has no more.
    Expected<void> fill(Leg& leg) {
        constexpr std::int64_t kLongRow = 500;
        Expected<void> outcome = leg.waitingBytes < roomOfEach() / 2 ? resume(leg) : Expected<void>();
        for (Clock::time_point heard; outcome && leg.waiting.empty() && !leg.isDone() && !m_channel.isStopping();) {
            if (KafkaMessage message = m_client.next(m_takenInRow > kLongRow ? kZeroDuration : 50 * kMillisecond)) {
                heard = {};
                ++m_takenInRow;
                outcome = take(std::move(message));
                continue;
            }
            // Once its queue was full, librdkafka 2.0 sleeps for a second. Any request wakes it, whatever the answer.
            if (std::exchange(m_takenInRow, 0) > kLongRow)
                std::ignore = m_client.offsetsAt({leg.id}, RD_KAFKA_OFFSET_END);
            m_client.poll();
            m_channel.deliver(m_batch);
            heard = heard == Clock::time_point() ? Clock::now() : heard;
            const Duration patience = m_source.network.connectTimeout;
            if (patience > kZeroDuration && Clock::now() - heard > patience)
                return failure("cannot read {} from offset {} on: {}", leg.name(), leg.fetched, m_complaint);
        }
        return outcome;
    }

    Expected<void> take(KafkaMessage message) {
        if (message->rkt == nullptr)
            return {};
        // Messages come in long runs of one partition.
        if (const std::pair origin(message->rkt, message->partition); std::exchange(m_lastOrigin, origin) != origin)
            m_lastIndex = m_indexes.at({rd_kafka_topic_name(message->rkt), message->partition});
        Leg& leg = m_legs[m_lastIndex];
        const rd_kafka_resp_err_t error = message->err;
        if (error == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET)
            return failure("cannot read {} from offset {} on: its records were deleted meanwhile", leg.name(),
                           leg.fetched);
        if (error != RD_KAFKA_RESP_ERR_NO_ERROR && error != RD_KAFKA_RESP_ERR__PARTITION_EOF)
            return failure("cannot read {}: {}", leg.name(), rd_kafka_message_errstr(message.get()));
        if (error == RD_KAFKA_RESP_ERR__PARTITION_EOF && message->offset < leg.end)
            m_channel.warn(fmt::format("{} ends early, at offset {}, because of an open transaction", leg.name(),
                                       message->offset));
        if (error == RD_KAFKA_RESP_ERR__PARTITION_EOF)
            leg.end = std::min(leg.end, message->offset);
        leg.fetched = error == RD_KAFKA_RESP_ERR__PARTITION_EOF ? leg.horizon : message->offset + 1;
        if (error == RD_KAFKA_RESP_ERR_NO_ERROR && message->offset < leg.end) {
            leg.waitingBytes += weightOf(*message);
            leg.waiting.push_back(std::move(message));
        } else if (error == RD_KAFKA_RESP_ERR_NO_ERROR && message->offset < leg.horizon) {
            const TimeSpan wanted{timeOf(m_source.network.from), timeOf(*m_source.network.until)};
            leg.leftOut += wanted.contains(timestampOf(*message)) ? 1 : 0;
        }
        if ((leg.fetched >= leg.horizon || leg.waitingBytes > roomOfEach()) && std::exchange(leg.isFetching, false))
            m_client.stop(leg.id.first, leg.id.second);
        return {};
    }

    Channel& m_channel;
    const SourceSettings& m_source;
    ConvertingFramer& m_framer;
    const Timestamp m_start = std::chrono::floor<Duration>(std::chrono::system_clock::now());
    std::string m_complaint = "no answer";
    KafkaClient m_client;
    /// Their messages must go before the client does.
    std::deque<Leg> m_legs;
    std::map<KafkaPartitionId, std::size_t> m_indexes;
    std::pair<rd_kafka_topic_t*, int> m_lastOrigin;
    std::size_t m_lastIndex = 0;
    RawBatch m_batch;
    std::int64_t m_total = 0;
    std::int64_t m_passed = 0;
    std::int64_t m_takenInRow = 0;
};

} // namespace

Expected<KafkaOffsets> readKafkaStretch(Channel& channel, ConvertingFramer& framer, const std::string& password) {
    return StretchReader(channel, framer).run(password);
}

} // namespace tidemark
