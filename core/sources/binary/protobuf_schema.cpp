#include "formats/output/escaping.h"
#include "model/packing.h"
#include "sources/binary/common_protos.h"
#include "sources/binary/schema.h"
#include "values/epoch_number.h"

#include <fmt/ranges.h>
#include <google/protobuf/compiler/importer.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/timestamp.pb.h>
#include <re2/re2.h>

#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/log/globals.h>
#endif

#include <deque>
#include <filesystem>

namespace tidemark {
namespace {

namespace pb = google::protobuf;

// Version 22 of the library changed how it passes names, reports errors and logs.
#if GOOGLE_PROTOBUF_VERSION >= 4022000
using ProtoText = absl::string_view;

class ProtoComplaints : public pb::compiler::MultiFileErrorCollector {
    void RecordError(ProtoText name, int line, int /*column*/, ProtoText message) override {
        complain(name, line, message);
    }
    virtual void complain(ProtoText name, int line, ProtoText message) = 0;
};

void silenceProtobuf() {
    absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
}
#else
using ProtoText = const std::string&;

class ProtoComplaints : public pb::compiler::MultiFileErrorCollector {
    void AddError(ProtoText name, int line, int /*column*/, ProtoText message) override {
        complain(name, line, message);
    }
    virtual void complain(ProtoText name, int line, ProtoText message) = 0;
};

void silenceProtobuf() {
    pb::SetLogHandler(nullptr);
}
#endif

/// A registry spells out the entries of maps with the option `map_entry`, which newer parsers refuse. So it passes the
/// parser under this name.
constexpr const char* kMapEntryAlias = "spelled_map_entry";

/// Gives the library the texts of .proto files, and keeps its first complaint about them.
class ProtoFiles : public pb::compiler::SourceTree, public ProtoComplaints {
public:
    using Reader = std::function<Expected<std::string>(const std::string&)>;

    explicit ProtoFiles(Reader read) : m_read(std::move(read)) {}

    pb::io::ZeroCopyInputStream* Open(ProtoText name) override {
        constexpr std::size_t kMostFiles = 1000;
        constexpr int kDeepest = 64;
        const Expected<std::string> text =
            m_texts.size() < kMostFiles ? m_read(std::string(name)) : failure("too many");
        // The library's parser would run out of stack.
        int depth = 0;
        const auto isTooDeep = [&](char c) {
            return (depth = std::max(depth + (c == '{' ? 1 : c == '}' ? -1 : 0), 0)) > kDeepest;
        };
        if (text && std::ranges::any_of(*text, isTooDeep))
            complain(name, -1, fmt::format("it is nested over {} deep", kDeepest));
        if (!text || depth > kDeepest)
            return nullptr;
        std::string& kept = m_texts.emplace_back(*text);
        RE2::GlobalReplace(&kept, R"((\boption\s+)map_entry\b)", std::string(R"(\1)") + kMapEntryAlias);
        return new pb::io::ArrayInputStream(kept.data(), static_cast<int>(kept.size()));
    }

    void complain(ProtoText name, int line, ProtoText message) override {
        if (complaint.empty())
            complaint = fmt::format("{}{}: {}", name, line < 0 ? "" : fmt::format(", line {}", line + 1), message);
    }

    std::string complaint;

private:
    Reader m_read;
    std::deque<std::string> m_texts;
};

template <typename Name>
Name fileNameOf(bool (pb::DescriptorDatabase::*)(Name, pb::FileDescriptorProto*));

/// The parsed files, with the option `map_entry` under its own name again.
class ParsedFiles : public pb::compiler::SourceTreeDescriptorDatabase {
public:
    using SourceTreeDescriptorDatabase::SourceTreeDescriptorDatabase;
    /// It differs between versions of the library.
    using FileName = decltype(fileNameOf(&pb::DescriptorDatabase::FindFileByName));

