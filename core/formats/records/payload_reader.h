#pragma once

#include "formats/records/field_reader.h"
#include "model/scenario.h"

#include <functional>

namespace tidemark {

/// Decodes the text of a join's `value_field` into rows: a JSON object, lines or an array of them, or CSV.
class PayloadReader {
public:
    explicit PayloadReader(Codec codec) : m_codec(codec) {}

    /// Calls `visit`, if given, with the fields of each row. An error is in words that follow the field's name.
    Expected<void> read(const FieldValue& payload, const std::function<void(std::vector<Field>)>& visit = {});

private:
    Expected<void> frame(std::string_view text);

    Codec m_codec;
    RawBatch m_rows;
    FieldReader m_reader;
};

} // namespace tidemark
