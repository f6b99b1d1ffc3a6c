#include "exchange/export/input_sample.h"

#include "formats/atomic_file.h"
#include "formats/records/field_reader.h"
#include "formats/records/framing/format_sniffer.h"
#include "formats/scenario/setting_table.h"
#include "model/text.h"
#include "sources/preview.h"
#include "values/epoch_number.h"

#include <fstream>

namespace tidemark::exporting {

InputSample::FirstValue InputSample::firstValue(const std::string& field) const {
    FieldReader reader;
    for (std::size_t i = 0; !field.empty() && i < records.size(); ++i) {
        if (const FieldValue value = reader.read(records, i) ? reader.find(field) : FieldValue(); !value.isNull())
            return {value.kind, std::string(trimmed(value.text))};
    }
    return {};
}

bool InputSample::hasMember(const std::string& name) const {
    FieldReader reader;
    for (std::size_t i = 0; i < records.size(); ++i) {
        if (reader.read(records, i) && std::ranges::count(reader.fields(), name, &Field::name) > 0)
            return true;
    }
    return false;
}

TimeUnit InputSample::unitOf(const std::string& field, TimeUnit set) const {
    FieldReader reader;
    std::string scratch;
    for (std::size_t i = 0; set == TimeUnit::Guess && !field.empty() && i < records.size(); ++i) {
        const FieldValue value = reader.read(records, i) ? reader.find(field) : FieldValue();
        if (const std::optional<EpochNumber> number = EpochNumber::parse(value.plainText(scratch)))
            set = number->likelyUnit();
    }
    return set;
}

InputSample sampleOf(const InputSettings& input, std::size_t index, Notes& notes) {
    InputSample sample{.format = input.source.format, .recordsPath = input.source.recordsPath};
    if (sample.format == RecordFormat::Guess)
        sample.format = lowerCase(input.source.path).ends_with(".csv") ? RecordFormat::Csv : RecordFormat::JsonLines;
    InputSettings finite = input;
    finite.source.follow = false;
    if (finite.source.isLive() || finite.source.usesNetwork())
        return sample;
    Expected<Preview> preview = previewInput(finite);
    if (!preview) {
        notes.add("path", fmt::format("could not be read, so its layout is a guess: {}", preview.error().message),
                  index);
        return sample;
    }
    sample.records = std::move(preview->sample);
    sample.isComplete = preview->isComplete;
    sample.recordsPath = preview->recordsPath;
    const bool isPlain = preview->format <= RecordFormat::Csv &&
                         (sample.records.size() == 0 || sample.records[0].envelope == Envelope());
    std::string start(8, '\0');
    std::ifstream(input.source.path, std::ios::binary).read(start.data(), std::ssize(start));
    if (!isPlain || !input.source.pattern.empty() || isPacked(start))
        notes.add("path", "is in a form that the export cannot read: save its records as one file of plain JSON lines",
                  index);
    else if (preview->format != RecordFormat::Guess)
        sample.format = preview->format;
    if (sample.records.size() > 0 && sample.records.layout(0)) {
        sample.format = RecordFormat::Csv;
        sample.csv = *sample.records.layout(0);
    }
    sample.isWindows1252 = std::ranges::any_of(
        preview->warnings, [](const std::string& warning) { return warning.ends_with("Windows-1252"); });
    return sample;
}

std::string fileOrStandIn(const InputSettings& input) {
    const bool isFile = input.source.type == InputType::File && !input.source.isStandardInput();
    std::string name = input.name + (input.source.format == RecordFormat::Csv ? ".csv" : ".jsonl");
    std::ranges::replace(name, '/', '_');
    const std::filesystem::path path = isFile ? input.source.path : name;
    return resolvedPath(path.parent_path()) / path.filename();
}

void noteStandIn(const InputSettings& input, std::size_t index, Notes& notes) {
    const std::string_view type = spellingOf("type", input.source.type);
    notes.carrySource(index);
    notes.add("type",
              fmt::format("{} does not carry over, nor do its settings: save the records as {}, or change the source",
                          input.source.isStandardInput() ? "file on standard input" : type, fileOrStandIn(input)),
              index);
}

} // namespace tidemark::exporting
