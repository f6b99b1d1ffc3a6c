#include "formats/records/field_reader.h"

#include "formats/records/csv_fields.h"
#include "formats/records/json_fields.h"

namespace tidemark {
namespace {

FieldValue textOrMissing(std::optional<std::string_view> text) {
    return text ? FieldValue{.kind = FieldKind::Text, .text = *text} : FieldValue();
}

} // namespace

struct FieldReader::State {
    State(std::string name, const std::vector<WantedField>& wanted)
        : inputName(std::move(name)), json(wanted), csv(wanted), values(wanted.size()) {}

    std::string inputName;
    JsonFields json;
    CsvFields csv;
    std::vector<FieldValue> values;
    /// The wanted names that start with a dollar sign, by slot.
    std::vector<std::pair<std::size_t, std::string>> envelopeNames;
    Envelope envelope;
    std::string partitionText;
    bool isCsv = false;

    FieldValue fromEnvelope(std::string_view name) {
        if (name == "$input")
            return textOrMissing(inputName);
        if (name == "$topic")
            return textOrMissing(envelope.topic);
        if (name == "$key")
            return textOrMissing(envelope.key);
        if (name != "$partition" || !envelope.partition)
            return {};
        const std::int64_t partition = *envelope.partition;
        partitionText = std::to_string(partition);
        return {.kind = FieldKind::Integer,
                .text = partitionText,
                .integer = partition,
                .number = static_cast<double>(partition)};
    }
};

FieldReader::FieldReader(std::string inputName, const std::vector<WantedField>& wanted)
    : m_state(std::make_unique<State>(std::move(inputName), wanted)) {
    for (std::size_t slot = 0; slot < wanted.size(); ++slot) {
        if (wanted[slot].name.starts_with('$'))
            m_state->envelopeNames.emplace_back(slot, wanted[slot].name);
    }
}

FieldReader::FieldReader(FieldReader&&) noexcept = default;
FieldReader& FieldReader::operator=(FieldReader&&) noexcept = default;
FieldReader::~FieldReader() = default;

Expected<void> FieldReader::read(const RawRecord& record, const std::shared_ptr<const CsvLayout>& layout) {
    if (!record.fault.empty())
        return failure("{}", record.fault);
    State& state = *m_state;
    state.isCsv = layout != nullptr;
    state.envelope = record.envelope;
    Expected<void> outcome =
        layout ? state.csv.read(record.text, layout, state.values) : state.json.read(record.text, state.values);
    for (const auto& [slot, name] : state.envelopeNames) {
        if (const FieldValue value = state.fromEnvelope(name); !value.isNull())
            state.values[slot] = value;
    }
    return outcome;
}

std::span<const FieldValue> FieldReader::wanted() const {
    return m_state->values;
}

FieldValue FieldReader::find(std::string_view name) {
    if (const FieldValue value = m_state->fromEnvelope(name); !value.isNull())
        return value;
    return m_state->isCsv ? m_state->csv.find(name) : m_state->json.find(name);
}

std::vector<Field> FieldReader::fields() {
    return m_state->isCsv ? m_state->csv.list() : m_state->json.list(false);
}

std::vector<Field> FieldReader::leaves() {
    return m_state->isCsv ? m_state->csv.list() : m_state->json.list(true);
}

} // namespace tidemark
