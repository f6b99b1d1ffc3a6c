#include "embed/checked_config.h"
#include "embed/row_text.h"
#include "formats/records/record_decoder.h"

#include <tidemark/tidemark.h>

namespace tidemark::embed {

struct TimestampExtractor::State {
    explicit State(const Scenario& scenario) : decoder(DecodePlan(scenario)) {}

    ExtractedTime extract(const RowText& text) {
        const std::lock_guard lock(mutex);
        batch.clear();
        batch.raw.add({.text = text.json, .fault = text.fault});
        decoder.decode(batch);
        const Event& event = batch.events.front();
        return event.kind == EventKind::Data ? ExtractedTime{event.time} : ExtractedTime{.reason = batch.reasonOf(0)};
    }

    std::mutex mutex;
    RecordDecoder decoder;
    Batch batch;
};

TimestampExtractor::TimestampExtractor(const TimeField& field)
    : m_state(std::make_unique<State>(
          checkConfig({.window = Global(), .time = TimeMode::Event, .timeField = field}).scenario)) {}

TimestampExtractor::~TimestampExtractor() = default;

ExtractedTime TimestampExtractor::extract(const Row& row) {
    return m_state->extract(textOf(row));
}

ExtractedTime TimestampExtractor::extractJson(std::string_view json) {
    return m_state->extract(textOf(json));
}

} // namespace tidemark::embed
