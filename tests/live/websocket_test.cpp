#include "formats/records/record_limits.h"
#include "live/live_run.h"
#include "live/peers.h"

#include <QWebSocket>
#include <QWebSocketServer>
#include <gmock/gmock.h>

namespace tidemark {
namespace {

using namespace testing;

class WebSocket : public Test {
protected:
    /// Gives the input that reads from the server.
    Json serve(const Certificates* certificates = nullptr) {
        m_server.emplace("test", certificates ? QWebSocketServer::SecureMode : QWebSocketServer::NonSecureMode);
        if (certificates != nullptr)
            m_server->setSslConfiguration(certificates->serverConfiguration());
        EXPECT_TRUE(m_server->listen(QHostAddress::LocalHost, m_port.number()));
        return input(certificates ? "wss" : "ws");
    }

    Json input(const std::string& scheme) const {
        return {{"type", "websocket"}, {"url", scheme + "://" + m_port.address() + "/events?token=hush"}};
    }

    QWebSocket& accept(LiveRun& run) {
        run.waitUntil([&] { return m_server->hasPendingConnections(); });
        QWebSocket* client = m_server->nextPendingConnection();
        client->setParent(&*m_server);
        return *client;
    }

    static void send(QWebSocket& client, const Texts& messages) {
        for (const std::string& message : messages)
            client.sendTextMessage(QString::fromStdString(message));
        client.flush();
    }

    ReservedPort m_port;
    std::optional<QWebSocketServer> m_server;
};

TEST_F(WebSocket, ReadsTextAndBinaryMessages) {
    LiveRun run(serve());
    QWebSocket& client = accept(run);
    EXPECT_EQ(client.requestUrl().query().toStdString(), "token=hush");
    send(client, {R"({"n":"größe"})"});
    client.sendBinaryMessage(QByteArray::fromStdString(asLines(numbered(1, 2))));
    run.waitForRecords(3);
    EXPECT_THAT(run.texts(), ElementsAre(R"({"n":"größe"})", numbered(1), numbered(2)));
    EXPECT_EQ(run.status().detail, "connected to " + m_port.address());
}

TEST_F(WebSocket, ReconnectsAfterACloseADropAndARestart) {
    LiveRun run(serve());
    QWebSocket& closed = accept(run);
    send(closed, numbered(1, 5000));
    closed.close();
    QWebSocket& dropped = accept(run);
    send(dropped, numbered(5001, 5002));
    run.waitForRecords(5002);
    dropped.abort();
    accept(run);
    m_server.reset();
    run.waitUntil([&] { return run.status().detail == "Connection refused"; });
    serve();
    send(accept(run), {numbered(5003)});
    run.waitForRecords(5003);
    EXPECT_EQ(run.texts(), numbered(1, 5003));
    EXPECT_THAT(run.warnings(), ElementsAre(HasSubstr("the connection broke")));
}

TEST_F(WebSocket, CountsAnOverlongMessageAndGoesOn) {
    LiveRun run(serve());
    // In one frame, and in many.
    for (const std::size_t frameBytes : {2 * kMaxRecordBytes, kMaxRecordBytes / 32}) {
        QWebSocket& client = accept(run);
        client.setOutgoingFrameSize(frameBytes);
        client.sendBinaryMessage(QByteArray(kMaxRecordBytes + 1, 'x'));
    }
    send(accept(run), {R"({"pad":")" + std::string(kMaxRecordBytes - 10, 'x') + "\"}"});
    run.waitForRecords(3);
    EXPECT_THAT(run.rejections(), ElementsAre(HasSubstr("16 MiB"), HasSubstr("16 MiB")));
    EXPECT_EQ(run.journal().raw(3).text.size(), kMaxRecordBytes);
}

TEST_F(WebSocket, LogsInWithThePasswordFromTheEnvironment) {
    Json input = serve();
    input.update({{"username", "Aladdin"}, {"password_env", kPasswordVariable}});
    LiveRun run(input);
    EXPECT_EQ(accept(run).request().rawHeader("Authorization").toStdString(), "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==");
}

TEST_F(WebSocket, AddsTheQueryFromTheEnvironment) {
    Json input = serve();
    input["query_env"] = kPasswordVariable;
    LiveRun run(input);
    EXPECT_EQ(accept(run).requestUrl().query().toStdString(), "token=hush&open sesame");
}

TEST_F(WebSocket, FailsOnARefusedLoginWithoutRepeatingSecrets) {
    Json input = this->input("ws");
    input.update({{"username", "Aladdin"}, {"password_env", kWrongPasswordVariable}});
    for (const std::string answer : {"401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"x\"", "403 Forbidden"}) {
        LiveRun run(input);
        const Descriptor client = acceptFrom(m_port.listen());
        char first = 0;
        ASSERT_EQ(read(client.get(), &first, 1), 1);
        writeAll(client, "HTTP/1.1 " + answer + "\r\nContent-Length: 0\r\n\r\n");
        EXPECT_EQ(run.waitForEnd(), "input \"in\": cannot connect to ws://" + m_port.address() +
                                        "/events: the server refused the user or password");
    }
}

TEST_F(WebSocket, DoesNotRepeatAPasswordPutInPlaceOfItsVariable) {
    Json input = serve();
    input.update({{"username", "Aladdin"}, {"password_env", "sesame"}});
    EXPECT_THAT(LiveRun(input).waitForEnd(), AllOf(HasSubstr("password_env"), Not(HasSubstr("sesame"))));
}

TEST_F(WebSocket, TrustsTheAuthorityInCaFile) {
    const Certificates certificates;
    Json input = serve(&certificates);
    input["ca_file"] = certificates.authority();
    LiveRun run(input);
    send(accept(run), numbered(1, 2));
    run.waitForRecords(2);
    EXPECT_EQ(run.texts(), numbered(1, 2));
    EXPECT_THAT(run.warnings(), IsEmpty());
}

TEST_F(WebSocket, RefusesAnUnknownAuthorityAndAWrongName) {
    const Certificates unknown;
    EXPECT_THAT(LiveRun(serve(&unknown)).waitForEnd(), HasSubstr("the certificate cannot be trusted"));
    const Certificates misnamed("DNS:other.test");
    Json input = serve(&misnamed);
    input["ca_file"] = misnamed.authority();
    EXPECT_THAT(LiveRun(input).waitForEnd(), HasSubstr("the certificate cannot be trusted: The host name"));
    EXPECT_FALSE(m_server->hasPendingConnections());
}

TEST_F(WebSocket, SaysWhenCaFileIsOfNoUse) {
    const Certificates certificates;
    Json input = serve();
    input["ca_file"] = certificates.key() + ".missing";
    EXPECT_THAT(LiveRun(input).waitForEnd(), EndsWith(".missing: No such file or directory"));
    input["ca_file"] = certificates.key();
    EXPECT_THAT(LiveRun(input).waitForEnd(), EndsWith("server.key holds no certificate in PEM form"));
    input["ca_file"] = certificates.authority();
    LiveRun run(input);
    run.waitUntilLive();
    EXPECT_THAT(run.warnings(), ElementsAre(HasSubstr("not encrypted")));
}

} // namespace
} // namespace tidemark
