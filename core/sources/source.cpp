#include "sources/source.h"

#include "sources/file_source.h"
#include "sources/generator_source.h"
#include "sources/inline_source.h"
#include "sources/sorted_source.h"

namespace tidemark {
namespace {

Expected<std::unique_ptr<Source>> openUnsorted(const InputSettings& input, InputId id) {
    const SourceSettings& source = input.source;
    if (source.type == InputType::File)
        return FileSource::open(input, id);
    if (source.type == InputType::Inline)
        return std::make_unique<InlineSource>(source.inlineRecords, id);
    if (!(source.generator.rate > 0) || source.generator.keys < 1)
        return failure("input \"{}\": a generator needs a rate above 0 and at least one key", input.name);
    return std::make_unique<GeneratorSource>(source.generator, id);
}

} // namespace

Expected<std::unique_ptr<Source>> openSource(const InputSettings& input, InputId id) {
    Expected<std::unique_ptr<Source>> source = openUnsorted(input, id);
    const bool sorts =
        input.source.sort && !input.fields.arrivalField.empty() && input.source.type != InputType::Generator;
    if (source && sorts)
        return std::make_unique<SortedSource>(std::move(*source), input, id);
    return source;
}

} // namespace tidemark
