#pragma once

#include "formats/scenario/json.h"
#include "sources/binary/schema.h"
#include "sources/live/channel.h"

class QNetworkAccessManager;

namespace tidemark {

struct SchemaId {
    /// A number, or a GUID.
    std::string text;
    bool isGuid = false;
};

/// Fetches the schemas that the messages of one input name by their ids. It is asked once for each.
class SchemaRegistry {
public:
    /// The channel outlives it.
    SchemaRegistry(Channel& channel, std::string password);
    SchemaRegistry(const SchemaRegistry&) = delete;
    SchemaRegistry& operator=(const SchemaRegistry&) = delete;
    ~SchemaRegistry();

    /// Null for a JSON schema. While the registry does not answer, this waits and the input counts as down, so that no
    /// record is passed over. An error means that the record cannot be read.
    Expected<Schema*> schemaOf(const SchemaId& id);

private:
    struct Entry {
        Expected<std::unique_ptr<Schema>> schema;
        std::chrono::steady_clock::time_point askedAt;
    };

    Expected<std::unique_ptr<Schema>> fetch(const SchemaId& id, bool isFirstTry);
    Expected<void> addReferences(const Json& schema, SchemaReferences& references, std::set<std::string>& seen);
    /// An error if the registry has no such thing, or the input is stopping.
    Expected<Json> ask(const std::string& path);
    /// The HTTP status, or 0 if there is none; and the body, or why there is none.
    std::pair<int, std::string> request(const std::string& path);

    Channel& m_channel;
    const NetworkSettings& m_network;
    std::string m_password;
    std::unique_ptr<QNetworkAccessManager> m_http;
    std::map<std::string, Entry> m_entries;
    bool m_hasAnswered = false;
    int m_unknownCount = 0;
};

} // namespace tidemark
