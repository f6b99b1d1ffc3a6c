#include "formats/records/field_reader.h"

#include "formats/records/csv_fields.h"
#include "formats/records/json_fields.h"
#include "formats/records/time_fields.h"
#include "model/scenario.h"
#include "model/text.h"

#include <absl/strings/escaping.h>

#include <deque>

namespace tidemark {
namespace {

/// JSON in text may hold JSON in text again, but not without end.
constexpr int kMostInnerLevels = 4;

FieldValue textOrMissing(std::optional<std::string_view> text) {
    return text ? FieldValue{.kind = FieldKind::Text, .text = *text} : FieldValue();
}

FieldValue integerOrMissing(std::optional<std::int64_t> number, std::string& text) {
    if (!number)
        return {};
    text = std::to_string(*number);
    return {.kind = FieldKind::Integer, .text = text, .integer = *number, .number = static_cast<double>(*number)};
}

/// `{"` and `{ ` start with `ey` in base64, and a brace and a line break with `ew`.
bool mayHoldObject(const FieldValue& value) {
    return (value.kind == FieldKind::Text || value.kind == FieldKind::Cell) &&
           (trimmed(value.text).starts_with('{') || value.text.starts_with("ey") || value.text.starts_with("ew"));
}

} // namespace

struct FieldReader::State {
    /// The JSON object in the text of one field.
    struct Inner {
        std::string name;
        std::string json;
        FieldReader reader;
    };

    State(std::string name, const std::vector<WantedField>& wanted)
        : inputName(std::move(name)), json(wanted), csv(wanted), values(wanted.size()) {}

    std::string inputName;
    JsonFields json;
    CsvFields csv;
    std::vector<FieldValue> values;
    /// The wanted names that may be found elsewhere than in the record's own structure, by slot.
    std::vector<std::pair<std::size_t, std::string>> indirectNames;
    Envelope envelope;
    bool isCsv = false;
    int level = 0;
    /// The first `innerCount` are of this record. The others are kept for their buffers.
    std::deque<Inner> inners;
    std::size_t innerCount = 0;
    std::array<std::string, 3> numberTexts;
    std::deque<std::string> joinedTexts;

    FieldValue findOwn(std::string_view name) { return isCsv ? csv.find(name) : json.find(name); }

    FieldValue fromEnvelope(std::string_view name) {
        if (name == "$input")
            return textOrMissing(inputName);
        if (name == "$topic")
            return textOrMissing(envelope.topic);
        if (name == "$key")
            return textOrMissing(envelope.key);
        if (name == "$partition")
            return integerOrMissing(envelope.partition, numberTexts[0]);
        if (name == "$offset")
            return integerOrMissing(envelope.offset, numberTexts[1]);
        if (name == kBrokerTimeField && isFinite(envelope.timestamp))
            return integerOrMissing(toMicros(envelope.timestamp) / 1000, numberTexts[2]);
        const std::string_view text = name == "$file"      ? envelope.file
                                      : name == "$headers" ? envelope.headers
                                      : name == "$parent"  ? envelope.parent
                                                           : "";
        return text.empty() ? FieldValue() : textOrMissing(text);
    }

    /// Null unless the field's text is a JSON object.
    FieldReader* open(std::string_view name, const FieldValue& value) {
        if (level == kMostInnerLevels || !mayHoldObject(value))
            return nullptr;
        Inner& inner = innerCount < inners.size() ? inners[innerCount] : inners.emplace_back();
        if (!value.text.starts_with('e'))
            inner.json = value.text;
        else if (!absl::Base64Unescape({value.text.data(), value.text.size()}, &inner.json))
            return nullptr;
        const std::size_t size = inner.json.size();
        inner.json.append(RawBatch::kPadding, ' ');
        inner.reader.m_state->level = level + 1;
        if (!inner.reader.read({.text = {inner.json.data(), size}}, nullptr))
            return nullptr;
        inner.name = name;
        ++innerCount;
        return &inner.reader;
    }

    FieldValue findOuter(std::string_view name) {
        const FieldValue value = name.starts_with('$') ? fromEnvelope(name) : FieldValue();
        return value.isNull() ? findOwn(name) : value;
    }

