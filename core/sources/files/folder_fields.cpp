#include "sources/files/folder_fields.h"

#include "formats/records/lines/json_object.h"
#include "model/text.h"

#include <QByteArray>
#include <absl/strings/str_replace.h>

#include <filesystem>

namespace tidemark {
namespace {

std::string withoutPercentEscapes(const std::string& text) {
    return spellBytes(QByteArray::fromPercentEncoding(QByteArray::fromStdString(text)).toStdString());
}

} // namespace

FolderFields::FolderFields(std::string_view path) {
    constexpr std::string_view kNull = "__HIVE_DEFAULT_PARTITION__";
    for (const std::filesystem::path& folder : std::filesystem::path(path).parent_path()) {
        const std::size_t equals = folder.native().find('=');
        if (equals == 0 || equals == std::string::npos)
            continue;
        const std::string name = withoutPercentEscapes(folder.native().substr(0, equals));
        const std::string value = folder.native().substr(equals + 1);
        std::erase_if(m_values, [&](const auto& outer) { return outer.first == name; });
        m_values.emplace_back(name, value == kNull ? "" : withoutPercentEscapes(value));
    }
}

void FolderFields::addTo(RawBatch& records, RawBatch& batch) {
    for (std::size_t index = 0; index < records.size(); ++index) {
        RawRecord record = records[index];
        const std::shared_ptr<const CsvLayout>& layout = records.layout(index);
        // A record that cannot be read is rejected later, and should then be shown as its file has it.
        if (!record.fault.empty() || !m_reader.read(record, layout)) {
            batch.add(record, layout);
            continue;
        }
        if (layout && layout != m_layout)
            extendLayout(layout);
        const std::string text = layout ? m_cells + std::string(record.text) : jsonWithFields(record);
        record.text = text;
        batch.add(record, layout ? m_extendedLayout : nullptr);
    }
    records.clear();
}

std::string FolderFields::jsonWithFields(const RawRecord& record) {
    JsonObject added;
    for (const auto& [name, value] : m_values) {
        if (m_reader.find(name).kind != FieldKind::Missing)
            continue;
        if (value.empty())
            added.member(name) += "null";
        else
            added.add(name, value);
    }
    const std::string_view whole = trimmed(record.text);
    if (added.empty() || !whole.ends_with('}'))
        return std::string(record.text);
    const std::string_view open = trimmed(whole.substr(0, whole.size() - 1));
    return fmt::format("{}{}{}", open, open == "{" ? "" : ",", added.finish().substr(1));
}

void FolderFields::extendLayout(const std::shared_ptr<const CsvLayout>& layout) {
    CsvLayout extended = *layout;
    auto place = extended.columns.begin();
    m_cells.clear();
    for (const auto& [name, value] : m_values) {
        if (std::ranges::count(layout->columns, lowerCase(name), lowerCase) > 0)
            continue;
        place = extended.columns.insert(place, name) + 1;
        extended.habits.insert(extended.habits.begin(), {.naIsText = true});
        const bool needsQuotes = value.find_first_of({layout->separator, '"'}) != std::string::npos;
        m_cells += (needsQuotes ? '"' + absl::StrReplaceAll(value, {{"\"", "\"\""}}) + '"' : value) + layout->separator;
    }
    m_layout = layout;
    m_extendedLayout = std::make_shared<const CsvLayout>(std::move(extended));
}

} // namespace tidemark
