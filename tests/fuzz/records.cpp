#include "formats/records/field_reader.h"
#include "formats/records/framing/message_framer.h"
#include "formats/records/framing/transcoder.h"
#include "formats/records/row_reader.h"
#include "fuzz/decoding.h"
#include "fuzz/harness.h"
#include "sources/stream_framer.h"
#include "support/binary_records.h"
#include "support/scenarios.h"

#include <zlib.h>

namespace tidemark::fuzz {
namespace {

const Scenario& takeScenario(Input& input) {
    constexpr std::string_view kBase = R"json({
        "inputs": [{"path": "never-opened", "time_field": "ts"}], "time": "event", "group_by": ["k"],
        "window": {"type": "tumbling", "size": "5s"}, "aggregates": ["sum(v)"]})json";
    static const std::array kScenarios{
        scenarioOf(kBase), scenarioOf(kBase, {{"time", "processing"}, {"aggregates", "last(v),count_distinct(k)"}}),
        scenarioOf(kBase, {{"watermark.max_future_skew", "1s"}, {"inputs[0].time_unit", "us"}}),
        scenarioOf(kBase, {{"inputs[0].arrival_field", "at"},
                           {"inputs[0].partition_field", "p"},
                           {"inputs[0].timezone", "Europe/Berlin"},
                           {"group_by", "k,a.b[0],$key"},
                           {"filter", "v > 0 OR k LIKE 'a%'"},
                           {"watermark", R"({"strategy": "explicit", "field": "w"})"}})};
    return kScenarios.at(input.choice(kScenarios.size()));
}

/// A digit for the format, a line with the path of the array, and a digit for whether lines are expected.
FramerSettings takeFramerSettings(Input& input) {
    return {.format = static_cast<RecordFormat>(input.choice(static_cast<std::size_t>(RecordFormat::Log) + 1)),
            .recordsPath = std::string(input.line()),
            .expectsLines = input.flag()};
}

bool haveSameValue(const FieldValue& left, const FieldValue& right) {
    return left.kind == right.kind && left.toNumber() == right.toNumber() &&
           (left.kind != FieldKind::Integer || left.integer == right.integer);
}

/// A reader takes short cuts through records that look like earlier ones. A new reader has none to take.
void checkFields(const RawBatch& batch) {
    const std::vector<WantedField> wanted{{"ts", false}, {"v", false}, {"k", true}, {"a.b[0]", true}};
    FieldReader seasoned("input", wanted);
    for (std::size_t index = 0; index < std::min<std::size_t>(batch.size(), 12); ++index) {
        FieldReader fresh("input", wanted);
        const bool isReadable = fresh.read(batch, index).has_value();
        require(seasoned.read(batch, index).has_value() == isReadable, "earlier records decide no rejection");
        if (!isReadable)
            continue;
        for (std::size_t slot = 0; slot < wanted.size(); ++slot) {
            const FieldValue value = seasoned.wanted()[slot];
            require(haveSameValue(value, fresh.wanted()[slot]), "earlier records change no value");
            require(!wanted[slot].needsText || value.text == fresh.wanted()[slot].text, "nor any text");
            require(haveSameValue(value, fresh.find(wanted[slot].name)), "find agrees with wanted");
        }
        seasoned.fields();
        seasoned.leaves();
    }
}

void checkRecords(const Scenario& scenario, const RawBatch& batch) {
    for (std::size_t index = 0; index < batch.size(); ++index)
        require(isUtf8(batch[index].text), "records are UTF-8");
    checkFields(batch);
    checkDecoding(scenario, batch);
}

RawBatch frame(const FramerSettings& settings, std::string_view bytes, std::size_t portion) {
    RecordFramer framer(settings);
    RawBatch batch;
    Expected<void> outcome;
    for (std::size_t at = 0; outcome && at < bytes.size(); at += portion) {
        // A copy of just this size lets the sanitizer see a read past its end, or after the call.
        const std::string_view view = bytes.substr(at, portion);
        const std::vector<char> copy(view.begin(), view.end());
        outcome = framer.push({copy.data(), copy.size()}, batch);
    }
    if (outcome)
        outcome = framer.finish(batch);
    if (!outcome)
        batch.add({.fault = outcome.error().message});
    return batch;
}