    bool FindFileByName(FileName name, pb::FileDescriptorProto* file) override {
        const bool isParsed = SourceTreeDescriptorDatabase::FindFileByName(name, file);
        restoreOptions(*file->mutable_message_type());
        return isParsed;
    }

private:
    static void restoreOptions(pb::RepeatedPtrField<pb::DescriptorProto>& messages) {
        for (pb::DescriptorProto& message : messages) {
            restoreOptions(*message.mutable_nested_type());
            if (!message.has_options())
                continue;
            for (pb::UninterpretedOption& option : *message.mutable_options()->mutable_uninterpreted_option()) {
                if (option.name_size() == 1 && option.name(0).name_part() == kMapEntryAlias)
                    option.mutable_name(0)->set_name_part("map_entry");
            }
        }
    }
};

void writeMessage(const pb::Message& message, std::string& json);

/// `index` is that of the item, in a repeated field.
void writeValue(const pb::Message& message, const pb::FieldDescriptor* field, int index, std::string& json) {
    using pb::FieldDescriptor;
    using pb::Reflection;
    const Reflection& values = *message.GetReflection();
    const auto get = [&](auto single, auto repeated) -> decltype(auto) {
        return field->is_repeated() ? (values.*repeated)(message, field, index) : (values.*single)(message, field);
    };
    switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
        json += std::to_string(get(&Reflection::GetInt32, &Reflection::GetRepeatedInt32));
        break;
    case FieldDescriptor::CPPTYPE_INT64:
        json += std::to_string(get(&Reflection::GetInt64, &Reflection::GetRepeatedInt64));
        break;
    case FieldDescriptor::CPPTYPE_UINT32:
        json += std::to_string(get(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32));
        break;
    case FieldDescriptor::CPPTYPE_UINT64:
        json += std::to_string(get(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64));
        break;
    case FieldDescriptor::CPPTYPE_DOUBLE:
        appendNumber(json, get(&Reflection::GetDouble, &Reflection::GetRepeatedDouble));
        break;
    case FieldDescriptor::CPPTYPE_FLOAT:
        appendNumber(json, get(&Reflection::GetFloat, &Reflection::GetRepeatedFloat));
        break;
    case FieldDescriptor::CPPTYPE_BOOL:
        json += get(&Reflection::GetBool, &Reflection::GetRepeatedBool) ? "true" : "false";
        break;
    case FieldDescriptor::CPPTYPE_ENUM: {
        const int number = get(&Reflection::GetEnumValue, &Reflection::GetRepeatedEnumValue);
        const pb::EnumValueDescriptor* value = field->enum_type()->FindValueByNumber(number);
        appendJsonString(json, value != nullptr ? value->name() : std::to_string(number));
        break;
    }
    case FieldDescriptor::CPPTYPE_STRING: {
        const std::string text = get(&Reflection::GetString, &Reflection::GetRepeatedString);
        appendJsonString(json, field->type() == FieldDescriptor::TYPE_BYTES ? spellBytes(text) : text);
        break;
    }
    case FieldDescriptor::CPPTYPE_MESSAGE:
        writeMessage(field->is_repeated() ? values.GetRepeatedMessage(message, field, index)
                                          : values.GetMessage(message, field),
                     json);
    }
}

void writeItems(const pb::Message& message, const pb::FieldDescriptor* field, std::string& json) {
    json += field->is_map() ? '{' : '[';
    for (int index = 0; index < message.GetReflection()->FieldSize(message, field); ++index) {
        json += index > 0 ? "," : "";
        if (!field->is_map()) {
            writeValue(message, field, index, json);
            continue;
        }
        const pb::Message& entry = message.GetReflection()->GetRepeatedMessage(message, field, index);
        std::string key;
        writeValue(entry, field->message_type()->map_key(), 0, key);
        json += key.starts_with('"') ? key + ":" : '"' + key + "\":";
        writeValue(entry, field->message_type()->map_value(), 0, json);
    }
    json += field->is_map() ? '}' : ']';
}

bool isConfluentDecimal(const pb::Descriptor& type) {
    const auto has = [&](int number, pb::FieldDescriptor::Type wanted) {
        const pb::FieldDescriptor* field = type.FindFieldByNumber(number);
        return field != nullptr && field->type() == wanted && !field->is_repeated();
    };
    return type.full_name() == "confluent.type.Decimal" && has(1, pb::FieldDescriptor::TYPE_BYTES) &&
           has(3, pb::FieldDescriptor::TYPE_INT32);
}

/// The library's own JSON printer is several times slower, and puts 64-bit numbers in quotes.
void writeMessage(const pb::Message& message, std::string& json) {
    const pb::Descriptor& type = *message.GetDescriptor();
    const pb::Reflection& values = *message.GetReflection();
    if (type.file()->name() == "google/protobuf/wrappers.proto" && type.field_count() == 1 &&
        !type.field(0)->is_repeated()) {
        writeValue(message, type.field(0), 0, json);
        return;
    }
    if (pb::Timestamp time; type.well_known_type() == pb::Descriptor::WELLKNOWNTYPE_TIMESTAMP &&
                            time.ParseFromString(message.SerializePartialAsString())) {
        appendTime(json, plus(epochTime(time.seconds(), TimeUnit::Seconds), Duration(time.nanos() / 1000)));
        return;
    }
    if (isConfluentDecimal(type)) {
        appendDecimal(json, values.GetString(message, type.FindFieldByNumber(1)),
                      values.GetInt32(message, type.FindFieldByNumber(3)));
        return;
    }
    json += '{';
    for (int index = 0; index < type.field_count(); ++index) {
        const pb::FieldDescriptor* field = type.field(index);
        json.append(index > 0 ? ",\"" : "\"").append(field->name()).append("\":");
        if (field->is_repeated())
            writeItems(message, field, json);
        else if (field->has_presence() && !field->has_default_value() && !values.HasField(message, field))
            json += "null";
        else // a zero is not sent, but is a value all the same
            writeValue(message, field, 0, json);
    }
    json += '}';
}

/// The compiler makes a nested message for each `map` field. Message indexes may count those, or only the messages that
/// the text declares.
enum class Counting { AllMessages, DeclaredMessages };

const pb::Descriptor* nestedMessage(const pb::Descriptor& outer, std::int64_t index, Counting counting) {
    for (int place = 0; place < outer.nested_type_count(); ++place) {
        const pb::Descriptor* type = outer.nested_type(place);
        pb::SourceLocation where;
        const bool counts =
            counting == Counting::AllMessages || !type->options().map_entry() || type->GetSourceLocation(&where);
        if (counts && index-- == 0)
            return type;
    }
    return nullptr;
}

class ProtobufSchema : public Schema {
public:
    ProtobufSchema(ProtoFiles::Reader read, Counting counting)
        : m_files([this, read = std::move(read)](const std::string& name) {
              Expected<std::string> text = read(name);
              pb::FileDescriptorProto compiled;
              return text || m_compiled.FindFileByName(name, &compiled) ? text : commonProtoFile(name);
          }),
          m_counting(counting) {
        m_parsed.RecordErrorsTo(&m_files);
        silenceProtobuf();
    }

