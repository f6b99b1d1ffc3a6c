#include "sources/live/schema_registry.h"

#include "sources/live/login.h"
#include "values/field_value.h"

#include <QEventLoop>
#include <QNetworkAccessManager>
#include <QNetworkReply>
#include <QSocketNotifier>
#include <QSslConfiguration>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

std::string textAt(const Json& object, const char* key) {
    const auto found = object.find(key);
    return found == object.end() ? "" : found->is_string() ? found->get<std::string>() : toJsonText(*found);
}

} // namespace

SchemaRegistry::SchemaRegistry(Channel& channel, std::string password)
    : m_channel(channel), m_network(channel.input().source.network), m_password(std::move(password)),
      m_http(std::make_unique<QNetworkAccessManager>()) {}

SchemaRegistry::~SchemaRegistry() = default;

Expected<Schema*> SchemaRegistry::schemaOf(const SchemaId& id) {
    // Messages that only look like the wire format can name any number of ids.
    constexpr std::size_t kMostSchemas = 10'000;
    constexpr auto kAskAgainAfter = std::chrono::seconds(10);
    auto entry = m_entries.find(id.text);
    const bool isNew = entry == m_entries.end();
    if (isNew && m_entries.size() >= kMostSchemas)
        return failure("its schema id {} is not looked up, since the input has named over 10,000", id.text);
    if (isNew || (!entry->second.schema && std::chrono::steady_clock::now() > entry->second.askedAt + kAskAgainAfter)) {
        Expected<std::unique_ptr<Schema>> schema = fetch(id, isNew).map_error([&](const Error& error) {
            return Error{
                fmt::format("schema id {} of the registry {}: {}", id.text, m_network.registry, error.message)};
        });
        if (!schema && !m_channel.isStopping())
            m_channel.warn(schema.error().message + ". Such records are rejected, with their bytes");
        entry = m_entries.insert_or_assign(id.text, Entry{std::move(schema), std::chrono::steady_clock::now()}).first;
    }
    const Expected<std::unique_ptr<Schema>>& schema = entry->second.schema;
    return schema ? Expected<Schema*>(schema->get()) : tl::unexpected(schema.error());
}

Expected<std::unique_ptr<Schema>> SchemaRegistry::fetch(const SchemaId& id, bool isFirstTry) {
    constexpr int kMostPatientIds = 3;
    const std::string path = fmt::format("/schemas/{}/{}", id.isGuid ? "guids" : "ids", id.text);
    Expected<Json> answer = ask(path);
    // A new schema takes a moment to reach every server of the registry.
    if (!answer && isFirstTry && m_unknownCount++ < kMostPatientIds) {
        for (int tries = 0; !answer && tries < 4 && m_channel.pause(500 * kMillisecond); ++tries)
            answer = ask(path);
    }
    if (!answer)
        return tl::unexpected(answer.error());
    const std::string type = textAt(*answer, "schemaType");
    if (type == "JSON")
        return nullptr;
    SchemaReferences references;
    std::set<std::string> seen;
    return addReferences(*answer, references, seen).and_then([&] {
        return (type == "PROTOBUF" ? parseProtobufSchema : parseAvroSchema)(textAt(*answer, "schema"), references);
    });
}

Expected<void> SchemaRegistry::addReferences(const Json& schema, SchemaReferences& references,
                                             std::set<std::string>& seen) {
    constexpr std::size_t kMostReferences = 100;
    for (const Json& reference : schema.value("references", Json())) {
        const std::string name = textAt(reference, "name");
        if (!seen.insert(name).second)
            continue;
        if (seen.size() > kMostReferences)
            return failure("it refers to over {} other schemas", kMostReferences);
        const auto encoded = [&](const char* key) {
            return QByteArray::fromStdString(textAt(reference, key)).toPercentEncoding().toStdString();
        };
        // A subject that was deleted softly still serves the schemas that refer to it.
        const Expected<Json> answer =
            ask(fmt::format("/subjects/{}/versions/{}?deleted=true", encoded("subject"), encoded("version")));
        if (!answer)
            return failure("its reference {}: {}", quotedExcerpt(name), answer.error().message);
        if (Expected<void> added = addReferences(*answer, references, seen); !added)
            return added;
        references.emplace_back(name, textAt(*answer, "schema"));
    }
    return {};
}

Expected<Json> SchemaRegistry::ask(const std::string& path) {
    const SourceStatus before = m_channel.status();
    const auto start = std::chrono::steady_clock::now();
    for (Duration wait = 100 * kMillisecond;; wait = std::min(2 * wait, 5 * kSecond)) {
        const auto [status, body] = request(path);
        Expected<Json> json = status == 200 ? parseJson(body) : failure("it is unknown there");
        if (status == 404 || (json && json->is_object())) {
            m_hasAnswered = true;
            m_channel.setState(before.state, before.detail);
            return json;
        }
        const bool isRefused = status == 401 || status == 403;
        const std::string reason = isRefused ? "it refuses the login: check registry_username and registry_password_env"
                                   : status == 200 ? "its answer is not a schema"
                                   : status != 0   ? fmt::format("it answers with the status {}", status)
                                                   : body;
        const Error trouble{fmt::format("cannot use the schema registry {}: {}", m_network.registry, reason)};
        // As with a broker, only a live input that has reached it before keeps trying.
        const bool isPatient = m_network.connectTimeout == kZeroDuration || (m_hasAnswered && !m_network.until);
        if (!isPatient && (isRefused || std::chrono::steady_clock::now() - start > m_network.connectTimeout))
            m_channel.fail(trouble);
        m_channel.setState(InputState::Connecting, trouble.message);
        if (!m_channel.pause(wait))
            return failure("{}", reason);
    }
}

std::pair<int, std::string> SchemaRegistry::request(const std::string& path) {
    constexpr int kTimeoutMillis = 5000;
    const std::string& base = m_network.registry;
    QNetworkRequest request(QUrl(QString::fromStdString(base.substr(0, base.find_last_not_of('/') + 1) + path)));
    request.setTransferTimeout(kTimeoutMillis);
    // The login must not follow a redirect to another host.
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::SameOriginRedirectPolicy);
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    if (base.starts_with("https:"))
        request.setSslConfiguration(tlsConfigurationOf(m_network));
    if (!m_network.registryUsername.empty())
        request.setRawHeader("Authorization",
                             "Basic " +
                                 QByteArray::fromStdString(m_network.registryUsername + ":" + m_password).toBase64());
    const std::unique_ptr<QNetworkReply> reply(m_http->get(request));
    QEventLoop waiting;
    const QSocketNotifier stop(m_channel.stopDescriptor(), QSocketNotifier::Read);
    const auto isTooLong = [&] { return std::cmp_greater(reply->bytesAvailable(), kMaxSchemaBytes); };
    QObject::connect(&stop, &QSocketNotifier::activated, &waiting, &QEventLoop::quit);
    QObject::connect(reply.get(), &QNetworkReply::finished, &waiting, &QEventLoop::quit);
    QObject::connect(reply.get(), &QNetworkReply::readyRead, &waiting, [&] {
        if (isTooLong())
            waiting.quit();
    });
    waiting.exec();
    if (isTooLong() || !reply->isFinished())
        return {0, isTooLong() ? "its answer is over 4 MiB" : "reading was stopped before it answered"};
    const int status = reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    return {status,
            (status == 200 && reply->isOpen() ? reply->readAll() : reply->errorString().toUtf8()).toStdString()};
}

} // namespace tidemark