void checkFile(Input input) {
    const Scenario& scenario = takeScenario(input);
    const std::size_t portion = 1 + input.choice(64);
    const FramerSettings settings = takeFramerSettings(input);
    const RawBatch whole = frame(settings, input.rest(), input.rest().size());
    require(describeRecords(frame(settings, input.rest(), portion)) == describeRecords(whole),
            "portioning changes no record");
    checkRecords(scenario, whole);
}

void checkStream(Input input) {
    const Scenario& scenario = takeScenario(input);
    const std::size_t portion = 1 + input.choice(64);
    FramerSettings settings = takeFramerSettings(input);
    settings.isLive = true;
    if (portion % 2 == 0)
        settings.earlierLayout = std::make_shared<const CsvLayout>(CsvLayout{';', {"ts", "k", "v"}, {{}, {}, {','}}});
    checkRecords(scenario, frame(settings, input.rest(), portion));
}

std::string gzipped(std::string text) {
    constexpr int kSmallestGzipWindow = 9 + 16;
    z_stream stream{};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kSmallestGzipWindow, 1, Z_DEFAULT_STRATEGY);
    std::string packed(2 * text.size() + 64, '\0');
    stream.next_in = reinterpret_cast<Bytef*>(text.data());
    stream.avail_in = static_cast<uInt>(text.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

void checkGzip(Input input) {
    const std::size_t portion = 1 + input.choice(64);
    const std::string text(input.rest());
    if (text.starts_with("\x1f\x8b"))
        return;
    require(describeRecords(frame({}, gzipped(text), portion)) == describeRecords(frame({}, text, text.size())),
            "gzip changes no record");
}

void checkMessages(Input input) {
    const Scenario& scenario = takeScenario(input);
    MessageFramer framer(takeFramerSettings(input));
    const Envelope envelope{"topic", "key", 0, fromMillis(1000)};
    RawBatch batch;
    for (const std::string_view message : input.parts())
        framer.push(message, envelope, batch);
    for (std::size_t index = 0; index < batch.size(); ++index)
        require(batch[index].envelope == envelope, "a record keeps its message's envelope");
    checkRecords(scenario, batch);
}

/// A digit for whether the rows are inside the field `v`, one for its codec, and a file.
void checkJoinRows(Input input) {
    const bool hasPayload = input.flag();
    RowReader reader({.codec = static_cast<Codec>(input.choice(2)), .valueField = hasPayload ? "v" : ""});
    const RawBatch batch = frame({.expectsLines = true}, input.rest(), input.rest().size());
    for (std::size_t index = 0; index < batch.size(); ++index) {
        for (const SqlRow& row : reader.read(batch[index], batch.layout(index)))
            require(row.size() <= reader.columns().size(), "each value of a row has a column");
    }
}

/// The schema, and then the records of one block.
void checkAvro(Input input) {
    const std::vector<std::string_view> parts = input.parts();
    RawBatch batch;
    std::ignore = StreamFramer({}, {}).push(avroHeader(parts.front()) + avroBlock(3, parts.back()), batch);
    FieldReader reader;
    for (std::size_t index = 0; index < batch.size(); ++index) {
        const Expected<void> read = reader.read(batch, index);
        require(read || !batch[index].fault.empty() || read.error().message.find("not valid") == std::string::npos,
                "Avro gives valid JSON");
    }
}

/// What follows the magic bytes of a container.
void checkAvroContainer(Input input) {
    RawBatch batch;
    StreamFramer framer({}, {});
    if (framer.push(std::string(kAvroMagic).append(input.rest()), batch))
        std::ignore = framer.finish(batch);
    checkFields(batch);
}

/// A .proto file, and then a message in the wire format, after its id.
void checkProtobuf(Input input) {
    const std::vector<std::string_view> parts = input.parts();
    const auto schema = parseProtobufSchema(std::string(parts.front()), {});
    std::string_view bytes = parts.back();
    if (std::string json; schema && (*schema)->chooseMessage(bytes) && (*schema)->read(bytes, json))
        require(Json::accept(json), "Protobuf gives valid JSON");
}

} // namespace

std::span<const Parser> records() {
    static const std::vector<Parser> kParsers{{'f', checkFile},          {'s', checkStream},   {'z', checkGzip},
                                              {'m', checkMessages},      {'j', checkJoinRows}, {'a', checkAvro},
                                              {'c', checkAvroContainer}, {'p', checkProtobuf}};
    return kParsers;
}

} // namespace tidemark::fuzz