    /// Returns the name of its last file, or nothing if the bytes are no descriptor set.
    std::string addDescriptors(const std::string& bytes) {
        pb::FileDescriptorSet set;
        if (!set.ParseFromString(bytes) || set.file().empty())
            return {};
        for (const pb::FileDescriptorProto& file : set.file())
            m_compiled.Add(file);
        return set.file().rbegin()->name();
    }

    Expected<void> open(const std::string& name) {
        m_file = m_pool.FindFileByName(name);
        return m_file != nullptr ? Expected<void>()
                                 : failure("the Protobuf schema is not valid: {}", m_files.complaint);
    }

    Expected<void> chooseByName(const std::string& name) {
        const pb::Descriptor* type = name.empty() && m_file->message_type_count() == 1
                                         ? m_file->message_type(0)
                                         : m_pool.FindMessageTypeByName(name);
        type = type != nullptr ? type : m_file->FindMessageTypeByName(name);
        std::vector<std::string> names;
        for (int index = 0; index < std::min(m_file->message_type_count(), 20); ++index)
            names.emplace_back(m_file->message_type(index)->full_name());
        if (type == nullptr)
            return failure("set message to one of the schema's: {}", fmt::join(names, ", "));
        use(type);
        return {};
    }

    Expected<void> chooseMessage(std::string_view& bytes) override {
        Unpacker in(bytes);
        const pb::Descriptor* type = messageAt(in, m_counting);
        // Nobody sends the entry of a map, so this writer did not count those.
        if (type != nullptr && type->options().map_entry()) {
            in = Unpacker(bytes);
            type = messageAt(in, Counting::DeclaredMessages);
        }
        if (type == nullptr)
            return failure("it names a Protobuf message that its schema lacks");
        bytes = in.rest();
        use(type);
        return {};
    }

