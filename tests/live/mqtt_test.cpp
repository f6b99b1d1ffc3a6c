#include "formats/records/record_limits.h"
#include "live/live_run.h"
#include "live/peers.h"

#include <QProcess>
#include <QStandardPaths>
#include <gmock/gmock.h>
#include <mosquitto.h>
#include <sys/prctl.h>

#include <csignal>

namespace tidemark {
namespace {

using namespace testing;

/// A real broker. The input under test has one listener, and the test publishes through another that is open to all.
class Mqtt : public Test {
protected:
    void SetUp() override { mosquitto_lib_init(); }
    void TearDown() override { killBroker(); }

    void startBroker(const std::string& settings = "allow_anonymous true") {
        // Started as root, it would become a user who cannot read the test's files.
        const std::string file = m_folder.write(
            "mosquitto.conf", fmt::format("per_listener_settings true\nuser root\nlistener {} 127.0.0.1\n"
                                          "allow_anonymous true\nlistener {} 127.0.0.1\n{}\n",
                                          m_publishingPort.number(), m_port.number(), settings));
        const QString program = QStandardPaths::findExecutable("mosquitto", {"/usr/sbin"});
        m_broker.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
        m_broker.setProcessChannelMode(QProcess::MergedChannels);
        m_broker.start(program.isEmpty() ? "mosquitto" : program, {"-c", QString::fromStdString(file)});
        for (QByteArray log; !log.contains(" running"); log += m_broker.readAll()) {
            if (!m_broker.waitForReadyRead())
                throw std::runtime_error("mosquitto did not start: " + log.toStdString());
        }
    }

    void startBroker(const Certificates& certificates) {
        startBroker(fmt::format("allow_anonymous true\ncertfile {}\nkeyfile {}", certificates.certificate(),
                                certificates.key()));
    }

    void startBrokerWithPassword(const char* password) {
        runProgram("mosquitto_passwd", {"-c", "-b", m_folder.path("users"), "ali", password});
        startBroker("password_file " + m_folder.path("users"));
    }

    void killBroker() {
        m_broker.kill();
        m_broker.waitForFinished();
    }

    /// Returns once the broker has acknowledged them all.
    void publish(const char* topic, const Texts& messages, bool isRetained = false) const {
        std::size_t unacknowledged = messages.size();
        const std::unique_ptr<mosquitto, decltype(&mosquitto_destroy)> client(
            mosquitto_new(nullptr, true, &unacknowledged), mosquitto_destroy);
        mosquitto_publish_callback_set(client.get(),
                                       [](mosquitto*, void* count, int) { --*static_cast<std::size_t*>(count); });
        ASSERT_EQ(mosquitto_connect(client.get(), "127.0.0.1", m_publishingPort.number(), 60), MOSQ_ERR_SUCCESS);
        for (const std::string& text : messages)
            mosquitto_publish(client.get(), nullptr, topic, static_cast<int>(text.size()), text.data(), 1, isRetained);
        while (unacknowledged > 0)
            ASSERT_EQ(mosquitto_loop(client.get(), 1000, 1), MOSQ_ERR_SUCCESS);
    }

    Json input(const std::string& scheme = "mqtt", const Json& more = Json::object()) const {
        Json input{{"type", "mqtt"}, {"url", scheme + "://" + m_port.address()}, {"topics", {"plant/+", "office/#"}}};
        input.update(more);
        return input;
    }

