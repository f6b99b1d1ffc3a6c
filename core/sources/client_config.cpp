#include "sources/client_config.h"

#include "sources/java_properties.h"

#include <QRegularExpression>
#include <QUrl>
#include <fmt/ranges.h>

#include <set>

namespace tidemark {
namespace {

/// A stray backslash or quote draws the next line into a value, and a key may be pasted where its path belongs.
bool mayHoldSecret(const QString& value) {
    static const QRegularExpression kSecret(R"(-----|\n|(password|secret|jaas\.config|user\.info|\.key|\.pem)\s*[=:])",
                                            QRegularExpression::CaseInsensitiveOption);
    return value.contains(kSecret);
}

/// Each line of a key or a password that was pasted without backslashes is the name of a property to Java.
bool isPlainProperty(const QString& name, const JavaProperty& property) {
    static const QRegularExpression kName(R"(^(acks|retries|debug|[a-z]+(\.[a-z][a-z0-9_-]*)+)$)");
    return name.contains(kName) && !property.value.isEmpty();
}

QString jaasOption(const QString& config, const char* name) {
    static const QRegularExpression kOption(
        R"re((\w+)\s*=\s*(?|"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|([^\s;"']+)))re");
    static const QRegularExpression kEscape(R"(\\(.))");
    for (const QRegularExpressionMatch& option : kOption.globalMatch(config)) {
        if (option.captured(1) == name)
            return option.captured(2).replace(kEscape, "\\1");
    }
    return {};
}

class ConfigReader {
public:
    explicit ConfigReader(std::string_view text) : m_properties(readJavaProperties(text)) {}
    explicit ConfigReader(const ClientProperties& properties) : m_namesVariables(false) {
        for (const auto& [name, value] : properties)
            m_properties[QString::fromStdString(name)].value = QString::fromStdString(value);
    }

    ClientConfig read() {
        static const QRegularExpression kBeforeHost(R"(\w+://|[^,]*@)");
        for (const auto& [name, property] : m_properties) {
            if (property.isMalformed)
                warn(R"(line {}: Java refuses this file, because \u is not followed by four hexadecimal digits: )"
                     "write a backslash as two",
                     property.line);
        }
        set("brokers", take({"bootstrap.servers", "metadata.broker.list"}).remove(kBeforeHost));
        const QString protocol = take({"security.protocol"}).toLower();
        if (!QStringList{"", "plaintext", "ssl", "sasl_plaintext", "sasl_ssl"}.contains(protocol))
            warn("security.protocol is not PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL: check tls and the login");
        set("tls", protocol.contains("ssl") ? "true" : "");
        set("ca_file", take({"ssl.ca.location"}, pemStore("truststore")));
        set("cert_file", take({"ssl.certificate.location"}, pemStore("keystore")));
        set("key_file", take({"ssl.key.location"}));
        if (!take({"ssl.key.password"}).isEmpty())
            setSecret("key_password_env", "KAFKA_KEY_PASSWORD", "the private key");
        set("client_id", take({"client.id"}));
        readRegistry(protocol.contains("sasl") ? readLogin() : QString());
        warnOfRest();
        return std::move(m_config);
    }

private:
    template <typename... Args>
    void warn(fmt::format_string<Args...> format, Args&&... args) {
        m_config.warnings.push_back(fmt::format(format, std::forward<Args>(args)...));
    }

    /// Kafka trims each value.
    QString take(std::initializer_list<const char*> names, QString value = {}) {
        for (const char* name : names) {
            if (const auto found = m_properties.extract(name))
                value = found.mapped().value.trimmed();
        }
        return value;
    }

    void set(const char* key, const QString& value) {
        if (mayHoldSecret(value))
            warn("{} is left out, because its value seems to hold a secret: look for a stray backslash or quote", key);
        else if (!value.isEmpty())
            m_config.settings.emplace_back(key, value.toStdString());
    }

    void setSecret(const char* key, const char* variable, std::string_view owner) {
        if (!m_namesVariables)
            return;
        set(key, variable);
        warn("the password of {} is left out: put it in the environment variable {}", owner, variable);
    }

    QString pemStore(const std::string& store) {
        QString path = take({fmt::format("ssl.{}.location", store).c_str()});
        take({fmt::format("ssl.{}.password", store).c_str()});
        if (take({fmt::format("ssl.{}.type", store).c_str()}).toUpper() == "PEM" || path.isEmpty() ||
            mayHoldSecret(path))
            return path;
        warn("the {} {} is not a PEM file: convert it with keytool or openssl, and set {}", store, path.toStdString(),
             store == "keystore" ? "cert_file" : "ca_file");
        return {};
    }

    /// Returns the user.
    QString readLogin() {
        const QString mechanism = take({"sasl.mechanism", "sasl.mechanisms"}).toLower();
        QString user = take({"sasl.username"}, jaasOption(take({"sasl.jaas.config"}), "username"));
        take({"sasl.password"});
        if (user.isEmpty() || !QStringList{"plain", "scram-sha-256", "scram-sha-512"}.contains(mechanism)) {
            warn("the login does not carry over: Tidemark needs a user, and PLAIN or SCRAM");
            return {};
        }
        set("username", user);
        set("sasl_mechanism", mechanism);
        setSecret("password_env", "KAFKA_PASSWORD", "the brokers");
        return user;
    }

    void readRegistry(const QString& brokerUser) {
        const QString address = take({"schema.registry.url"}).section(',', 0, 0).trimmed();
        const QUrl url(address);
        const QString source = take({"basic.auth.credentials.source", "schema.registry.basic.auth.credentials.source"});
        const QString given = take({"basic.auth.user.info", "schema.registry.basic.auth.user.info"});
        if (address.isEmpty())
            return;
        // An @ after the host means that a password holds a character such as a slash, and is taken for the path.
        if (!url.isValid() || url.host().isEmpty() || url.toString(QUrl::RemoveUserInfo).contains('@')) {
            warn("schema.registry.url is left out, because it is not a valid URL: set schema_registry");
            return;
        }
        set("schema_registry", url.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment));
        if (url.hasQuery())
            warn("the query of schema.registry.url is left out, because it may be a secret");
        const QString login = given.isEmpty() || source == "URL" ? url.userInfo(QUrl::PrettyDecoded) : given;
        if (source == "SASL_INHERIT" && !brokerUser.isEmpty()) {
            set("registry_username", brokerUser);
            if (!m_namesVariables)
                return;
            set("registry_password_env", "KAFKA_PASSWORD");
            warn("the schema registry shares the login of the brokers, and takes its password from the environment "
                 "variable KAFKA_PASSWORD too");
        } else if (source != "SASL_INHERIT" && login.contains(':')) {
            set("registry_username", login.section(':', 0, 0));
            setSecret("registry_password_env", "REGISTRY_PASSWORD", "the schema registry");
        } else if (source == "SASL_INHERIT" || !login.isEmpty()) { // a user without a password may be a token
            warn("the login of the schema registry does not carry over: set registry_username and "
                 "registry_password_env");
        }
    }

    /// No value is shown, since any of them may be a secret.
    void warnOfRest() {
        std::vector<std::string> names;
        std::set<int> lines;
        for (const auto& [name, property] : m_properties) {
            if (!m_namesVariables || isPlainProperty(name, property))
                names.push_back(name.toStdString());
            else
                lines.insert(property.line);
        }
        if (!names.empty())
            warn("these properties do not carry over: {}", fmt::join(names, ", "));
        if (!lines.empty())
            warn("these lines do not carry over, and are not shown in case they hold a secret: {}",
                 fmt::join(lines, ", "));
    }

    std::map<QString, JavaProperty> m_properties;
    ClientConfig m_config;
    bool m_namesVariables = true;
};

} // namespace

bool isClientConfig(std::string_view text) {
    // Java would read ArkFlow's YAML as properties too, and that may name brokers in the same way.
    static const QRegularExpression kArkFlow(R"(^[ \t-]*(streams|buffer):)", QRegularExpression::MultilineOption);
    const std::map<QString, JavaProperty> properties = readJavaProperties(text);
    return (properties.contains("bootstrap.servers") || properties.contains("metadata.broker.list")) &&
           !QString::fromUtf8(text).contains(kArkFlow);
}

ClientConfig readClientConfig(std::string_view text) {
    return ConfigReader(text).read();
}

ClientConfig readClientProperties(const ClientProperties& properties) {
    return ConfigReader(properties).read();
}

ClientPasswords passwordsIn(const ClientProperties& properties) {
    const auto valueOf = [&](const char* name) {
        const auto property = properties.find(name);
        return QString::fromStdString(property == properties.end() ? "" : property->second);
    };
    const QString brokers = jaasOption(valueOf("sasl.jaas.config"), "password");
    const QString source = valueOf("basic.auth.credentials.source");
    const QString login = source == "URL" || valueOf("basic.auth.user.info").isEmpty()
                              ? QUrl(valueOf("schema.registry.url").section(',', 0, 0)).userInfo(QUrl::PrettyDecoded)
                              : valueOf("basic.auth.user.info");
    return {brokers.toStdString(), valueOf("ssl.key.password").toStdString(),
            (source == "SASL_INHERIT" ? brokers : login.section(':', 1)).toStdString()};
}

} // namespace tidemark
