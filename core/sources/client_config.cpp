#include "sources/client_config.h"

#include "model/text.h"

#include <QRegularExpression>
#include <QUrl>
#include <fmt/core.h>

#include <map>

namespace tidemark {
namespace {

using Properties = std::map<QString, QString>;

Properties propertiesIn(std::string_view bytes) {
    static const QRegularExpression kContinuation(R"(\\\r?\n\s*)");
    static const QRegularExpression kProperty(R"(^[ \t]*([\w.]+)[ \t]*[=:][ \t]*(.*?)\s*$)",
                                              QRegularExpression::MultilineOption);
    Properties properties;
    for (const QRegularExpressionMatch& line : kProperty.globalMatch(QString::fromUtf8(bytes).remove(kContinuation)))
        properties[line.captured(1)] = line.captured(2).replace("\\:", ":").replace("\\=", "=");
    return properties;
}

class ConfigReader {
public:
    explicit ConfigReader(std::string_view text) : m_properties(propertiesIn(text)) {}

    ClientConfig read() {
        static const QRegularExpression kProtocol(R"(\w+://)");
        set("brokers", take({"bootstrap.servers", "metadata.broker.list"}).remove(kProtocol));
        const QString protocol = take({"security.protocol"}).toLower();
        set("tls", protocol.endsWith("ssl") ? "true" : "");
        set("ca_file", take({"ssl.ca.location"}) + pemStore("truststore"));
        set("cert_file", take({"ssl.certificate.location"}) + pemStore("keystore"));
        set("key_file", take({"ssl.key.location"}));
        if (!take({"ssl.key.password"}).isEmpty())
            setSecret("key_password_env", "KAFKA_KEY_PASSWORD", "the private key");
        set("client_id", take({"client.id"}));
        if (protocol.startsWith("sasl"))
            readLogin();
        readRegistry();
        // Only their names are shown, since any of them may hold a secret.
        QStringList unused;
        for (const auto& [name, value] : m_properties)
            unused << name;
        if (!unused.isEmpty())
            m_config.warnings.push_back("these properties do not carry over: " + unused.join(", ").toStdString());
        return std::move(m_config);
    }

private:
    QString take(std::initializer_list<const char*> names) {
        QString value;
        for (const char* name : names) {
            if (const auto found = m_properties.extract(name))
                value = found.mapped();
        }
        return value;
    }

    void set(const char* key, const QString& value) {
        if (!value.isEmpty())
            m_config.settings.emplace_back(key, value.toStdString());
    }

    void setSecret(const char* key, const char* variable, std::string_view owner) {
        set(key, variable);
        m_config.warnings.push_back(
            fmt::format("the password of {} is left out: put it in the environment variable {}", owner, variable));
    }

    QString pemStore(const std::string& store) {
        QString path = take({fmt::format("ssl.{}.location", store).c_str()});
        take({fmt::format("ssl.{}.password", store).c_str()});
        if (take({fmt::format("ssl.{}.type", store).c_str()}).toUpper() == "PEM" || path.isEmpty())
            return path;
        m_config.warnings.push_back(
            fmt::format("the {} {} is not a PEM file: convert it with keytool or openssl, and set {}", store,
                        path.toStdString(), store == "keystore" ? "cert_file" : "ca_file"));
        return {};
    }

    void readLogin() {
        static const QRegularExpression kUser(R"(\busername\s*=\s*\\?(["'])(.*?)\\?\1)");
        const QString mechanism = take({"sasl.mechanism", "sasl.mechanisms"}).toLower();
        const QString user = take({"sasl.username"}) + kUser.match(take({"sasl.jaas.config"})).captured(2);
        take({"sasl.password"});
        if (user.isEmpty() || !(mechanism == "plain" || mechanism.startsWith("scram-sha-"))) {
            m_config.warnings.emplace_back("the login does not carry over: Tidemark needs a user, and PLAIN or SCRAM");
            return;
        }
        set("username", user);
        set("sasl_mechanism", mechanism);
        setSecret("password_env", "KAFKA_PASSWORD", "the brokers");
    }

    void readRegistry() {
        const QUrl url(take({"schema.registry.url"}).section(',', 0, 0));
        const QString given = take({"basic.auth.user.info", "schema.registry.basic.auth.user.info"}).section(':', 0, 0);
        const QString user = given.isEmpty() ? url.userName() : given;
        take({"basic.auth.credentials.source"});
        set("schema_registry", url.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery));
        if (url.isEmpty() || user.isEmpty())
            return;
        set("registry_username", user);
        setSecret("registry_password_env", "REGISTRY_PASSWORD", "the schema registry");
    }

    Properties m_properties;
    ClientConfig m_config;
};

} // namespace

bool isClientConfig(std::string_view text) {
    static const QRegularExpression kBrokers(R"(^[ \t]*(bootstrap\.servers|metadata\.broker\.list)[ \t]*=)",
                                             QRegularExpression::MultilineOption);
    return QString::fromUtf8(text).contains(kBrokers);
}

ClientConfig readClientConfig(std::string_view text) {
    return ConfigReader(text).read();
}

} // namespace tidemark
