#include "formats/rows/message_format.h"

#include "formats/output/escaping.h"
#include "model/text.h"

#include <algorithm>
#include <bit>

namespace tidemark {
namespace {

/// A message is the value of the only column.
class RawFormat final : public MessageFormat {
public:
    explicit RawFormat(const FormatSettings& settings)
        : m_isBigEndian(lowerCase(settings.text("endianness", "big-endian")) == "big-endian") {
        settings.allowOnly({"charset", "endianness"});
        if (settings.row.parts.size() != 1)
            refuseAt(settings.span, "The format 'raw' fills exactly one column, but here it would have to fill {}.",
                     settings.row.parts.size());
        m_type = settings.row.parts.front();
        if (!m_type.isText() && m_type.kind != TypeKind::Bytes && width() == 0)
            refuseAt(settings.span, "The format 'raw' cannot read a column of the type {}.", describe(m_type));
        const std::string charset = lowerCase(settings.text("charset", "utf-8"));
        if (m_type.isText() && charset != "utf-8" && charset != "utf8")
            refuseAt(settings.find("charset")->span, "Tidemark reads the format 'raw' only in the charset UTF-8.");
    }

    void read(std::string_view message, ChangeList& rows) const override {
        Value value = m_type.isText() ? Value::ofText(std::string(message)) : valueOf(unspellBytes(message));
        rows.add(RowKind::Insert, 1).front() = std::move(value);
    }

    void readNothing(ChangeList& rows) const override { rows.add(RowKind::Insert, 1); }

private:
    std::size_t width() const {
        using enum TypeKind;
        const TypeKind kind = m_type.kind;
        if (kind == Boolean || kind == TinyInt || kind == SmallInt)
            return kind == SmallInt ? 2 : 1;
        if (kind == Int || kind == Float)
            return 4;
        return kind == BigInt || kind == Double ? 8 : 0;
    }

    Value valueOf(std::string bytes) const {
        if (m_type.kind == TypeKind::Bytes)
            return Value::ofText(bytes);
        if (bytes.size() != width())
            throwUnreadable("it has {}, but a raw {} has {}", countOf(std::ssize(bytes), "byte"), describe(m_type),
                            width());
        if (!m_isBigEndian)
            std::ranges::reverse(bytes);
        std::int64_t number = (bytes.front() & 0x80) != 0 ? -1 : 0;
        for (const char byte : bytes)
            number = number << 8 | static_cast<unsigned char>(byte);
        if (m_type.kind == TypeKind::Float)
            return Value::ofReal(static_cast<double>(std::bit_cast<float>(static_cast<std::int32_t>(number))));
        if (m_type.kind == TypeKind::Double)
            return Value::ofReal(std::bit_cast<double>(number));
        return m_type.kind == TypeKind::Boolean ? Value::ofBoolean(number != 0) : Value::ofWhole(number);
    }

    DataType m_type;
    bool m_isBigEndian;
};

} // namespace

const TableOption* FormatSettings::find(std::string_view name) const {
    const auto option = table.options.find(prefix + std::string(name));
    return option == table.options.end() ? nullptr : &option->second;
}

std::string_view FormatSettings::text(std::string_view name, std::string_view otherwise) const {
    const TableOption* option = find(name);
    return option == nullptr ? otherwise : std::string_view(option->value);
}

bool FormatSettings::flag(std::string_view name, bool otherwise) const {
    const std::string value = lowerCase(text(name, otherwise ? "true" : "false"));
    if (value != "true" && value != "false")
        refuseAt(find(name)->span, "The option '{}{}' is either 'true' or 'false'.", prefix, name);
    return value == "true";
}

void FormatSettings::allowOnly(std::initializer_list<std::string_view> names) const {
    for (const auto& [key, option] : table.options) {
        if (!key.starts_with(prefix))
            continue;
        const std::string_view name = std::string_view(key).substr(prefix.size());
        const bool isOfSinks =
            name.starts_with("encode.") || name.starts_with("map-null-key.") || name.starts_with("write-");
        if (!isOfSinks && std::ranges::find(names, name) == names.end())
            refuseAt(option.span, "Tidemark does not know the option '{}', which could change how records are read.",
                     key);
    }
}

std::unique_ptr<MessageFormat> makeRawFormat(const FormatSettings& settings) {
    return std::make_unique<RawFormat>(settings);
}

} // namespace tidemark
