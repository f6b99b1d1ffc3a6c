#include "model/address.h"
#include "sources/batch_size.h"
#include "sources/credentials.h"
#include "sources/live/connections.h"
#include "sources/live/login.h"
#include "sources/live/messages.h"
#include "sources/live/reconnect.h"

#include <mosquitto.h>
#include <mqtt_protocol.h>
#include <poll.h>
#include <unordered_map>

namespace tidemark {
namespace {

/// A shared subscription would take its messages away from the other members of its group.
std::string withoutSharing(const std::string& topic) {
    const std::size_t slash = topic.starts_with("$share/")   ? topic.find('/', std::size("$share/") - 1)
                              : topic.starts_with("$queue/") ? topic.find('/')
                                                             : std::string::npos;
    return slash == std::string::npos ? topic : withoutSharing(topic.substr(slash + 1));
}

/// Knows the last message of each topic, since the broker sends a retained one again at every subscription.
class LastMessages {
public:
    bool isRepeat(std::string_view topic, std::string_view payload, bool isRetained) {
        constexpr std::size_t kMostTopics = 1'000'000;
        const std::hash<std::string_view> hash;
        if (m_byTopic.size() >= kMostTopics && !m_byTopic.contains(hash(topic)))
            return false;
        const auto [entry, isNew] = m_byTopic.try_emplace(hash(topic));
        Last& last = entry->second;
        const bool isKnown = !isNew && (hash(payload) == last.message || hash(payload) == last.retained);
        (isRetained ? last.retained : last.message) = hash(payload);
        return isRetained && isKnown;
    }

private:
    struct Last {
        std::optional<std::size_t> message;
        std::optional<std::size_t> retained;
    };

    std::unordered_map<std::size_t, Last> m_byTopic;
};

/// One session with the broker. It is a clean one, so that nothing queues up there for a monitor that has left.
class MqttAttempt {
public:
    MqttAttempt(Channel& channel, MessageFramer& framer, LastMessages& lastMessages)
        : m_channel(channel), m_framer(framer), m_lastMessages(lastMessages), m_network(channel.input().source.network),
          m_url(parseUrl(m_network.url, InputType::Mqtt).value()),
          m_client(mosquitto_new(orNull(m_network.clientId), true, this), mosquitto_destroy) {
        mosquitto* client = m_client.get();
        mosquitto_connect_callback_set(client, [](mosquitto*, void* self, int code) { of(self).subscribe(code); });
        mosquitto_subscribe_callback_set(client, [](mosquitto*, void* self, int, int count, const int* grants) {
            of(self).checkGrants({grants, static_cast<std::size_t>(count)});
        });
        mosquitto_message_callback_set(
            client, [](mosquitto*, void* self, const mosquitto_message* message) { of(self).take(*message); });
        mosquitto_log_callback_set(client, [](mosquitto*, void* self, int level, const char* text) {
            if (level == MOSQ_LOG_ERR && of(self).m_logged.empty())
                of(self).m_logged = text;
        });
    }

    Breakdown run(const std::string& password) {
        constexpr int kKeepAliveSeconds = 30;
        mosquitto* client = m_client.get();
        if (!m_network.username.empty())
            mosquitto_username_pw_set(client, m_network.username.c_str(), password.c_str());
        int code = m_url.isSecure ? useTls() : MOSQ_ERR_SUCCESS;
        // This blocks. The asynchronous call, with TLS, spins on a refused connection until the keep-alive time is up.
        if (code == MOSQ_ERR_SUCCESS)
            code = mosquitto_connect(client, m_url.address.host.c_str(), m_url.address.port, kKeepAliveSeconds);

        while (code == MOSQ_ERR_SUCCESS && !m_refusal && !m_channel.isOutOfTime() &&
               (!m_channel.isStopping() || hasMoreToRead())) {
            // The library would spin on a socket that is reset before its TLS handshake has begun.
            const bool wasReset = !m_hasAnswered && (socketEvents() & POLLHUP) != 0;
            code = mosquitto_loop(client, 100, 1);
            if (code == MOSQ_ERR_SUCCESS && wasReset)
                code = MOSQ_ERR_CONN_LOST;
            if (isFull(m_batch) || !hasMoreToRead())
                deliver();
        }
        const std::string reason = mosquitto_strerror(code);
        m_channel.deliver(m_batch);
        mosquitto_disconnect(client);
        return m_refusal ? Breakdown{*m_refusal, true} : explain(reason);
    }

private:
    static MqttAttempt& of(void* self) { return *static_cast<MqttAttempt*>(self); }

