#pragma once

#include "model/error.h"
#include "model/raw_batch.h"
#include "values/field_value.h"

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace tidemark {

struct Field {
    std::string name;
    FieldValue value;
};

/// A field that a reader looks up in every record.
struct WantedField {
    std::string name;
    /// Without this, the `text` of a JSON number, object or array may be left empty, which is faster.
    bool needsText = true;
};

/// Reads the fields of raw records, JSON or CSV, one record at a time.
///
/// A name is tried as it stands, then as a path such as `device.tags[0]`; a CSV header also matches in another case.
/// A path goes on into text that holds a JSON object, plain or in base64. `Date+Time` joins two fields. Names such as
/// `$topic`, `$headers.trace` and `$parent.station` are those of the envelope. A list of keys and values is like an
/// object.
class FieldReader {
public:
    explicit FieldReader(std::string inputName = {}, const std::vector<WantedField>& wanted = {});
    FieldReader(FieldReader&&) noexcept;
    FieldReader& operator=(FieldReader&&) noexcept;
    ~FieldReader();

    /// Moves to a record. Values are valid until the next call, and while the batch is unchanged.
    /// An error says why the record cannot be read; nothing else may then be asked.
    Expected<void> read(const RawBatch& batch, std::size_t index) { return read(batch[index], batch.layout(index)); }
    /// The same for a record that was taken from a batch, whose padding it relies on.
    Expected<void> read(const RawRecord& record, const std::shared_ptr<const CsvLayout>& layout);

    /// The wanted fields, in the order given. The span itself stays the same for the reader's life.
    std::span<const FieldValue> wanted() const;
    FieldValue find(std::string_view name);
    /// The top-level fields in order; nested values as JSON text.
    std::vector<Field> fields();
    /// The same with objects and short arrays opened up, their fields named by paths; then those of `$parent`.
    std::vector<Field> leaves();
    /// Those of its envelope, without `$input`.
    std::vector<Field> envelopeFields();

private:
    struct State;

    std::unique_ptr<State> m_state;
};

} // namespace tidemark