    Expected<void> read(std::string_view& bytes, std::string& json) override {
        if (!m_message->ParsePartialFromArray(bytes.data(), static_cast<int>(bytes.size())))
            return failure("not a Protobuf message of the type {}", m_message->GetTypeName());
        bytes = {};
        try {
            writeMessage(*m_message, json);
        } catch (const std::invalid_argument& fault) {
            return failure("{}", fault.what());
        }
        return {};
    }

private:
    /// A count, and so many indexes that lead through the nested messages. A count of zero means the first.
    const pb::Descriptor* messageAt(Unpacker& in, Counting counting) const {
        const std::int64_t count = in.signedNumber();
        const std::int64_t first = count == 0 ? 0 : in.signedNumber();
        if (count < 0 || first < 0 || first >= m_file->message_type_count())
            return nullptr;
        const pb::Descriptor* type = m_file->message_type(static_cast<int>(first));
        for (std::int64_t step = 1; step < count && type != nullptr; ++step)
            type = nestedMessage(*type, in.signedNumber(), counting);
        return in.overran() ? nullptr : type;
    }

    void use(const pb::Descriptor* type) {
        if (!m_message || m_message->GetDescriptor() != type)
            m_message.reset(m_factory.GetPrototype(type)->New());
    }

    ProtoFiles m_files;
    Counting m_counting;
    /// Those that come with the library, such as timestamp.proto.
    pb::DescriptorPoolDatabase m_builtIn{*pb::DescriptorPool::generated_pool()};
    pb::SimpleDescriptorDatabase m_compiled;
    pb::MergedDescriptorDatabase m_known{&m_compiled, &m_builtIn};
    ParsedFiles m_parsed{&m_files, &m_known};
    pb::DescriptorPool m_pool{&m_parsed, m_parsed.GetValidationErrorCollector()};
    pb::DynamicMessageFactory m_factory;
    const pb::FileDescriptor* m_file = nullptr;
    std::unique_ptr<pb::Message> m_message;
};

} // namespace

Expected<std::unique_ptr<Schema>> parseProtobufSchema(const std::string& text, const SchemaReferences& references) {
    constexpr const char* kName = "schema";
    std::map<std::string, std::string> texts(references.begin(), references.end());
    texts[kName] = text;
    const auto read = [texts](const std::string& name) {
        return texts.contains(name) ? Expected<std::string>(texts.at(name)) : failure("not found");
    };
    // Confluent's reader counts in the registry's text, which spells out the entries of maps if the writer counted
    // them.
    auto schema = std::make_unique<ProtobufSchema>(read, Counting::DeclaredMessages);
    return schema->open(kName).map([&]() -> std::unique_ptr<Schema> { return std::move(schema); });
}

Expected<std::unique_ptr<Schema>> loadProtobufSchema(const std::string& path, const std::string& message) {
    namespace fs = std::filesystem;
    const Expected<std::string> text = readSchemaFile(path);
    if (!text)
        return tl::unexpected(text.error());
    const bool isSource = path.ends_with(".proto");
    // An import is written from the root of the project, which is this folder or one above it.
    const auto read = [isSource, start = fs::absolute(path).parent_path()](const std::string& name) {
        std::error_code error;
        fs::path folder = start;
        while (!fs::is_regular_file(folder / name, error) && folder.has_relative_path())
            folder = folder.parent_path();
        const bool isThere = isSource && name.ends_with(".proto") && fs::is_regular_file(folder / name, error);
        return isThere ? readSchemaFile(folder / name) : failure("not found");
    };
    // Confluent's writers count in their compiled classes, unless they are told to normalize their schemas.
    auto schema = std::make_unique<ProtobufSchema>(read, Counting::AllMessages);
    const std::string name = isSource ? fs::path(path).filename().string() : schema->addDescriptors(*text);
    if (name.empty())
        return failure("the schema {} is no descriptor set, and its name does not end in .proto", path);
    return schema->open(name)
        .and_then([&] { return schema->chooseByName(message); })
        .map([&]() -> std::unique_ptr<Schema> { return std::move(schema); });
}

} // namespace tidemark