    static const char* orNull(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

    int useTls() {
        // The library takes a client's certificate only together with some authorities.
        constexpr const char* kSystemAuthorities = "/etc/ssl/certs";
        const bool trustsSystem = m_network.caFile.empty();
        if (trustsSystem)
            mosquitto_int_option(m_client.get(), MOSQ_OPT_TLS_USE_OS_CERTS, 1);
        if (trustsSystem && m_network.certificateFile.empty())
            return MOSQ_ERR_SUCCESS;
        const auto giveKeyPassword = [](char* buffer, int size, int, void* client) {
            const NetworkSettings& network = of(mosquitto_userdata(static_cast<mosquitto*>(client))).m_network;
            const std::string password = keyPasswordOf(network).value_or("");
            return static_cast<int>(password.copy(buffer, static_cast<std::size_t>(size)));
        };
        return mosquitto_tls_set(m_client.get(), orNull(m_network.caFile), trustsSystem ? kSystemAuthorities : nullptr,
                                 orNull(m_network.certificateFile), orNull(m_network.privateKeyFile()),
                                 giveKeyPassword);
    }

    int socketEvents() const {
        pollfd socket{mosquitto_socket(m_client.get()), POLLIN};
        return poll(&socket, 1, 0) > 0 ? socket.revents : 0;
    }

    bool hasMoreToRead() const { return socketEvents() != 0; }

    Breakdown explain(const std::string& reason) const {
        const auto mentions = [&](std::string_view words) { return m_logged.find(words) != std::string::npos; };
        if (mentions("host name verif"))
            return untrusted("it is for another host name");
        if (mentions("verif"))
            return untrusted("it has expired, or its authority is unknown");
        if (mentions("certificate required") || mentions("client key file"))
            return {mentions("key file") ? "the private key cannot be read: check key_file and key_password_env"
                                         : "the broker asks for a client certificate: set cert_file",
                    true};
        // Some versions of the library log nothing, and give one of two errors, by when the broker hangs up.
        const bool isBareTlsError = m_url.isSecure && m_logged.empty() &&
                                    (reason == std::strerror(EPROTO) || reason == mosquitto_strerror(MOSQ_ERR_TLS));
        if (mentions("unexpected eof") || isBareTlsError)
            return {m_hasAnswered ? "the broker closed the connection" : "the broker hung up during the TLS handshake"};
        return {m_logged.empty() ? reason : m_logged};
    }

    void deliver() {
        // MQTT has no way to learn how many.
        if (!m_batch.empty() && m_channel.isBackedUp())
            m_channel.warn("reading fell behind, so the broker may have discarded messages");
        m_channel.deliver(m_batch);
    }

    void subscribe(int connectCode) {
        m_hasAnswered = true;
        if (connectCode != CONNACK_ACCEPTED) {
            if (connectCode == CONNACK_REFUSED_BAD_USERNAME_PASSWORD || connectCode == CONNACK_REFUSED_NOT_AUTHORIZED)
                m_refusal = "the broker refused the user or password";
            else if (connectCode != CONNACK_REFUSED_SERVER_UNAVAILABLE)
                m_refusal = mosquitto_connack_string(connectCode);
            return;
        }
        std::vector<std::string> topics;
        std::ranges::transform(m_network.topics, std::back_inserter(topics), withoutSharing);
        std::vector<char*> names(topics.size());
        std::ranges::transform(topics, names.begin(), [](std::string& topic) { return topic.data(); });
        mosquitto_subscribe_multiple(m_client.get(), nullptr, static_cast<int>(names.size()), names.data(), 1, 0,
                                     nullptr);
    }

    void checkGrants(std::span<const int> grants) {
        for (std::size_t index = 0; index < std::min(grants.size(), m_network.topics.size()); ++index) {
            if (grants[index] > 2)
                m_refusal = fmt::format("the broker refused the topic \"{}\"", m_network.topics[index]);
        }
        if (!m_refusal)
            m_channel.setState(InputState::Live, "subscribed at " + m_url.address.text());
    }

    void take(const mosquitto_message& message) {
        const std::string_view payload(static_cast<const char*>(message.payload),
                                       static_cast<std::size_t>(message.payloadlen));
        if (m_lastMessages.isRepeat(message.topic, payload, message.retain))
            m_channel.warn("retained messages that the broker sent again are counted only once");
        else
            m_framer.push(payload, {.topic = message.topic}, m_batch);
        m_channel.warnAll(m_framer.takeWarnings());
    }

    Channel& m_channel;
    MessageFramer& m_framer;
    LastMessages& m_lastMessages;
    const NetworkSettings& m_network;
    Url m_url;
    RawBatch m_batch;
    bool m_hasAnswered = false;
    std::optional<std::string> m_refusal;
    /// The library's first complaint, which says more than its error codes.
    std::string m_logged;
    std::unique_ptr<mosquitto, decltype(&mosquitto_destroy)> m_client;
};

} // namespace

Expected<void> connectMqtt(Channel& channel) {
    static const int started = mosquitto_lib_init();
    if (started != MOSQ_ERR_SUCCESS)
        return failure("{}", mosquitto_strerror(started));
    const SourceSettings& source = channel.input().source;
    for (const std::string& topic : source.network.topics) {
        if (mosquitto_sub_topic_check(topic.c_str()) != MOSQ_ERR_SUCCESS)
            return failure("\"{}\" is not an MQTT topic: + and # stand for a whole level, and # comes last", topic);
        if (const std::string plain = withoutSharing(topic); plain != topic)
            channel.warn(fmt::format("\"{}\" is watched as \"{}\", so that its group loses no message to Tidemark",
                                     topic, plain));
    }
    return prepareLogin(channel, parseUrl(source.network.url, source.type)->isSecure)
        .and_then([&](const std::string& password) {
            return openMessageFramer(channel).and_then([&](MessageFramer&& framer) {
                LastMessages lastMessages;
                return keepConnected(channel, [&] { return MqttAttempt(channel, framer, lastMessages).run(password); });
            });
        });
}

} // namespace tidemark