    TemporaryFolder m_folder;
    ReservedPort m_port;
    ReservedPort m_publishingPort;
    QProcess m_broker;
};

TEST_F(Mqtt, ReadsItsTopicsAndGroupsByThem) {
    startBroker();
    LiveRun run(input(), {{"group_by", R"(["$topic"])"}});
    run.waitUntilLive();
    publish("garden/pump", {numbered(0)});
    publish("plant/pump", {asLines(numbered(1, 2))});
    publish("office/1/fan", {"", std::string(kMaxRecordBytes + 1, 'x'), numbered(3)});
    run.waitForRecords(5);
    EXPECT_EQ(run.texts(), numbered(1, 3));
    EXPECT_THAT(run.keys(), ElementsAre("plant/pump", "plant/pump", "office/1/fan"));
    EXPECT_THAT(run.rejections(), ElementsAre(HasSubstr("empty"), HasSubstr("16 MiB")));
}

TEST_F(Mqtt, WaitsForTheBrokerAndSubscribesAgainAfterItsRestart) {
    LiveRun run(input());
    run.waitUntilRetrying();
    EXPECT_EQ(run.status().detail, "Connection refused");
    for (const int first : {1, 501}) {
        startBroker();
        run.waitUntilLive();
        publish("plant/pump", numbered(first, first + 499));
        run.waitForRecords(first + 499);
        killBroker();
        run.waitUntilRetrying();
    }
    EXPECT_EQ(run.stop(), "");
    EXPECT_EQ(run.texts(), numbered(1, 1000));
    EXPECT_THAT(run.warnings(), ElementsAre(HasSubstr("the connection broke")));
}

TEST_F(Mqtt, DoesNotJoinASharedSubscription) {
    startBroker();
    const Json shared = input("mqtt", {{"topics", {"$share/workers/orders"}}});
    LiveRun first(shared);
    LiveRun second(shared);
    first.waitUntilLive();
    second.waitUntilLive();
    publish("orders", numbered(1, 100));
    first.waitForRecords(100);
    second.waitForRecords(100);
    EXPECT_THAT(first.warnings(), ElementsAre(HasSubstr(R"(is watched as "orders")")));
}

TEST_F(Mqtt, CountsARetainedMessageOnce) {
    startBroker();
    publish("plant/pump", {numbered(0)}, true);
    // The broker sends it for each subscription, as it does after a reconnect.
    LiveRun run(input("mqtt", {{"topics", {"plant/+", "plant/pump"}}}));
    run.waitForRecords(1);
    publish("plant/fan", {numbered(1), numbered(1)});
    run.waitForRecords(3);
    EXPECT_THAT(run.texts(), ElementsAre(numbered(0), numbered(1), numbered(1)));
    EXPECT_THAT(run.warnings(), ElementsAre(HasSubstr("counted only once")));
}

TEST_F(Mqtt, WarnsWhenItKeepsTheBrokerWaiting) {
    startBroker();
    LiveRun run(input());
    run.waitUntilLive();
    // Far more than the broker and the input hold between them. Once the broker has dropped some, the input is behind.
    publish("plant/pump", Texts(3000, R"({"pad":")" + std::string(20'000, 'x') + "\"}"));
    run.waitUntil([&] { return !run.warnings().empty(); });
    EXPECT_THAT(run.warnings().front(), HasSubstr("the broker may have discarded messages"));
}

TEST_F(Mqtt, ShowsItsCertificateAndItsClientId) {
    const Certificates certificates;
    startBroker(fmt::format("allow_anonymous true\nrequire_certificate true\ncafile {}\ncertfile {}\nkeyfile {}",
                            certificates.authority(), certificates.certificate(), certificates.key()));
    const Json plain = input("mqtts", {{"ca_file", certificates.authority()}, {"client_id", "monitor-7"}});
    EXPECT_THAT(LiveRun(plain).waitForEnd(), HasSubstr("asks for a client certificate"));
    LiveRun run(plain,
                {{"inputs[0].cert_file", certificates.certificate()}, {"inputs[0].key_file", certificates.key()}});
    run.waitUntilLive();
    m_broker.waitForReadyRead(0);
    EXPECT_THAT(m_broker.readAll().toStdString(), HasSubstr("as monitor-7"));
}

TEST_F(Mqtt, SaysThatABrokerHasNoTls) {
    startBroker();
    LiveRun run(input("mqtts"));
    run.waitUntilRetrying();
    EXPECT_EQ(run.status().detail, "the broker hung up during the TLS handshake");
}

TEST_F(Mqtt, FailsOnAWrongPasswordWithoutRepeatingIt) {
    startBrokerWithPassword(kPassword);
    EXPECT_EQ(LiveRun(input("mqtt", {{"username", "ali"}, {"password_env", kWrongPasswordVariable}})).waitForEnd(),
              "input \"in\": cannot connect to mqtt://" + m_port.address() +
                  ": the broker refused the user or password");
}

TEST_F(Mqtt, LogsInAndKeepsTryingIfRefusedLater) {
    startBrokerWithPassword(kPassword);
    LiveRun run(input("mqtt", {{"username", "ali"}, {"password_env", kPasswordVariable}}));
    run.waitUntilLive();
    killBroker();
    startBrokerWithPassword(kWrongPassword);
    run.waitUntil([&] { return run.status().detail == "the broker refused the user or password"; });
    killBroker();
    startBrokerWithPassword(kPassword);
    run.waitUntilLive();
    publish("plant/pump", numbered(1, 2));
    run.waitForRecords(2);
    EXPECT_EQ(run.texts(), numbered(1, 2));
}

TEST_F(Mqtt, TrustsTheAuthorityInCaFile) {
    const Certificates certificates;
    LiveRun run(input("mqtts", {{"ca_file", certificates.authority()}}));
    run.waitUntilRetrying();
    EXPECT_EQ(run.status().detail, "Connection refused");
    for (const int first : {1, 501}) {
        startBroker(certificates);
        run.waitUntilLive();
        publish("plant/pump", numbered(first, first + 499));
        run.waitForRecords(first + 499);
        killBroker();
        run.waitUntilRetrying();
    }
    EXPECT_EQ(run.texts(), numbered(1, 1000));
}

TEST_F(Mqtt, RefusesAnUnknownAuthority) {
    const Certificates certificates;
    const Certificates others;
    startBroker(certificates);
    for (const Json& trust : {Json::object(), Json{{"ca_file", others.authority()}}})
        EXPECT_THAT(LiveRun(input("mqtts", trust)).waitForEnd(), HasSubstr("the certificate cannot be trusted"));
}

TEST_F(Mqtt, RefusesAWrongName) {
    const Certificates certificates("DNS:other.test");
    startBroker(certificates);
    EXPECT_THAT(LiveRun(input("mqtts", {{"ca_file", certificates.authority()}})).waitForEnd(),
                EndsWith("the certificate cannot be trusted: it is for another host name"));
}

TEST_F(Mqtt, NamesAMalformedTopic) {
    EXPECT_THAT(LiveRun(input("mqtt", {{"topics", {"plant/#/pump"}}})).waitForEnd(),
                HasSubstr("\"plant/#/pump\" is not an MQTT topic"));
}

} // namespace
} // namespace tidemark
