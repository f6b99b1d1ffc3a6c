#include "formats/records/record_limits.h"
#include "model/address.h"
#include "sources/credentials.h"
#include "sources/live/connections.h"
#include "sources/live/login.h"
#include "sources/live/messages.h"
#include "sources/live/reconnect.h"

#include <QCoreApplication>
#include <QEventLoop>
#include <QNetworkRequest>
#include <QRegularExpression>
#include <QSocketNotifier>
#include <QSslConfiguration>
#include <QTimer>
#include <QWebSocket>

namespace tidemark {
namespace {

/// One connection, from its handshake to its end.
class WebSocketAttempt : public QObject {
public:
    WebSocketAttempt(Channel& channel, MessageFramer& framer)
        : m_channel(channel), m_framer(framer), m_stop(channel.stopDescriptor(), QSocketNotifier::Read) {
        m_socket.setMaxAllowedIncomingFrameSize(kMaxRecordBytes);
        m_socket.setMaxAllowedIncomingMessageSize(kMaxRecordBytes);
        // Unset, the socket buffers without limit. Qt parses a frame only once it has all of it.
        m_socket.setReadBufferSize(2 * kMaxRecordBytes);
        connect(&m_socket, &QWebSocket::connected, this, [this] {
            m_channel.setState(InputState::Live, "connected to " + m_socket.requestUrl().authority().toStdString());
        });
        connect(&m_socket, &QWebSocket::textMessageReceived, this,
                [this](const QString& text) { take(text.toUtf8()); });
        connect(&m_socket, &QWebSocket::binaryMessageReceived, this, &WebSocketAttempt::take);
        connect(&m_socket, &QWebSocket::sslErrors, this, [this](const QList<QSslError>& errors) {
            end(untrusted(errors.value(0).errorString().toStdString()));
        });
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
        const auto failed = &QWebSocket::errorOccurred;
#else
        const auto failed = qOverload<QAbstractSocket::SocketError>(&QWebSocket::error);
#endif
#if QT_VERSION >= QT_VERSION_CHECK(6, 6, 0)
        connect(&m_socket, &QWebSocket::authenticationRequired, this, [this] { endWithRefusal(); });
#endif
        connect(&m_socket, failed, this, [this] {
            const QString reason = m_socket.errorString().remove(QRegularExpression("^QWebSocket\\w*::\\w+: "));
            if (reason.contains("Unauthorized") || reason.contains("401") || reason.contains("403"))
                endWithRefusal();
            end({reason.toStdString()});
        });
        connect(&m_socket, &QWebSocket::disconnected, this, [this] { m_loop.quit(); });
        // The rest of an overlong message would replace the code with that of a broken protocol.
        connect(&m_socket, &QWebSocket::aboutToClose, this, [this] {
            m_wasOverlong = m_wasOverlong || m_socket.closeCode() == QWebSocketProtocol::CloseCodeTooMuchData;
            if (m_wasOverlong)
                m_loop.quit();
        });
        connect(&m_stop, &QSocketNotifier::activated, &m_loop, &QEventLoop::quit);
        // A peer that has vanished shows only when something is sent to it.
        connect(&m_pinger, &QTimer::timeout, this, [this] {
            if (m_socket.state() == QAbstractSocket::ConnectedState)
                m_socket.ping();
            else
                end({"the server did not answer"});
        });
    }

    Breakdown run(const QNetworkRequest& request, const std::optional<QSslConfiguration>& tls) {
        if (tls)
            m_socket.setSslConfiguration(*tls);
        m_pinger.start(std::chrono::seconds(30));
        m_socket.open(request);
        if (!m_breakdown)
            m_loop.exec();
        m_stop.setEnabled(false);
        // What had reached this machine before the request to stop still counts.
        while (m_channel.isStopping() && !m_channel.isOutOfTime() && m_loop.processEvents()) {
        }
        m_socket.disconnect(this);
        if (m_wasOverlong) {
            m_framer.pushOverlong({}, m_batch);
            m_channel.deliver(m_batch);
        }
        m_socket.abort();
        return m_breakdown.value_or(Breakdown{"the server closed the connection"});
    }

private:
    void take(const QByteArray& message) {
        m_framer.push({message.data(), static_cast<std::size_t>(message.size())}, {}, m_batch);
        m_channel.warnAll(m_framer.takeWarnings());
        m_channel.deliver(m_batch);
    }

    void end(const Breakdown& breakdown) {
        m_breakdown = m_breakdown.value_or(breakdown);
        m_loop.quit();
    }

    void endWithRefusal() { end({"the server refused the user or password", true}); }

    Channel& m_channel;
    MessageFramer& m_framer;
    RawBatch m_batch;
    std::optional<Breakdown> m_breakdown;
    bool m_wasOverlong = false;
    QEventLoop m_loop;
    QSocketNotifier m_stop;
    QTimer m_pinger;
    QWebSocket m_socket;
};

} // namespace

Expected<void> connectWebSocket(Channel& channel) {
    const SourceSettings& source = channel.input().source;
    const NetworkSettings& network = source.network;
    const bool usesTls = parseUrl(network.url, source.type)->isSecure;
    const Expected<std::string> password = prepareLogin(channel, usesTls);
    if (!password)
        return tl::unexpected(password.error());
    if (QCoreApplication::instance() == nullptr)
        return failure("a WebSocket input needs a QCoreApplication");

    const Expected<std::string> query = secretIn(network.queryVariable, "query_env");
    if (!query)
        return tl::unexpected(query.error());
    const char* gap = query->empty() ? "" : network.url.find('?') == std::string::npos ? "?" : "&";
    QNetworkRequest request(QUrl(QString::fromStdString(network.url + gap + *query)));
    if (!network.username.empty())
        request.setRawHeader("Authorization",
                             "Basic " + QByteArray::fromStdString(network.username + ":" + *password).toBase64());
    const std::optional<QSslConfiguration> tls = usesTls ? std::optional(tlsConfigurationOf(network)) : std::nullopt;
    return openMessageFramer(channel).and_then([&](MessageFramer&& framer) {
        return keepConnected(channel, [&] { return WebSocketAttempt(channel, framer).run(request, tls); });
    });
}

} // namespace tidemark