    FieldValue findInside(std::string_view name) {
        for (std::size_t index = 0; index < innerCount; ++index) {
            const std::string& outer = inners[index].name;
            if (name.size() > outer.size() && name.starts_with(outer) && name[outer.size()] == '.')
                return inners[index].reader.find(name.substr(outer.size() + 1));
        }
        for (std::size_t dot = 0; (dot = name.find('.', dot + 1)) != std::string_view::npos;) {
            const std::string_view outer = name.substr(0, dot);
            if (FieldReader* inner = open(outer, findOuter(outer)))
                return inner->find(name.substr(dot + 1));
        }
        return {};
    }

    FieldValue findJoined(std::string_view name) {
        const std::size_t plus = name.find('+');
        const FieldValue date = plus == std::string_view::npos ? FieldValue() : findOwn(trimmed(name.substr(0, plus)));
        const FieldValue time = date.isNull() ? date : findOwn(trimmed(name.substr(plus + 1)));
        if (time.isNull())
            return time;
        return textOrMissing(joinedTexts.emplace_back(joinDateAndTime(date.text, time.text)));
    }

    /// `own` is what the record's own structure has under that name.
    FieldValue resolve(std::string_view name, const FieldValue& own) {
        if (const FieldValue value = name.starts_with('$') ? fromEnvelope(name) : FieldValue(); !value.isNull())
            return value;
        const FieldValue value = own.kind == FieldKind::Missing ? findInside(name) : own;
        if (value.kind != FieldKind::Missing)
            return value;
        const FieldValue listed = isCsv ? value : json.findInList(name);
        return listed.kind == FieldKind::Missing ? findJoined(name) : listed;
    }

    std::vector<Field> openedUp(std::vector<Field> fields) {
        std::vector<Field> opened;
        for (Field& field : fields) {
            FieldReader* inner = open(field.name, field.value);
            if (inner == nullptr) {
                opened.push_back(std::move(field));
                continue;
            }
            for (const Field& leaf : inner->leaves())
                opened.push_back({field.name + "." + leaf.name, leaf.value});
        }
        return opened;
    }
};

FieldReader::FieldReader(std::string inputName, const std::vector<WantedField>& wanted)
    : m_state(std::make_unique<State>(std::move(inputName), wanted)) {
    for (std::size_t slot = 0; slot < wanted.size(); ++slot) {
        if (wanted[slot].name.find_first_of("$.+") != std::string::npos)
            m_state->indirectNames.emplace_back(slot, wanted[slot].name);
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
    state.innerCount = 0;
    if (!state.joinedTexts.empty())
        state.joinedTexts.clear();
    Expected<void> outcome =
        layout ? state.csv.read(record.text, layout, state.values) : state.json.read(record.text, state.values);
    for (std::size_t index = 0; outcome && index < state.indirectNames.size(); ++index) {
        const auto& [slot, name] = state.indirectNames[index];
        state.values[slot] = state.resolve(name, state.values[slot]);
    }
    return outcome;
}

std::span<const FieldValue> FieldReader::wanted() const {
    return m_state->values;
}

FieldValue FieldReader::find(std::string_view name) {
    return m_state->resolve(name, m_state->findOwn(name));
}

std::vector<Field> FieldReader::fields() {
    return m_state->isCsv ? m_state->csv.list() : m_state->json.list(false);
}

std::vector<Field> FieldReader::leaves() {
    std::vector<Field> fields = m_state->isCsv ? m_state->csv.list() : m_state->json.list(true);
    if (const FieldValue parent = m_state->fromEnvelope("$parent"); !parent.isNull())
        fields.push_back({"$parent", parent});
    return m_state->openedUp(std::move(fields));
}

std::vector<Field> FieldReader::envelopeFields() {
    std::vector<Field> fields;
    for (const char* name : {"$topic", "$partition", "$offset", "$timestamp", "$key", "$file"}) {
        if (const FieldValue value = m_state->fromEnvelope(name); !value.isNull())
            fields.push_back({name, value});
    }
    if (const FieldValue headers = m_state->fromEnvelope("$headers"); !headers.isNull())
        std::ranges::move(m_state->openedUp({{"$headers", headers}}), std::back_inserter(fields));
    return fields;
}

} // namespace tidemark
