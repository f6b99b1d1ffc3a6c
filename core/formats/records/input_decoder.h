#pragma once

#include "formats/records/field_reader.h"
#include "formats/records/name_interner.h"
#include "formats/records/payload_reader.h"
#include "formats/rows/job_reader.h"
#include "model/batch.h"
#include "model/decode_plan.h"
#include "values/time_reader.h"

#include <set>

namespace tidemark {

/// What can be learnt of an ordinary record without regard to those before it. Its event has the rest.
struct ReadAhead {
    /// False for a record that needs a warning, is rejected, or is unusual in another way.
    bool isOrdinary = false;
    /// As the fields say. They are minus infinity if there is no such field.
    Timestamp time;
    Timestamp arrival;
    std::string key;
    std::size_t keyHash = 0;
    std::optional<std::string> partition;
};

/// Gives the input of a job's table a time field, if the time that its watermark trails is just that.
void nameClockField(InputSettings& input);

/// What a job calls the broker's partition of a record.
std::string partitionNameOf(const Envelope& envelope);

/// Decodes the records of one input, and keeps its clock. The plan, names and warnings must outlive it.
class InputDecoder {
public:
    InputDecoder(const DecodePlan& plan, InputId id, PartitionId firstPartition, NameInterner& names,
                 std::vector<std::string>& warnings);

    /// Further records would teach it nothing about how they write times.
    bool isSettled() const {
        return (!m_slots.time || m_times.isSettled()) && (!m_slots.arrival || m_arrivals.isSettled());
    }
    /// Learns that from a record, before it is decoded or sorted.
    void survey(const RawBatch& batch, std::size_t index);
    /// Fills the event and the cells of `record`, which is at `index`.
    void decode(const RawRecord& record, Batch& batch, std::size_t index);
    /// Parses a large batch on all cores, and fills in what does not depend on the order. Empty if that does not pay.
    std::span<const ReadAhead> readAhead(Batch& batch);
    /// In place of `decode`, runs the clock and interns the names. False if the record has to be decoded after all.
    bool finish(const ReadAhead& ahead, Event& event);
    /// By its arrival field, or without one, by its time field.
    Timestamp sortingTimeOf(const RawBatch& batch, std::size_t index);
    /// Names the fields that no record has had, and stops looking for them.
    void warnOfUnseen();
    TimeUnit timeUnit() const { return m_times.unit(); }

private:
    /// Where each field is among the reader's wanted ones.
    struct Slots {
        std::vector<WantedField> wanted;
        std::optional<std::size_t> time;
        std::optional<std::size_t> arrival;
        std::optional<std::size_t> partition;
        std::optional<std::size_t> watermark;
        std::optional<std::size_t> payload;
        /// Its unit is known, whatever the settings say.
        std::optional<std::size_t> brokerTime;
        /// The filter's `$delay`, which no record holds.
        std::optional<std::size_t> delay;
        std::vector<std::size_t> keys;
        std::vector<std::size_t> values;
        std::vector<std::size_t> filter;

        Slots(const DecodePlan& plan, const FieldSettings& fields);
        std::size_t add(const std::string& name, bool needsText);
    };

    enum class Concern { RepeatedHour, Arrival, NotANumber, Watermark };

    struct JobState;

    void prepareForJob();
    bool hasOwnArrival(const RawRecord& record) const;
    void decodeForJob(const RawRecord& record, const std::shared_ptr<const CsvLayout>& layout, Event& event);
    Timestamp timeOfRow(const RawRecord& record, const std::shared_ptr<const CsvLayout>& layout);
    PartitionId partitionForJob(const RawRecord& record, bool isRead);
    bool canReadAhead() const;
    bool readAlone(Batch& batch, std::size_t index, ReadAhead& ahead);
    void decodeFields(const RawRecord& record, Batch& batch, std::size_t index);
    void decodeContent(const RawRecord& record, Batch& batch, Event& event, Cell* cells);
    bool countsTombstone() const;
    void decodeTombstone(const RawRecord& record, Event& event);
    static KeyPart keyPartOf(const FieldValue& value) { return value.isNull() ? KeyPart() : KeyPart(value.text); }
    static void reject(Batch& batch, Event& event, std::string reason);
    Timestamp readTime(TimeReader& times, std::size_t slot, const RawRecord& record);
    Timestamp readWatermark(const RawRecord& record);
    Timestamp arrivalByField(std::size_t slot, const RawRecord& record);
    Timestamp advanceClock(Timestamp received, Timestamp eventTime);
    /// Whether the join's codec can read the record's payload. If it cannot, this rejects the record.
    bool hasSoundPayload(Batch& batch, Event& event);
    /// Whether each value to be aggregated has one reading. If not, this rejects the record.
    bool hasClearNumbers(Batch& batch, Event& event);
    ConditionValue conditionValueOf(std::size_t slot);
    bool passesFilter(const Condition& filter);
    PartitionId readPartition(const RawRecord& record);
    void packKey(std::string& key) const;
    Cell readCell(std::size_t column, const RawRecord& record);
    Cell keptCell(std::size_t slot);
    FieldValue withText(std::size_t slot);

    std::string whyNoTime(const TimeReader& times, std::size_t slot, const RawRecord& record);
    void warnOfGuess(const TimeReader& times, std::size_t slot, const RawRecord& record, Timestamp time);
    void warnOfArrival(std::size_t slot, const RawRecord& record, Timestamp arrival);
    void lookForUnseen(const RawRecord& record, bool hasHeader);
    bool isFirst(Concern concern, std::size_t slot) { return m_warned.emplace(concern, slot).second; }
    void warn(const RawRecord& record, std::string_view text);
    std::string fieldNames();

    const DecodePlan& m_plan;
    const InputSettings& m_input;
    InputId m_id;
    /// The input's only partition; none if it has a partition field.
    PartitionId m_partition;
    NameInterner& m_names;
    std::vector<std::string>& m_warnings;
    Slots m_slots;
    FieldReader m_reader;
    std::span<const FieldValue> m_values;
    PayloadReader m_payloads;
    TimeReader m_times;
    TimeReader m_arrivals;
    Timestamp m_clock = kMinusInfinity;
    /// The slots of the fields that no record has had so far. The next two members say how many records were looked at,
    /// and which fields the first had.
    std::vector<std::size_t> m_unseen;
    std::int64_t m_recordsLookedAt = 0;
    std::string m_firstFields;
    std::set<std::pair<Concern, std::size_t>> m_warned;
    /// For event times and for arrivals.
    std::array<bool, 2> m_hasShownGuess{};
    /// Of the record being decoded. None if it has no time.
    std::optional<Duration> m_delay;
    std::string m_key;
    std::vector<ConditionValue> m_filterValues;
    /// One for each core. They only ever call `readAlone`.
    std::vector<std::unique_ptr<InputDecoder>> m_helpers;
    std::vector<ReadAhead> m_ahead;
    /// Set if the input is a table of a job.
    std::shared_ptr<JobState> m_job;
};

} // namespace tidemark
